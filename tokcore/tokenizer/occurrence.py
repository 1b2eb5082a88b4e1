"""Which tokens of a vocabulary some words can use.

BPE, WordPiece and Unigram build a word only from tokens that are substrings of it. A model that is
cut down to those tokens therefore splits the words as the whole model does.
"""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from tokcore.tokenizer.pipeline import Pipeline
from tokcore.util.masks import Mask
from tokcore.util.text import code_points

_NGRAM_LENGTHS = (1, 2, 4)
_HASH_BITS = 22
_TOKENS_AT_ONCE = 2**13
_MULTIPLIER = np.uint32(2_654_435_761)


class OccurrenceFilter:
    """Rules out a token if one of its character n-grams is in none of the words.

    The n-grams are hashed. A collision may keep an unneeded token; it never drops a needed one.
    """

    def __init__(self, pipeline: Pipeline, words: Iterable[str]) -> None:
        """`words` are the pre-tokenizer's output."""
        self._prefix = pipeline.continuing_prefix
        points = code_points("".join(word + pipeline.word_suffix for word in set(words)))
        self._seen = np.zeros(2**_HASH_BITS, np.bool_)
        for length in _NGRAM_LENGTHS:
            self._seen[_hashes(points, length)] = True

    def may_occur(self, spellings: Sequence[str]) -> Mask:
        starts = range(0, max(len(spellings), 1), _TOKENS_AT_ONCE)
        return np.concatenate([self._test(spellings[at : at + _TOKENS_AT_ONCE]) for at in starts])

    def _test(self, spellings: Sequence[str]) -> Mask:
        if self._prefix:
            spellings = [spelling.removeprefix(self._prefix) for spelling in spellings]
        lengths = np.fromiter(map(len, spellings), np.int64, len(spellings))
        starts, points = np.cumsum(lengths) - lengths, code_points("".join(spellings))
        possible = np.ones(len(spellings), np.bool_)
        for length in _NGRAM_LENGTHS:
            unseen = ~self._seen[_hashes(points, length)]
            unseen_before = np.cumsum(np.append(False, unseen), dtype=np.int32)
            rows = np.flatnonzero(possible & (lengths >= length))
            first, count = starts[rows], lengths[rows] - length + 1
            possible[rows] = unseen_before[first + count] == unseen_before[first]
        return possible


def _hashes(points: NDArray[np.uint32], length: int) -> NDArray[np.uint32]:
    """One for each n-gram of this length."""
    count = max(len(points) - length + 1, 0)
    hashes = np.zeros(count, np.uint32)
    for offset in range(length):
        hashes += points[offset : offset + count]
        hashes *= _MULTIPLIER
    hashes >>= np.uint32(32 - _HASH_BITS)
    return hashes
