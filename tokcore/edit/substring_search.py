"""Which of many strings contain a given one."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Collection, Iterator, Sequence
from itertools import accumulate

# No token holds half a surrogate pair, so no match crosses from one string into the next.
_BETWEEN = "\ud800"
_BLOCK = 5_000


class SubstringIndex:
    """Searching one long string is far quicker than searching each short one."""

    def __init__(self, strings: Sequence[str]) -> None:
        self._joined = _BETWEEN.join(strings)
        self._starts = list(accumulate((len(string) + 1 for string in strings), initial=0))

    def containing(self, needle: str, start: int = 0, stop: int | None = None) -> Iterator[int]:
        """The indices of the strings that contain `needle`, among those from `start` to `stop`."""
        end = self._starts[-1 if stop is None else stop]
        at = self._joined.find(needle, self._starts[start], end)
        while at >= 0:
            index = bisect_right(self._starts, at) - 1
            yield index
            at = self._joined.find(needle, self._starts[index + 1], end)

    def first_containing(self, needles: Collection[str], limit: int) -> list[int]:
        """The indices of the first `limit` strings that contain any of `needles`."""
        found: list[int] = []
        count = len(self._starts) - 1
        for start in range(0, count, _BLOCK):
            stop = min(start + _BLOCK, count)
            found += sorted({i for each in needles for i in self.containing(each, start, stop)})
            if len(found) >= limit:
                break
        return found[:limit]
