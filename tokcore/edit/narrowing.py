"""A vocabulary cut down to what some texts could use: it counts them alike, and builds sooner."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from tokcore.edit.version import Version
from tokcore.util.text import code_points

_RUN_LENGTHS = (2, 4)
_HASH_BITS = 24
_MULTIPLIER = np.uint32(2_654_435_761)


class Narrower:
    """A token cannot occur if a run of its characters does not. A hash collision only keeps one."""

    def __init__(self, version: Version, texts: Sequence[str]) -> None:
        draft, speller = version.draft, version.speller
        words = {word for text in texts for word in speller.words(text)}
        points = code_points(" ".join(words))
        self._seen = np.zeros(2**_HASH_BITS, bool)
        for length in _RUN_LENGTHS:
            self._seen[_hashes(points, length)] = True
        # Marks are not in the text, and cutting at an added token can change the words.
        typed = "".join(texts)
        self._applies = not (draft.prefix or draft.suffix) and not any(
            token in typed for token in draft.added_tokens
        )

    def narrowed(self, version: Version) -> Version:
        draft = version.draft
        if not self._applies:
            return version
        lengths = np.fromiter(map(len, draft.spellings), np.int64, len(draft))
        owners = np.repeat(np.arange(len(draft)), lengths)
        points = code_points("".join(draft.spellings))
        kept = np.ones(len(draft), bool)
        for length in _RUN_LENGTHS:
            hashes = _hashes(points, length)
            first, last = owners[: len(hashes)], owners[length - 1 :]
            kept[first[(first == last) & ~self._seen[hashes]]] = False
        # The lowest score sets that of an unknown character.
        kept[draft.scores.argmin()] = True
        return version.changed_to(draft.keeping(kept | version.structural))


def _hashes(points: NDArray[np.uint32], length: int) -> NDArray[np.uint32]:
    count = max(len(points) - length + 1, 0)
    hashes = np.zeros(count, np.uint32)
    for offset in range(length):
        hashes = (hashes + points[offset : offset + count]) * _MULTIPLIER
    return hashes >> np.uint32(32 - _HASH_BITS)
