"""Converts between a mask over characters and the spans that it covers."""

import numpy as np
from numpy.typing import NDArray

Mask = NDArray[np.bool_]


def runs(mask: Mask) -> NDArray[np.int64]:
    """Rows of (start, end), one for each run of true values."""
    return np.flatnonzero(np.diff(mask, prepend=False, append=False)).reshape(-1, 2)


def covered(starts: NDArray[np.int64], ends: NDArray[np.int64], length: int) -> Mask:
    """Which of `length` characters lie in any of the spans."""
    edges = np.bincount(starts, minlength=length + 1) - np.bincount(ends, minlength=length + 1)
    return np.cumsum(edges[:length]) > 0


def run_offsets(starts: NDArray[np.int64], lengths: NDArray[np.int64]) -> NDArray[np.int64]:
    """The offsets in these runs, concatenated."""
    offsets = np.repeat(starts - (np.cumsum(lengths) - lengths), lengths)
    offsets += np.arange(len(offsets))
    return offsets
