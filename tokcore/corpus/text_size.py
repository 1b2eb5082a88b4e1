"""The size of some texts in bytes and words, which is the same for every tokenizer."""

from typing import NamedTuple, Self

import numpy as np

from tokcore.util.text import code_points
from tokcore.util.unicode import unspaced_of

_WIDE_SPACES = "\x85\xa0\u1680\u2028\u2029\u202f\u205f\u3000" + "".join(
    map(chr, range(0x2000, 0x200B))
)
_SAMPLE_CHARACTERS = 2000
_MOST_UNSPACED = 0.2


class TextSize(NamedTuple):
    characters: int = 0
    bytes: int = 0
    words: int = 0
    """Runs between white space."""
    unspaced_characters: int = 0
    """Those of scripts without spaces between words, estimated from a sample."""

    @classmethod
    def of(cls, joined: str, texts: int) -> Self:
        """`joined` is that many texts with a line break between them."""
        breaks, data = max(texts - 1, 0), joined.encode(errors="replace")
        size, unspaced = len(data) - breaks, 0
        if not joined.isascii():
            step = len(joined) // _SAMPLE_CHARACTERS + 1
            unspaced = step * int(np.count_nonzero(unspaced_of(code_points(joined[::step]))))
            for space in filter(joined.__contains__, _WIDE_SPACES):
                data = data.replace(space.encode(), b" ")
        visible = np.frombuffer(data, np.uint8) > ord(" ")
        words = np.count_nonzero(visible[1:] > visible[:-1]) + np.count_nonzero(visible[:1])
        return cls(len(joined) - breaks, size, int(words), unspaced)

    @property
    def has_words(self) -> bool:
        return bool(self.words) and self.unspaced_characters <= _MOST_UNSPACED * self.characters
