"""A document as plain, aligned text. Control characters are escaped."""

from __future__ import annotations

from collections.abc import Sequence
from typing import assert_never

from rich.cells import cell_len

from tokcore.render.cells import grid, visible, visible_lines
from tokcore.render.document import (
    Block,
    Bullets,
    Chart,
    Document,
    Facts,
    Heading,
    Paragraph,
    Table,
    Verbatim,
)

_GAP = "  "
_MARKS = {"warning": "! ", "bad": "! "}


def to_text(document: Document) -> str:
    """The text, with no line break at its end. Charts are left out."""
    parts = [_underlined(document.title, "=")] if document.title else []
    parts.extend(map(_lines, document.blocks))
    return "\n\n".join("\n".join(lines) for lines in parts if lines)


def _lines(block: Block) -> list[str]:
    match block:
        case Heading(text):
            return _underlined(text, "-")
        case Paragraph(text, tone):
            return [_MARKS.get(tone, "") + visible(text)]
        case Bullets(items):
            return [f"- {visible(item)}" for item in items]
        case Facts(rows):
            return _aligned(
                [[visible(label), visible(value)] for label, value in rows], [False] * 2
            )
        case Table():
            header, cells, numeric = grid(block)
            return _aligned([header, *cells], numeric)
        case Verbatim(text):
            return visible_lines(text)
        case Chart():
            return []
        case _:
            assert_never(block)


def _underlined(text: str, rule: str) -> list[str]:
    line = visible(text)
    return [line, rule * cell_len(line)]


def _aligned(rows: Sequence[Sequence[str]], to_right: Sequence[bool]) -> list[str]:
    columns = list(zip(*rows, strict=True))
    # The last column may hold a whole text, and needs padding only on its left.
    padded = None if any(to_right[-1:]) else -1
    widths = [max(map(cell_len, column)) for column in columns[:padded]]
    return [
        _GAP.join([*map(_padded, row, widths, to_right), *row[len(widths) :]]).rstrip(" ")
        for row in rows
    ]


def _padded(text: str, width: int, to_right: bool) -> str:
    padding = " " * (width - cell_len(text))
    return padding + text if to_right else text + padding
