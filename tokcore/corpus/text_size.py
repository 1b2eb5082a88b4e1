"""The size of some texts in bytes and words, which is the same for every tokenizer."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from tokcore.util.masks import run_offsets
from tokcore.util.text import code_points
from tokcore.util.unicode import unspaced_of

_WIDE_SPACES = [0x85, 0xA0, 0x1680, *range(0x2000, 0x200B), 0x2028, 0x2029, 0x202F, 0x205F, 0x3000]
_SECOND_BYTES = np.isin(np.arange(256), [chr(point).encode()[1] for point in _WIDE_SPACES])
_PADDING = b"   "
_SAMPLE_BYTES = 8000
_MOST_UNSPACED = 0.2


class TextSize(NamedTuple):
    characters: int = 0
    bytes: int = 0
    words: int = 0
    """Runs between white space."""
    unspaced_characters: int = 0
    """Those of scripts without spaces between words, estimated from a sample."""

    @classmethod
    def of(cls, texts: Sequence[str]) -> Self:
        data = np.frombuffer(b"\n".join([*map(str.encode, texts), _PADDING]), np.uint8)
        characters, size = sum(map(len, texts)), len(data) - len(texts) - len(_PADDING)
        visible, unspaced = data > ord(" "), 0
        if size > characters:
            visible[_wide_space_bytes(data)] = False
            unspaced = _unspaced_characters(data)
        words = np.count_nonzero(visible[1:] > visible[:-1]) + visible[0]
        return cls(characters, size, int(words), unspaced)

    @property
    def has_words(self) -> bool:
        return bool(self.words) and self.unspaced_characters <= _MOST_UNSPACED * self.characters


def _wide_space_bytes(data: NDArray[np.uint8]) -> NDArray[np.int64]:
    """The offsets of the bytes of white space outside ASCII. Each starts with C2, E1, E2 or E3."""
    starts = np.flatnonzero((data == 0xC2) | (data - np.uint8(0xE1) < 3))
    # Most of these are letters, which their second byte rules out.
    starts = starts[_SECOND_BYTES.take(data.take(starts + 1))]
    first, second, third = (data.take(starts + n).astype(np.int32) for n in range(3))
    is_short = first == 0xC2
    points = np.where(is_short, second, (first & 15) << 12 | (second & 63) << 6 | third & 63)
    spaces = np.isin(points, _WIDE_SPACES, kind="table")
    return run_offsets(starts[spaces], 3 - is_short[spaces])


def _unspaced_characters(data: NDArray[np.uint8]) -> int:
    """From the characters that start at every so many bytes. Those scripts take three or four."""
    # A step that the length of a character divides would hit all of its starts, or none.
    step = len(data) // _SAMPLE_BYTES // 6 * 6 + 1
    starts = np.flatnonzero(data[::step] >= 0xE0) * step
    sample = data[run_offsets(starts, 3 + (data[starts] >= 0xF0))].tobytes().decode()
    return step * int(np.count_nonzero(unspaced_of(code_points(sample))))
