"""Records from JSON Lines and from a JSON array, neither held whole in memory."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

import orjson

from tokcore.documents.content import (
    MAX_RECORD_CHARACTERS,
    record_too_large,
    split_lines,
    whole_lines,
)
from tokcore.documents.shard import Fault, Record
from tokcore.error_causes import json_problem
from tokcore.errors import TokcoreError

_SPACE = re.compile(r"[ \t\r\n]*")
_DECODER = json.JSONDecoder()


def parse_line(line: str) -> Any:
    """One JSON value, or a Fault."""
    try:
        return orjson.loads(line)
    except ValueError:
        pass
    # Python writes NaN and half surrogate pairs into logs, and only its own parser reads them.
    # A BOM is left inside a file by joining several.
    try:
        return json.loads(line.removeprefix("\ufeff"))
    except json.JSONDecodeError as error:
        return Fault(f"it is not valid JSON ({json_problem(error)} at column {error.colno})")
    except (RecursionError, ValueError):
        return Fault("it is nested too deeply or holds too long a number")


def json_lines(blocks: Iterable[str], name: str, first_line: int = 1) -> Iterator[Record]:
    for lines in map(split_lines, whole_lines(blocks, name)):
        try:
            records = list(enumerate(map(orjson.loads, lines), first_line))
        except ValueError:
            numbered = enumerate(lines, first_line)
            records = [(number, parse_line(line)) for number, line in numbered if line.strip()]
        first_line += len(lines)
        del lines  # A long document should not be in memory twice while it is counted.
        yield from records


def json_items(blocks: Iterable[str], name: str) -> Iterator[Record]:
    """The items of an array, or else values that follow one another, as `jq` prints them."""
    scanner = _Scanner(iter(blocks), name)
    in_array = scanner.take("[")
    while not (scanner.take("]") if in_array else scanner.peek() == ""):
        if in_array and scanner.item and not scanner.take(","):
            found = scanner.peek()
            raise scanner.error("a comma is missing" if found else "the array is never closed")
        yield scanner.item + 1, scanner.value()
    if scanner.peek():
        raise scanner.error("more text follows the end of the array")


class _Scanner:
    """Reads values from a window that moves over the text."""

    def __init__(self, blocks: Iterator[str], name: str) -> None:
        self._blocks, self._name = blocks, name
        self._text, self._at, self._line = "", 0, 1
        self.item = 0

    def peek(self) -> str:
        """The next character that is not white space; empty at the end."""
        while True:
            if space := _SPACE.match(self._text, self._at):
                self._at = space.end()
            if self._at < len(self._text) or not self._extend():
                return self._text[self._at : self._at + 1]

    def take(self, character: str) -> bool:
        found = self.peek() == character
        self._at += found
        return found

    def value(self) -> Any:
        self.peek()
        while True:
            try:
                value, end = _DECODER.raw_decode(self._text, self._at)
            except json.JSONDecodeError as error:
                # Only an error at the window's edge can be fixed by reading further.
                cut = error.msg.startswith("Unterminated") or error.pos > len(self._text) - 16
                if not (cut and self._extend()):
                    self._at = error.pos
                    there = self._text[self._at : self._at + 12].partition("\n")[0]
                    raise self.error(json_problem(error) + f" at {there!r}" * bool(there)) from None
            except (RecursionError, ValueError):
                raise self.error("it is nested too deeply or holds too long a number") from None
            else:
                # A number at the edge may have more digits.
                if end < len(self._text) - 2 or not self._extend():
                    self._at = end
                    self.item += 1
                    return value

    def error(self, reason: str) -> TokcoreError:
        line = self._line + self._text.count("\n", 0, self._at)
        return TokcoreError(
            f"{self._name}, item {self.item + 1} (line {line}): it is not valid JSON ({reason})."
        )

    def _extend(self) -> bool:
        """At least double what is unread, so that a long value is parsed only a few times."""
        unread = len(self._text) - self._at
        if unread > MAX_RECORD_CHARACTERS:
            raise record_too_large(self._name)
        more: list[str] = []
        for block in self._blocks:
            more.append(block)
            unread -= len(block)
            if unread < 0:
                break
        if more:
            self._line += self._text.count("\n", 0, self._at)
            self._text, self._at = "".join([self._text[self._at :], *more]), 0
        return bool(more)
