"""BPE, one merge at a time: encoding a word, and training on a text."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import inf

import regex

Pair = tuple[str, str]
RankOf = Callable[[Pair], int | None]
"""A pair's rank, or None if it is never merged."""
Word = tuple[str, ...]

_WORD = regex.compile(r" ?[\p{L}\p{M}]+| ?\p{N}+| ?[^\s\p{L}\p{M}\p{N}]+|\s+(?!\S)|\s")
_CANDIDATES = 5


@dataclass(frozen=True)
class MergeStep:
    """The state of training after some number of merges."""

    merges: tuple[Pair, ...]
    vocab_size: int
    tokens: int
    candidates: tuple[tuple[Pair, int], ...]
    """The most frequent pairs, with their counts. The first is merged next."""


def merge_in_place(
    pieces: list[str], rank_of: RankOf, prefix: str = ""
) -> Iterator[tuple[Pair, int]]:
    """Yields each pair and its rank once it is merged. Of equal ranks, the leftmost is first.

    `prefix` marks a piece that continues a word, and is dropped from a merge's right part.
    """
    ranks = [inf if rank is None else rank for rank in map(rank_of, pairwise(pieces))]
    while ranks and (best := min(ranks)) != inf:
        at = ranks.index(best)
        left, right = pieces[at], pieces.pop(at + 1)
        pieces[at] = left + right[len(prefix) :]
        del ranks[at]
        for changed in (at - 1, at):
            if 0 <= changed < len(ranks):
                rank = rank_of((pieces[changed], pieces[changed + 1]))
                ranks[changed] = inf if rank is None else rank
        yield (left, right), int(best)


def merged(symbols: Iterable[str], rank_of: RankOf, prefix: str = "") -> list[str]:
    """The pieces after the last merge."""
    pieces = list(symbols)
    for _ in merge_in_place(pieces, rank_of, prefix):
        pass
    return pieces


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
        words = {_with_merge(word, pair): times for word, times in words.items()}


def apply_merges(text: str, merges: Sequence[Pair]) -> list[str]:
    words = words_of(text)
    ranks = {pair: rank for rank, pair in enumerate(merges)}
    pieces = {word: merged(word, ranks.get) for word in set(words)}
    return [piece for word in words for piece in pieces[word]]


def _with_merge(word: Word, pair: Pair) -> Word:
    return tuple(merged(word, {pair: 0}.get)) if pair[0] in word else word
