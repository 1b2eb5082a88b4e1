"""Unigram: of all ways to split a word into tokens, take the one whose scores sum highest."""

from collections.abc import Mapping
from operator import itemgetter
from typing import NamedTuple

UNKNOWN_PENALTY = 10.0
"""An unknown character scores this much below the vocabulary's lowest score."""

_Path = tuple[float, int, int]
"""A total score, the offset of the last piece, and the index of the path that it extends."""


class ScoredSplit(NamedTuple):
    score: float
    """The sum of the pieces' log probabilities."""
    pieces: list[str]


def best_splits(
    word: str,
    scores: Mapping[str, float],
    count: int = 1,
    *,
    longest: int | None = None,
    lowest_score: float | None = None,
) -> list[ScoredSplit]:
    """The `count` best splits, by Viterbi's algorithm. A tie goes to the longer last piece.

    `longest` is the length of the longest token. With `lowest_score`, an unknown character is a
    piece of its own; without it, a word that needs one has no split.
    """
    unknown = None if lowest_score is None else lowest_score - UNKNOWN_PENALTY
    score_of, longest = scores.get, longest or len(word)
    paths: list[list[_Path]] = [[(0.0, 0, 0)]]
    for end in range(1, len(word) + 1):
        reaching = [
            (path[0] + score, start, number)
            for start in range(max(end - longest, 0), end)
            if (score := score_of(word[start:end], unknown if start == end - 1 else None))
            is not None
            for number, path in enumerate(paths[start])
        ]
        reaching.sort(key=itemgetter(0), reverse=True)
        paths.append(reaching[:count])
    return [ScoredSplit(path[0], _pieces(word, paths, path)) for path in paths[-1]]


def _pieces(word: str, paths: list[list[_Path]], last: _Path) -> list[str]:
    pieces, end = [], len(word)
    while end:
        _, start, number = last
        pieces.append(word[start:end])
        last, end = paths[start][number], start
    return pieces[::-1]
