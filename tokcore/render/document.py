"""A report laid out once, for every medium. All strings are plain text; each medium escapes."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

Cell = str | int | float | None
"""Numbers are aligned and grouped by the medium; None is shown as unknown."""


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Paragraph:
    text: str
    tone: Literal["plain", "lead", "note", "good", "warning", "bad"] = "plain"


@dataclass(frozen=True)
class Bullets:
    items: Sequence[str]


@dataclass(frozen=True)
class Facts:
    """One aligned line for each label."""

    rows: Sequence[tuple[str, str]]


@dataclass(frozen=True)
class Table:
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]

    @classmethod
    def of(cls, columns: Mapping[str, Sequence[Cell]]) -> Table:
        return cls(list(columns), list(zip(*columns.values(), strict=True)))


@dataclass(frozen=True)
class Verbatim:
    text: str


@dataclass(frozen=True)
class Chart:
    """Drawn only by media that can show it, so that a command never imports Plotly."""

    title: str
    draw: Callable[[], Figure]


Block = Heading | Paragraph | Bullets | Facts | Table | Verbatim | Chart


@dataclass(frozen=True)
class Document:
    title: str
    blocks: Sequence[Block]
