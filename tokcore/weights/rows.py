"""Where each row of a new token table comes from."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tokcore.weights.files import CHUNK_BYTES
from tokcore.weights.values import FLOAT_TYPES, Stored, from_floats, to_floats


@dataclass(frozen=True)
class IdChanges:
    """What an edit did to a vocabulary's ids."""

    rows: int
    """The highest new id, plus one."""
    old_to_new: Mapping[int, int]
    spelt_by: Mapping[int, Sequence[int]]
    """For each new token's id, the old ids that spell it."""

    def with_spare_rows(self, old_ids: Sequence[int]) -> IdChanges:
        """Also keep these rows, which have no token, after the vocabulary."""
        spare = {old: self.rows + index for index, old in enumerate(old_ids)}
        return IdChanges(self.rows + len(spare), {**self.old_to_new, **spare}, self.spelt_by)

    def sources(self, old_rows: int) -> NDArray[np.int64]:
        """The old row that each new one copies, or -1."""
        # An id that no token has keeps its row. Only a deletion closes such gaps.
        sources = np.arange(self.rows)
        sources[list(self.old_to_new.values())] = list(self.old_to_new)
        sources[list(self.spelt_by)] = -1
        return np.where(sources < old_rows, sources, -1)


def new_rows(table: Stored, dtype: str, changes: IdChanges) -> Iterator[Stored]:
    """The new table, in blocks. Its first axis is the token's."""
    sources, step = changes.sources(len(table)), _rows_per_block(table)
    average: Stored | None = None
    for start in range(0, changes.rows, step):
        block = table[sources[start : start + step]]
        for row in np.flatnonzero(sources[start : start + step] < 0).tolist():
            old_ids = changes.spelt_by.get(start + row, ())
            if spelling := [old for old in old_ids if old < len(table)]:
                block[row] = _mean(table[spelling], dtype)
            else:
                block[row] = average = _mean(table, dtype) if average is None else average
        yield block


def _mean(rows: Stored, dtype: str) -> Stored:
    if dtype not in FLOAT_TYPES:
        # Integers are indices, such as a token's experts, and have no meaningful mean.
        return np.asarray(rows[0])
    step = _rows_per_block(rows)
    blocks = (to_floats(rows[start : start + step], dtype) for start in range(0, len(rows), step))
    total = np.sum([block.sum(axis=0, dtype=np.float64) for block in blocks], axis=0)
    return from_floats(total / len(rows), dtype)


def _rows_per_block(table: Stored) -> int:
    return max(CHUNK_BYTES // max(table[:1].nbytes, 1), 1)
