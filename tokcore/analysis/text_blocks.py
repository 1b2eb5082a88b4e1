"""A long text a block at a time: one call into C over all of it would stall every other thread."""

import re
from collections.abc import Iterator

from tokcore.util.cancellation import check_cancelled

BLOCK_CHARACTERS = 200_000

_LOOKAHEAD = 2


def blocks(text: str, separator: str = "\n") -> Iterator[str]:
    """Cut before a separator."""
    return (text[start:end] for start, end in _spans(text, separator))


def matches(pattern: re.Pattern[str], text: str) -> Iterator[re.Match[str]]:
    """As `finditer`, for a pattern that sees no more of the next line than its first character."""
    for start, end in _spans(text, "\n"):
        found = pattern.finditer(text, start, end + _LOOKAHEAD)
        yield from (match for match in found if match.start() < end)


def _spans(text: str, separator: str) -> Iterator[tuple[int, int]]:
    start = 0
    while (end := text.find(separator, start + BLOCK_CHARACTERS)) >= 0:
        check_cancelled()
        yield start, end
        start = end
    yield start, len(text)
