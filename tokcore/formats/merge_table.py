"""A tokenizer's merges as rows of its vocabulary, so that work on them is array work."""

from collections.abc import Iterator
from itertools import islice, repeat
from operator import add
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from tokcore.errors import refusing
from tokcore.tokenizer import Tokenizer
from tokcore.tokenizer.contents import Contents

_AT_ONCE = 2**12


class MergeTable:
    """Get one from `merge_table`."""

    rows: NDArray[np.int32]
    """For each merge in order: left, right and result, with -1 for a token that is missing."""
    dangling: dict[int, tuple[str, str]]
    """Those with a missing token, by their place."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        self._spellings = tokenizer.vocabulary.spellings
        self.dangling = {}
        with refusing(f"{tokenizer.name} has damaged merges"):
            parts = self._look_up(tokenizer) if tokenizer.pipeline.model_type == "BPE" else ()
            self.rows = np.concatenate([np.empty((0, 3), np.int32), *parts])

    def __len__(self) -> int:
        return len(self.rows)

    def pair(self, place: int) -> tuple[str, str]:
        left, right, _ = self.rows[place]
        return self.dangling.get(place) or (self._spellings[left], self._spellings[right])

    def _look_up(self, tokenizer: Tokenizer) -> Iterator[NDArray[np.int32]]:
        row_of = dict(zip(self._spellings, range(len(self._spellings)), strict=True))
        for row in np.flatnonzero(~tokenizer.vocabulary.in_model).tolist():
            del row_of[self._spellings[row]]
        merges, skip = tokenizer.contents.iter_merges(), len(tokenizer.pipeline.continuing_prefix)
        done = 0
        while pairs := list(islice(merges, _AT_ONCE)):
            left, right = zip(*pairs, strict=True)
            joined = map(add, left, [token[skip:] for token in right] if skip else right)
            found = (map(row_of.get, column, repeat(-1)) for column in (left, right, joined))
            rows = np.column_stack([np.fromiter(column, np.int32, len(pairs)) for column in found])
            for n in np.flatnonzero((rows < 0).any(axis=1)).tolist():
                self.dangling[done + n] = left[n], right[n]
            done += len(pairs)
            yield rows


_known: WeakKeyDictionary[Contents, MergeTable] = WeakKeyDictionary()


def merge_table(tokenizer: Tokenizer) -> MergeTable:
    if tokenizer.contents not in _known:
        _known[tokenizer.contents] = MergeTable(tokenizer)
    return _known[tokenizer.contents]
