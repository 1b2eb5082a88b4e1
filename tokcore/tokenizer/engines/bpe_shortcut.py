"""Byte-level BPE from a tokenizer.json, on tiktoken.

tiktoken joins any two neighbours that spell a token; `tokenizers` only listed pairs. But the
merges inside a stretch of a word happen as they would in that stretch alone. So two neighbours
that spell a token are the pair from which that token's own bytes end in it, and the two libraries
agree once the tokens that their own bytes do not reach are set aside.
"""

import unicodedata
from collections.abc import Sequence
from itertools import groupby
from typing import Any

import numpy as np
import tokenizers

from tokcore.tokenizer.engine import Batch
from tokcore.tokenizer.engines.accelerated import Shortcut
from tokcore.tokenizer.engines.ranks import RankEngine
from tokcore.tokenizer.patterns import PATTERNS, is_published
from tokcore.tokenizer.pipeline import Json, Pipeline, merge_pairs, steps
from tokcore.tokenizer.spelling import BYTE_ALPHABET, unspell_bytes

_EACH_DIGIT = {"type": "Digits", "individual_digits": True}


def suits(pipeline: Pipeline) -> bool:
    return pipeline.spells_text and _pattern_of(pipeline) is not None


def _pattern_of(pipeline: Pipeline) -> str | None:
    """The one published pattern that does all of the pipeline's pre-tokenizing."""
    *cuts, last = steps(pipeline.pre_tokenizer)
    if last.get("type") != "ByteLevel":
        return None
    if last.get("use_regex", True):
        return (
            PATTERNS["gpt2"] if not cuts else PATTERNS["smollm"] if cuts == [_EACH_DIGIT] else None
        )
    if len(cuts) != 1 or cuts[0].get("behavior") != "Isolated" or cuts[0].get("invert"):
        return None
    pattern: str = cuts[0].get("pattern", {}).get("Regex", "")
    return pattern if is_published(pattern) else None


def prepare(spec: Json, library: Any) -> Shortcut | None:
    model, pattern = spec["model"], _pattern_of(Pipeline.of_spec(spec))
    vocab = model["vocab"]
    merges = list(merge_pairs(model))
    merged = [token for token, _ in groupby(left + right for left, right in merges)]
    # A token needs one rank, and an id one token.
    if not pattern or len(set(merged)) < len(merged) or len(set(vocab.values())) < len(vocab):
        return None
    letters = [letter for letter in BYTE_ALPHABET if letter in vocab]
    alphabet = set(letters)
    merging, candidates = library.model, merged
    if whole_words := model.get("ignore_merges"):
        merging = tokenizers.models.BPE(vocab, list(map(tuple, merges)))
        candidates = [token for token in dict.fromkeys([*merged, *vocab]) if len(token) > 1]
    candidates = [token for token in candidates if alphabet.issuperset(token)]
    parts = [len(merging.tokenize(token)) for token in candidates]
    # Whole words are looked up by both; but only tiktoken would join the two parts of one.
    if whole_words and 2 in parts:
        return None
    kept = [t for t, count in zip(candidates, parts, strict=True) if whole_words or count == 1]
    return _RankShortcut(letters + kept, vocab, pattern) if letters else None


class _RankShortcut(Shortcut):
    def __init__(self, tokens: list[str], vocab: dict[str, int], pattern: str) -> None:
        self._ranks = {unspell_bytes(token): rank for rank, token in enumerate(tokens)}
        self._ids = np.array([vocab[token] for token in tokens], dtype=np.uint32)
        self._engine = RankEngine(self._ranks, pattern, ())

    def encode(self, texts: Sequence[str]) -> Batch:
        batch = self._engine.encode_batch(texts, False)
        return Batch(self._ids.take(batch.ids), batch.lengths)

    def refuses(self, character: str) -> bool:
        return any(bytes([byte]) not in self._ranks for byte in character.encode())

    def probes(self, character: str) -> list[str]:
        # Every version of Unicode since 3.2 agrees on most characters.
        settled = (
            unicodedata.ucd_3_2_0.category(character) == unicodedata.category(character) != "Cn"
        )
        probe = f"a{character}'s  {character}1234 A{character}Bc{character}.\n"
        return [] if settled or any(map(self.refuses, probe)) else [probe]
