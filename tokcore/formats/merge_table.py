"""A tokenizer's merges as rows of its vocabulary, so that work on them is array work."""

from collections.abc import Iterator
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from tokcore.errors import refusing
from tokcore.tokenizer import Tokenizer
from tokcore.tokenizer.contents import Contents


class MergeTable:
    """Get one from `merge_table`."""

    rows: NDArray[np.int32]
    """For each merge in order: left, right and result, with -1 for a token that is missing."""
    dangling: dict[int, tuple[str, str]]
    """Those with a missing token, by their place."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        self._spellings = tokenizer.vocabulary.spellings
        self.dangling = {}
        found = self._look_up(tokenizer) if tokenizer.pipeline.model_type == "BPE" else ()
        with refusing(f"{tokenizer.name} has damaged merges"):
            self.rows = np.fromiter(found, np.int32).reshape(-1, 3)

    def __len__(self) -> int:
        return len(self.rows)

    def pair(self, place: int) -> tuple[str, str]:
        left, right, _ = self.rows[place]
        return self.dangling.get(place) or (self._spellings[left], self._spellings[right])

    def _look_up(self, tokenizer: Tokenizer) -> Iterator[int]:
        row_of = dict(zip(self._spellings, range(len(self._spellings)), strict=True))
        for row in np.flatnonzero(~tokenizer.vocabulary.in_model).tolist():
            del row_of[self._spellings[row]]
        find, skip = row_of.get, len(tokenizer.pipeline.continuing_prefix)
        for place, (left, right) in enumerate(tokenizer.merges):
            rows = find(left, -1), find(right, -1), find(left + right[skip:], -1)
            if -1 in rows:
                self.dangling[place] = left, right
            yield from rows


_known: WeakKeyDictionary[Contents, MergeTable] = WeakKeyDictionary()


def merge_table(tokenizer: Tokenizer) -> MergeTable:
    if tokenizer.contents not in _known:
        _known[tokenizer.contents] = MergeTable(tokenizer)
    return _known[tokenizer.contents]
