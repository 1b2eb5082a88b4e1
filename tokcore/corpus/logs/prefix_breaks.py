"""Naming what keeps two prompts from sharing their start."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from cachetools import LRUCache

from tokcore.corpus.logs.prefixes import NearMatch, Prompt

_BEFORE, _AFTER, _AROUND = 50, 40, 28
_VALUES = {
    "an id": re.compile(r"[\da-f]{8}-[\da-f]{4}-|\b(?=\d*[a-f])[\da-f]{12,}", re.IGNORECASE),
    "a date or time": re.compile(
        r"\d{4}-\d\d-\d\d(T\d\d)?|\d\d?[./]\d\d?[./]\d{2,4}|\d\d?(:\d\d)+([.,]\d+)?|\b1\d{9}\b"
        r"|\b(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.? \d\d?|\b[A-Z][a-z]+day\b"
    ),
}


class Parting(NamedTuple):
    """Where two requests differ first."""

    cause: str
    earlier_place: str
    earlier_excerpt: str
    later_place: str
    later_excerpt: str


def parting_at(change: NearMatch, place: str) -> Parting:
    segment, offset = change.segment, change.offset
    start = max(offset - _AROUND, 0)
    values = (
        name
        for name, pattern in _VALUES.items()
        for found in pattern.finditer(segment.text, start, offset + _AROUND)
        if found.start() <= offset <= found.end()
    )
    where = "the first message" if segment.kind in ("earlier turns", "last message") else None
    where = where or ("a tool schema" if segment.name else f"the {segment.kind}")
    earlier = _excerpt(change.earlier.segment.text, offset)
    cause = f"{next(values, 'changing text')} in {where}"
    return Parting(cause, change.earlier.place, earlier, place, _excerpt(segment.text, offset))


class ToolOrders:
    """Remembers the order in which each set of tools was last sent."""

    def __init__(self) -> None:
        self._last: LRUCache[int, tuple[list[str], str]] = LRUCache(1024)

    def sort(self, prompt: Prompt) -> tuple[Prompt, Parting | None]:
        """The prompt with its tools by name, and where their order differs from the last one."""
        segments = list(prompt.segments)
        places = [n for n, each in enumerate(segments) if each.kind == "tool schema" and each.name]
        if len(tools := [segments[at] for at in places]) < 2:
            return prompt, None
        names = list(dict.fromkeys(segment.name for segment in tools))
        key = hash((prompt.root, frozenset(names)))
        earlier, place = self._last.get(key, (names, ""))
        self._last[key] = names, prompt.place
        parting = None
        if earlier != names:
            at = next(n for n, name in enumerate(names) if name != earlier[n])
            cause = "tools in changing order"
            parting = Parting(cause, place, _from(earlier, at), prompt.place, _from(names, at))
        for at, tool in zip(places, sorted(tools, key=lambda each: each.name), strict=True):
            segments[at] = tool
        return prompt._replace(segments=segments), parting


def _from(names: Sequence[str], at: int) -> str:
    return _excerpt(", ".join(names), len(", ".join(names[:at])))


def _excerpt(text: str, offset: int) -> str:
    start, end = max(offset - _BEFORE, 0), offset + _AFTER
    return "…" * bool(start) + text[start:end] + "…" * (end < len(text))
