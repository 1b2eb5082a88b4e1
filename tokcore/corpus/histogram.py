"""How often each whole number occurs: exact, mergeable, and as small as the numbers are few."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.int64]

_BLOCK = 2**21


@dataclass(frozen=True, eq=False)
class Histogram:
    values: Integers
    """Distinct and ascending."""
    counts: Integers

    @classmethod
    def of(cls, numbers: NDArray[np.integer[Any]]) -> Self:
        if len(numbers) and (most := int(numbers.max())) < 4 * len(numbers):
            counts = np.zeros(most + 1, np.int64)
            # In blocks, since `bincount` first copies its input to 64 bits.
            for start in range(0, len(numbers), _BLOCK):
                counts += np.bincount(numbers[start : start + _BLOCK], minlength=most + 1)
            values = np.flatnonzero(counts)
            return cls(values, counts[values])
        values, counts = np.unique(numbers, return_counts=True)
        return cls(values.astype(np.int64), counts)

    @classmethod
    def weighted(cls, numbers: NDArray[np.integer[Any]], times: Integers) -> Self:
        if len(numbers) and numbers.max() < 4 * len(numbers):
            # The sums are floats, which are exact up to 2**53.
            sums = np.bincount(numbers, times).astype(np.int64)
            return cls(np.flatnonzero(sums), sums[sums > 0])
        rows, counts = sum_by_key(numbers, times)
        return cls(numbers[rows].astype(np.int64), counts)

    @classmethod
    def merged(cls, parts: Sequence[Self]) -> Self:
        values = np.concatenate([part.values for part in parts])
        rows, counts = sum_by_key(values, np.concatenate([part.counts for part in parts]))
        return cls(values[rows], counts)

    @property
    def number(self) -> int:
        return int(self.counts.sum())

    @property
    def total(self) -> int:
        return int(self.values @ self.counts)

    def percentile(self, percent: int) -> int:
        """By nearest rank: the least value that at least this share does not exceed."""
        rank = -(-self.number * percent // 100)
        return int(self.values[np.searchsorted(np.cumsum(self.counts), rank)])

    def excess_over(self, limit: int) -> Self:
        over = self.values > limit
        return type(self)(self.values[over] - limit, self.counts[over])


def sum_by_key(
    keys: NDArray[np.integer[Any]], weights: Integers | None = None
) -> tuple[Integers, Integers]:
    """For each distinct key, in ascending order: a row that has it, and its weight or count."""
    order, ordered = _sorted(keys)
    is_first = np.ones(len(keys), np.bool_)
    is_first[1:] = ordered[1:] != ordered[:-1]
    firsts = np.flatnonzero(is_first)
    if weights is None:
        return order.take(firsts), np.diff(firsts, append=len(keys))
    return order.take(firsts), np.add.reduceat(weights.take(order), firsts)


def _sorted(keys: NDArray[np.integer[Any]]) -> tuple[Integers, NDArray[np.integer[Any]]]:
    """The order of the keys, and the keys in it."""
    if keys.dtype == np.uint64:
        # Sorting is several times quicker than `argsort`, so each hash's low bits carry its row.
        low = np.uint64(2 ** len(keys).bit_length() - 1)
        packed = keys & ~low | np.arange(len(keys), dtype=np.uint64)
        packed.sort()
        order = (packed & low).view(np.int64)
        ordered = keys.take(order)
        if (ordered[:-1] <= ordered[1:]).all():
            return order, ordered
    order = np.argsort(keys)
    return order, keys.take(order)
