"""Byte-pair training, one merge at a time."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import regex

Pair = tuple[str, str]
Word = tuple[str, ...]

_WORD = regex.compile(r" ?[\p{L}\p{M}]+| ?\p{N}+| ?[^\s\p{L}\p{M}\p{N}]+|\s+(?!\S)|\s")
_CANDIDATES = 5


@dataclass(frozen=True)
class MergeStep:
    """Where training stands after some number of merges."""

    merges: tuple[Pair, ...]
    vocab_size: int
    tokens: int
    candidates: tuple[tuple[Pair, int], ...]
    """The most frequent pairs, with their counts. The first is merged next."""


def words_of(text: str) -> list[str]:
    """Runs of letters, digits or punctuation with the space before them, and of white space."""
    return list(_WORD.findall(text))


def training_steps(text: str) -> Iterator[MergeStep]:
    """From single characters until no pair occurs twice. Of equal pairs, the earliest wins."""
    words: dict[Word, int] = {tuple(word): n for word, n in Counter(words_of(text)).items()}
    vocabulary = set(text)
    merges: tuple[Pair, ...] = ()
    while True:
        pairs: Counter[Pair] = Counter()
        for word, times in words.items():
            for pair in pairwise(word):
                pairs[pair] += times
        best = tuple((pair, n) for pair, n in pairs.most_common(_CANDIDATES) if n > 1)
        tokens = sum(len(word) * times for word, times in words.items())
        yield MergeStep(merges, len(vocabulary), tokens, best)
        if not best:
            return
        pair = best[0][0]
        merges += (pair,)
        vocabulary.add("".join(pair))
        words = {_merged(word, pair): times for word, times in words.items()}


def apply_merges(text: str, merges: Sequence[Pair]) -> list[str]:
    words = words_of(text)
    pieces = {word: tuple(word) for word in words}
    for pair in merges:
        pieces = {word: _merged(parts, pair) for word, parts in pieces.items()}
    return [piece for word in words for piece in pieces[word]]


def _merged(word: Word, pair: Pair) -> Word:
    if pair[0] not in word:
        return word
    pieces: list[str] = []
    for piece in word:
        if pieces and (pieces[-1], piece) == pair:
            pieces[-1] += piece
        else:
            pieces.append(piece)
    return tuple(pieces)
