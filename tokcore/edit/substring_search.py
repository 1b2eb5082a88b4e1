"""Which of many strings contain a given one."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate

# No token holds half a surrogate pair, so no match crosses from one string into the next.
_BETWEEN = "\ud800"


class SubstringIndex:
    """Searching one long string is far quicker than searching each short one."""

    def __init__(self, strings: Sequence[str]) -> None:
        self._joined = _BETWEEN.join(strings)
        self._starts = list(accumulate((len(string) + 1 for string in strings), initial=0))

    def containing(self, needle: str) -> Iterator[int]:
        at = self._joined.find(needle)
        while at >= 0:
            index = bisect_right(self._starts, at) - 1
            yield index
            at = self._joined.find(needle, self._starts[index + 1])
