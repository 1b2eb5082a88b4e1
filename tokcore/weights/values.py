"""Stored values as NumPy arrays. A bfloat16 is held as its 16 bits."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Stored = NDArray[Any]

FLOAT_TYPES = {"F64": "<f8", "F32": "<f4", "F16": "<f2", "BF16": "<u2"}
STORED_TYPES = FLOAT_TYPES | {"I64": "<i8", "I32": "<i4"}


def as_stored(data: bytes | bytearray, dtype: str) -> Stored:
    return np.frombuffer(data, STORED_TYPES[dtype])


def to_floats(stored: Stored, dtype: str) -> NDArray[np.floating]:
    if dtype == "BF16":
        return (stored.astype(np.uint32) << 16).view(np.float32)
    return stored.astype(np.promote_types(stored.dtype, np.float32), copy=False)


def from_floats(values: NDArray[np.floating], dtype: str) -> Stored:
    """Rounded to the nearest value, ties to even."""
    if dtype != "BF16":
        return np.asarray(values, STORED_TYPES[dtype])
    bits = np.asarray(values, np.float32).view(np.uint32)
    return np.asarray((bits + 0x7FFF + (bits >> 16 & 1)) >> 16, "<u2")
