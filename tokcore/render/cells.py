"""How values read as text, the same in every medium."""

from __future__ import annotations

import math
import re
from typing import NamedTuple

from tokcore.render.document import Cell, Table

UNKNOWN = "unknown"

# Characters that are invisible, or move the cursor or text. Words and emoji need their joiners.
_HIDDEN = re.compile(
    r"[\x00-\x1f\x7f-\x9f\xad\u061c\u200b\u200e\u200f\u2028-\u202e\u2060-\u206f"
    r"\ud800-\udfff\ufeff\ufff9-\ufffb]"
)
_LINE_END = re.compile(r"\r?\n")
_FIGURE = re.compile(rf"[-+−<>~≈ ]*\$?[\d,.]+ ?(%|×|x|[KMG]B?)?|[-–—]?|{UNKNOWN}")


class Grid(NamedTuple):
    """A table as text, and which of its columns hold figures."""

    header: list[str]
    rows: list[list[str]]
    numeric: list[bool]


def visible(text: str) -> str:
    r"""One line in which control characters are spelt out, as `\n` or `\u202e`."""
    return _HIDDEN.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def visible_lines(text: str) -> list[str]:
    """Text whose line breaks and tabs are meant as layout."""
    lines = _LINE_END.split(text.removesuffix("\n"))
    return ["\t".join(map(visible, line.split("\t"))) for line in lines]


def cell_text(cell: Cell) -> str:
    if isinstance(cell, str):
        return visible(cell)
    if cell is None or cell != cell:
        return UNKNOWN
    if isinstance(cell, bool):
        return "yes" if cell else "no"
    if not isinstance(cell, float):
        return f"{cell:,}"
    # A small value keeps two digits, so that it never reads as zero.
    small = 0 < abs(cell) < 0.1
    decimals = 1 - math.floor(math.log10(abs(cell))) if small else 2
    return f"{cell:,.{decimals}f}" if decimals <= 10 else f"{cell:.1e}"


def grid(table: Table) -> Grid:
    rows = [[cell_text(cell) for cell in row] for row in table.rows]
    numeric = [
        all(_FIGURE.fullmatch(row[column]) for row in rows) for column in range(len(table.columns))
    ]
    return Grid([visible(name) for name in table.columns], rows, numeric)
