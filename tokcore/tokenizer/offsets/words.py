"""Offsets of WordPiece and Unigram tokens, worked out from their ids."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from tokcore.tokenizer.engine import Ids, Spans
from tokcore.tokenizer.engines.tokenizers_library import normalised_alone
from tokcore.tokenizer.offsets.lengths import corrected_spans
from tokcore.tokenizer.pipeline import Pipeline, steps
from tokcore.tokenizer.vocabulary import Vocabulary
from tokcore.util.text import code_points
from tokcore.util.unicode import CATEGORIES, CharacterTable, categories_of

# What a character is to the model. ALONE is a word by itself, as punctuation is to BERT.
_GONE, _SPACE, _LETTER, _ALONE, _UNKNOWN, _MIXED = range(6)
_ROLE_BITS = 3
_MAX_WIDTH = 30


def has_word_offsets(pipeline: Pipeline) -> bool:
    """Whether the tokens spell the normalised words, and no white space."""
    unigram = (
        pipeline.model_type == "Unigram"
        and pipeline.marks_each_word
        and not pipeline.byte_fallback
        and steps(pipeline.pre_tokenizer)[:-1] == [{"type": "WhitespaceSplit"}]
        and all(step.get("type") == "Precompiled" for step in steps(pipeline.normalizer))
    )
    wordpiece = pipeline.is_bert and bool(pipeline.continuing_prefix)
    return (unigram or wordpiece) and not pipeline.ordinary_added_tokens


class WordOffsets:
    def __init__(self, pipeline: Pipeline, vocabulary: Vocabulary, stages: Any) -> None:
        """`stages` is a library with the pipeline's normalizer and pre-tokenizer."""
        self._is_unigram = is_unigram = pipeline.model_type == "Unigram"
        mark, spellings = "▁" if is_unigram else pipeline.continuing_prefix, vocabulary.spellings
        marked = np.array([spelling.startswith(mark) for spelling in spellings])
        self._starts_word = np.zeros(vocabulary.max_id + 1, np.bool_)
        self._starts_word[vocabulary.ids] = marked == is_unigram
        self._lengths = np.zeros(vocabulary.max_id + 1, np.int32)
        self._lengths[vocabulary.ids] = np.fromiter(map(len, spellings), int) - marked * len(mark)
        unk_token = pipeline.unk_token
        self._unk_id = vocabulary.ids[spellings.index(unk_token)] if unk_token in spellings else -1
        pieces = {each for each in spellings if len(each) == 1} if is_unigram else None
        normalizer, cutter = stages.normalizer, stages.pre_tokenizer

        def describe(character: str) -> int:
            probe = f"a{normalised_alone(normalizer, character)}b"
            words = [word for word, _ in cutter.pre_tokenize_str(probe)]
            return _traits([word[is_unigram:] for word in words], pieces)

        self._traits = CharacterTable(lambda characters: list(map(describe, characters)))

    def spelt_characters(self, points: Ids, ids: Ids, kept: int) -> int | None:
        """BERT's normalizer takes one character at a time, and mostly gives one for each."""
        if self._is_unigram:
            return None
        widths = self._traits(points) >> _ROLE_BITS
        if widths.max(initial=0) > 1 or np.count_nonzero(widths) != kept:
            return None
        return int(self._lengths.take(ids[ids != self._unk_id]).sum())

    def spans(self, text: str, ids: Ids) -> Spans | None:
        """None where the ids do not fit the text, as when the normalizer composes characters."""
        points = code_points(text)
        traits = self._traits(points)
        roles = traits & (2**_ROLE_BITS - 1)
        if not len(ids) or roles.max() == _MIXED:
            return None
        # For each character that the model sees: its offset in the text, and its role.
        widths = traits >> _ROLE_BITS
        if widths.max() > 1:
            offsets = np.repeat(np.arange(len(text)), widths)
        else:
            offsets = np.flatnonzero(widths.view(np.bool_))
        seen = roles.take(offsets)
        breaks = (roles == _SPACE) | (roles == _ALONE)
        breaks[1:] |= roles[:-1] == _ALONE
        breaks_so_far = np.cumsum(breaks, dtype=np.int32).take(offsets)
        opens = np.ones(len(offsets), np.bool_)
        opens[1:] = breaks_so_far[1:] != breaks_so_far[:-1]
        word_starts, firsts = np.flatnonzero(opens), np.flatnonzero(self._starts_word.take(ids))
        if len(firsts) != len(word_starts):
            return None
        lengths = self._lengths.take(ids)
        if len(unknown := np.flatnonzero(ids == self._unk_id)):
            if self._is_unigram:
                # An unknown token is a run of characters without a piece, within one word.
                lacking = np.flatnonzero(seen == _UNKNOWN)
                run_starts = np.flatnonzero((np.diff(lacking, prepend=-2) > 1) | opens[lacking])
                sizes = np.diff(run_starts, append=len(lacking))
                inner = offsets[lacking[run_starts][~opens[lacking[run_starts]]]]
                if _may_compose(points[inner - 1], points[inner]):
                    return None
            else:
                sizes = np.diff(word_starts, append=len(seen))[np.searchsorted(firsts, unknown)]
            if len(sizes) != len(unknown):
                return None
            lengths[unknown] = sizes
        ends = np.cumsum(lengths, dtype=np.int64)
        starts = ends - lengths
        if ends[-1] != len(seen) or not np.array_equal(starts.take(firsts), word_starts):
            return None
        # A word mark that is a token by itself covers the word's first character.
        lasts = np.maximum(ends - 1, starts)
        return corrected_spans(text, Spans(ids, offsets.take(starts), offsets.take(lasts) + 1))


def _may_compose(letters: Ids, following: Ids) -> bool:
    """The normalizer composes a mark with a letter only if the two take under six bytes."""
    return bool((categories_of(following[letters < 0x800]) == CATEGORIES.index("mark")).any())


def _traits(words: Sequence[str], pieces: set[str] | None) -> int:
    """A character's role and its number of normalised characters, from the words of `a?b`."""
    result = "".join(words)[1:-1]
    role = _MIXED
    if len(words) == 1:
        known = {pieces is None or each in pieces for each in result}
        role = _MIXED if len(known) > 1 else _UNKNOWN if False in known else _LETTER
    elif words[0] == "a" and words[-1] == "b" and (pieces is None or len(words) == 2):
        role = {2: _SPACE, 3: _ALONE}.get(len(words), _MIXED)
    if len(result) > _MAX_WIDTH:
        return _MIXED
    return (_GONE if words == ["ab"] else role) | len(result) << _ROLE_BITS
