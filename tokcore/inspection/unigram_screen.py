"""Finds the few Unigram pieces that may be unreachable, without building the model."""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from tokcore.tokenizer import Tokenizer
from tokcore.tokenizer.pipeline import steps
from tokcore.tokenizer.stages import prepare
from tokcore.util.masks import Mask
from tokcore.util.text import code_points
from tokcore.util.unicode import characters

_NORMALIZERS = {"Precompiled", "NFC", "NFKC"}
_SQUEEZE_SPACES = {"Regex": " {2,}"}
_CUTS = {"Metaspace", "WhitespaceSplit"}
_LONGEST_SCREENED = 32
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_BUCKETS_A_PIECE = 16
_TIE = 1e-3

Points = NDArray[np.uint32]


def can_screen(tokenizer: Tokenizer) -> bool:
    """Whether it has SentencePiece's usual stages, which act on a word as on its characters."""
    pipeline = tokenizer.pipeline
    return (
        pipeline.model_type == "Unigram"
        and pipeline.space_mark is not None
        and all(step.get("type") in _CUTS for step in steps(pipeline.pre_tokenizer))
        and all(
            step.get("type") in _NORMALIZERS or step.get("pattern") == _SQUEEZE_SPACES
            for step in steps(pipeline.normalizer)
        )
    )


def doubtful_pieces(tokenizer: Tokenizer) -> Mask:
    """Mask of the pieces that need an exact check. All others are reachable."""
    spellings = tokenizer.vocabulary.spellings
    lengths = np.fromiter(map(len, spellings), np.intp, len(spellings))
    points, starts = code_points("".join(spellings)), np.cumsum(lengths) - lengths
    scores = np.nan_to_num(np.asarray(tokenizer.scores), nan=-np.inf).astype(np.float32)
    doubtful = ~np.array([unicodedata.is_normalized("NFKC", piece) for piece in spellings])
    doubtful |= (lengths == 0) | (lengths > _LONGEST_SCREENED) | _repeated(spellings)
    unstable = _unstable(tokenizer, points)
    marks = points[starts[lengths > 0]] == ord(tokenizer.pipeline.space_mark or " ")
    unstable[starts[lengths > 0][marks]] = False
    doubtful[np.searchsorted(starts, np.flatnonzero(unstable), "right") - 1] = True
    by_length = []
    for length in range(1, _LONGEST_SCREENED + 1):
        if len(rows := np.flatnonzero(lengths == length)):
            by_length.append((rows, points[np.arange(length)[:, None] + starts[rows]]))
    table = _ScoreTable(len(spellings))
    for rows, columns in by_length:
        table.add(columns, scores[rows])
    for rows, columns in by_length:
        doubtful[rows] |= table.best_split(columns) > scores[rows] - _TIE
    return doubtful


def _repeated(spellings: Sequence[str]) -> Mask:
    if len(set(spellings)) == len(spellings):
        return np.zeros(len(spellings), np.bool_)
    times = Counter(spellings)
    return np.array([times[piece] > 1 for piece in spellings])


def _unstable(tokenizer: Tokenizer, points: Points) -> Mask:
    """Which of these characters a stage changes or cuts at."""
    mark, used = tokenizer.pipeline.space_mark, np.flatnonzero(np.bincount(points))
    alphabet = characters(used)
    results = prepare(replace(tokenizer.pipeline, pre_tokenizer=None), list(alphabet))
    is_unstable = np.zeros(used[-1] + 1, np.bool_)
    is_unstable[used] = [
        character == mark or character.isspace() or result.normalised[-1] != character
        for character, result in zip(alphabet, results, strict=True)
    ]
    return is_unstable[points]


class _ScoreTable:
    """Scores by hash. A collision can only raise a split's score, so no faulty piece is missed.

    Pieces of one length are given as a matrix, with a row for each position.
    """

    def __init__(self, pieces: int) -> None:
        bits = (pieces * _BUCKETS_A_PIECE).bit_length()
        self._shift = np.uint64(64 - bits)
        self._scores = np.full(2**bits, -np.inf, np.float32)

    def add(self, columns: Points, scores: NDArray[np.float32]) -> None:
        hashes = np.zeros(columns.shape[1], np.uint64)
        for column in columns:
            hashes = (hashes + column) * _MULTIPLIER
        np.maximum.at(self._scores, (hashes >> self._shift).astype(np.intp), scores)

    def best_split(self, columns: Points) -> NDArray[np.float32]:
        """Viterbi's algorithm on all of them at once, for splits into two pieces or more."""
        length, count = columns.shape
        best = np.full((length + 1, count), -np.inf, np.float32)
        best[0] = 0
        for start in range(length):
            hashes = np.zeros(count, np.uint64)
            for end in range(start + 1, length + (start > 0)):
                hashes = (hashes + columns[end - 1]) * _MULTIPLIER
                score = self._scores[(hashes >> self._shift).view(np.int64)]
                np.maximum(best[end], best[start] + score, out=best[end])
        result: NDArray[np.float32] = best[length]
        return result
