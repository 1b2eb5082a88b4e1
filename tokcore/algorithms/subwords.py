"""How WordPiece and Unigram each choose the cuts of one word."""

import heapq
from collections.abc import Container, Mapping
from typing import NamedTuple


class Match(NamedTuple):
    """One step of WordPiece."""

    rest: str
    """What is left of the word."""
    tries: int
    piece: str | None
    """None where nothing matches, which makes the whole word unknown."""


class Cut(NamedTuple):
    score: float
    """The sum of the pieces' log probabilities."""
    pieces: tuple[str, ...]


def longest_matches(word: str, vocabulary: Container[str], prefix: str = "##") -> list[Match]:
    matches: list[Match] = []
    while word:
        mark = prefix if matches else ""
        length = next((n for n in range(len(word), 0, -1) if mark + word[:n] in vocabulary), 0)
        if not length:
            return [*matches, Match(word, len(word), None)]
        matches.append(Match(word, len(word) - length + 1, mark + word[:length]))
        word = word[length:]
    return matches


def likeliest_cuts(word: str, scores: Mapping[str, float], count: int = 5) -> list[Cut]:
    """The best ways to spell a word from scored pieces; none if it cannot be spelled."""
    best_up_to = [[Cut(0.0, ())]]
    for end in range(1, len(word) + 1):
        cuts = [
            Cut(before.score + scores[piece], (*before.pieces, piece))
            for start in range(end)
            if (piece := word[start:end]) in scores
            for before in best_up_to[start]
        ]
        best_up_to.append(heapq.nlargest(count, cuts))
    return best_up_to[-1]
