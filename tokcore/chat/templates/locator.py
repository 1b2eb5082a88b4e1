"""Finds each part of a request in what a template wrote, so that none is dropped unnoticed."""

import json
from bisect import bisect_left, insort
from collections.abc import Iterator
from typing import Any, NamedTuple

from tokcore.chat.encoder import BREAK
from tokcore.chat.segments import Segment

_SHORT = 16
_NEAR = 2000
# The keywords of JSON Schema, which a template may rewrite freely.
_STRUCTURE = ("type", "required", "$ref", "$schema", "title", "format")
_NAMED = ("properties", "$defs", "definitions")


class Wanted(NamedTuple):
    """A part to look for."""

    segment: Segment
    what: str
    """Its name in a note, such as "tool calls"."""
    leaves: tuple[str, ...] = ()
    """The texts inside it, which are looked for one by one if it is not found whole."""
    likely: bool = True
    """False where the template is not known to write it, so a short match would be chance."""


class Locator:
    """Claims spans of the text, each for one segment."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._spans: list[tuple[int, int, Segment]] = []
        self._end = 0
        self.cursor = 0

    def follow(self, wanted: Wanted) -> bool:
        """Claim the part's whole text, at its first place after the part before."""
        segment = wanted.segment
        needle, cursor = segment.text, self.cursor
        if len(needle) >= _SHORT and cursor >= self._end:
            # Most parts of most chats: nothing ahead is claimed yet.
            start = self._text.find(needle, cursor, cursor + len(needle) + _NEAR)
            if start >= 0:
                self.cursor = self._end = start + len(needle)
                self._spans.append((start, self._end, segment))
                return True
        if not wanted.likely and len(needle) < _SHORT:
            return False
        end = self.claim(segment, cursor, max(cursor, self._end) + len(needle) + _NEAR)
        self.cursor = end or cursor
        return bool(end)

    def claim(self, segment: Segment, low: int = 0, high: int | None = None) -> int:
        """Claim the text as it is, trimmed or escaped. Returns where it ends, or 0."""
        for form in written_forms(segment.text):
            if (start := self._find(form, low, high)) >= 0:
                end = start + len(form)
                found = segment if form is segment.text else segment._replace(text=form)
                insort(self._spans, (start, end, found))
                self._end = max(self._end, end)
                return end
        return 0

    def gap_after(self, offset: int) -> int:
        """Where the second claimed span from this offset starts."""
        index = bisect_left(self._spans, (offset,)) + 1
        return self._spans[index][0] if index < len(self._spans) else len(self._text)

    def pieces(self) -> Iterator[tuple[str, Segment | None]]:
        """Each claimed segment after the text that precedes it; last, the text that is left."""
        done, text = 0, self._text
        for start, end, segment in self._spans:
            yield text[done:start], segment
            done = end
        yield text[done:], None

    def _find(self, needle: str, low: int, high: int | None) -> int:
        """The first unclaimed place; for a short text, the first that is not inside a word."""
        text, spans, fallback = self._text, self._spans, -1
        while (start := text.find(needle, low, high)) >= 0:
            end = start + len(needle)
            before = bisect_left(spans, (end,)) - 1
            if before >= 0 and spans[before][1] > start:
                low = spans[before][1]
            elif len(needle) >= _SHORT or not _touches_word(text, start, end):
                return start
            else:
                fallback, low = start if fallback < 0 else fallback, start + 1
        return fallback


def _touches_word(text: str, start: int, end: int) -> bool:
    before = "" if text.endswith(BREAK, 0, start) else text[start - 1 : start]
    after = "" if text.startswith(BREAK, end) else text[end : end + 1]
    return any(c.isalnum() or c in ("_", "|") for c in (before, after))


def written_forms(text: str) -> Iterator[str]:
    """The text as it is, trimmed, and escaped as in JSON."""
    yield text
    if (trimmed := text.strip()) and trimmed != text:
        yield trimmed
    for ascii_only in (False, True):
        if (escaped := json.dumps(text, ensure_ascii=ascii_only)[1:-1]) != text:
            yield escaped


def data_leaves(value: Any) -> Iterator[str]:
    """The keys and values of a tool call's arguments, or of a document."""
    if isinstance(value, dict):
        for key, item in value.items():
            yield str(key)
            yield from data_leaves(item)
    elif isinstance(value, list):
        for item in value:
            yield from data_leaves(item)
    elif value is not None and not isinstance(value, bool):
        yield str(value)


def schema_leaves(value: Any) -> Iterator[str]:
    """A tool's names, descriptions and allowed values."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, list):
        for item in value:
            yield from schema_leaves(item)
    elif isinstance(value, dict):
        for key, item in value.items():
            if key in _NAMED and isinstance(item, dict):
                yield from item if key == "properties" else ()
                yield from schema_leaves(list(item.values()))
            elif key not in _STRUCTURE or (isinstance(item, str) and len(item) > 4 * _SHORT):
                yield from schema_leaves(item)
