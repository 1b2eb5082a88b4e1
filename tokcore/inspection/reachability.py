"""Tokens that no text can produce."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from tokcore.inspection.tracer import Tracer
from tokcore.inspection.unigram_screen import can_screen, doubtful_pieces
from tokcore.tokenizer import Tokenizer
from tokcore.tokenizer.stages import StageResults, prepare
from tokcore.util.masks import Mask
from tokcore.vocabulary.categories import traits_of
from tokcore.vocabulary.presets import select_preset
from tokcore.vocabulary.token_text import spellings_at

STORED_TWICE = "a later entry has the same text"
NORMALISED = "the normalizer changes it"
CUT = "the pre-tokenizer splits it"
NOT_MADE = {"BPE": "no merges lead to it", "Unigram": "splitting it scores better"}
NO_TEXT = "no text has these bytes"

# Few tokens begin with ǂ, so that what follows it usually stands as a piece of its own.
_QUICK_PREFIXES = ("", "ǂ", "9")
_PREFIXES = ("", "a", "!", "0")
_SUFFIXES = ("", "a", "!", " a", "s", "e", "l", "ll")
"""Only a regular expression looks ahead, as in `'ll` or a run of spaces."""
_MAX_LOOKED_UP = 2_000


def unreachable_tokens(tokenizer: Tokenizer) -> dict[int, str]:
    """Rows, each with its cause. One that no probe reaches but that has no cause is left out."""
    vocabulary, traits = tokenizer.vocabulary, traits_of(tokenizer)
    ordinary = ~select_preset(tokenizer, "structural")
    unseen = _not_known_reachable(tokenizer, ordinary)
    rows = np.flatnonzero(unseen).tolist()
    if not rows:
        return {}
    tracer = Tracer(tokenizer)
    causes = _stopped_before_model(tokenizer, [row for row in rows if traits.is_text[row]])
    if len(causes) <= _MAX_LOOKED_UP and _looks_ahead(tokenizer):
        # A word that holds a reached token holds each of its parts too.
        reached = "\0".join(spellings_at(tokenizer, ordinary & ~unseen))
        causes = {
            row: why for row, why in causes.items() if vocabulary.spellings[row] not in reached
        }
    for row in rows:
        spelling = vocabulary.spellings[row]
        if vocabulary.id_of[spelling] != vocabulary.ids[row]:
            causes[row] = STORED_TWICE
        elif _is_impossible(vocabulary.token_bytes[row]):
            causes[row] = NO_TEXT
        elif row not in causes and spelling and not tracer.keeps_whole(spelling):
            causes[row] = NOT_MADE[tokenizer.pipeline.model_type]
    return dict(sorted(causes.items()))


def _not_known_reachable(tokenizer: Tokenizer, among: Mask) -> Mask:
    if can_screen(tokenizer):
        return among & doubtful_pieces(tokenizer)
    unseen = among.copy()
    for before in _QUICK_PREFIXES:
        _mark_seen(tokenizer, unseen, before)
    return unseen


def _mark_seen(tokenizer: Tokenizer, unseen: Mask, before: str) -> None:
    vocabulary = tokenizer.vocabulary
    rows = np.flatnonzero(unseen & traits_of(tokenizer).is_text).tolist()
    texts = [before + vocabulary.token_bytes[row].decode() for row in rows]
    if tokenizer.pipeline.space_mark and not before:
        # These put a mark in front of a text themselves, and a second one would stand alone.
        texts = [text.removeprefix(" ") for text in texts]
    if texts:
        unseen[vocabulary.rows_of(tokenizer.encode_batch(texts).ids)] = False


def _looks_ahead(tokenizer: Tokenizer) -> bool:
    pipeline = tokenizer.pipeline
    splits = any(step.get("type") == "Split" for step in pipeline.input_steps)
    return (pipeline.byte_level or splits) and not pipeline.implies_word_starts


def _is_impossible(token_bytes: bytes) -> bool:
    """Whether they are wrong in UTF-8 whatever comes before and after them."""
    inner = token_bytes.lstrip(bytes(range(0x80, 0xC0)))
    try:
        inner.decode()
    except UnicodeDecodeError as error:
        return error.reason != "unexpected end of data"
    return len(token_bytes) - len(inner) > 3


def _stopped_before_model(tokenizer: Tokenizer, rows: Sequence[int]) -> dict[int, str]:
    """Tokens that are never inside one word, whatever is put around their text."""
    vocabulary, mark = tokenizer.vocabulary, tokenizer.pipeline.space_mark or " "
    survives_normalizer: set[int] = set()
    for before, after in product(_PREFIXES, _SUFFIXES if _looks_ahead(tokenizer) else [""]):
        if not rows:
            break
        texts = [vocabulary.token_bytes[row].decode() for row in rows]
        prepared = prepare(tokenizer.pipeline, [before + text + after for text in texts])
        remaining = []
        for row, text, each in zip(rows, texts, prepared, strict=True):
            if text.strip(" ") in each.normalised[-1].replace(mark, " "):
                survives_normalizer.add(row)
            if not _holds(tokenizer, each, vocabulary.spellings[row]):
                remaining.append(row)
        rows = remaining
    return {row: CUT if row in survives_normalizer else NORMALISED for row in rows}


def _holds(tokenizer: Tokenizer, prepared: StageResults, spelling: str) -> bool:
    """Whether one of the words contains the token, at a position where it is allowed."""
    pipeline = tokenizer.pipeline
    words = [word + pipeline.word_suffix for word in prepared.words]
    if pipeline.model_type == "WordLevel":
        return spelling in words
    if not (prefix := pipeline.continuing_prefix):
        return any(spelling in word for word in words)
    continues = spelling.startswith(prefix) and spelling != prefix
    return any(
        word.startswith(spelling) or (continues and spelling.removeprefix(prefix) in word[1:])
        for word in words
    )
