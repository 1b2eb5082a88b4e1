"""What the reader gives: documents, where each came from, and why a record was refused."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

from tokcore.errors import TokcoreError
from tokcore.util.text import well_formed

if TYPE_CHECKING:
    from tokcore.chat.request import Request

Format = Literal["lines", "files", "jsonl", "json", "csv", "parquet"]
"""`lines` is plain text with one document per line; `files` has one document per file."""

Record = tuple[int, Any]
"""A line, item or row number, from 1, and what was found there."""

NO_LABEL = "(none)"
"""The group or model of a record that names none."""

_UNITS = {"lines": "line", "jsonl": "line", "csv": "line", "json": "item", "parquet": "row"}


class BadRecord(TokcoreError):
    """One record cannot be read. The others may be fine."""


class NoDocuments(TokcoreError):
    """The corpus is empty."""


class FieldError(TokcoreError):
    """The user has to say which field holds the text."""

    def __init__(self, message: str, choices: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.choices = tuple(choices)


@dataclass(frozen=True)
class Fault:
    """Stands in for a record that could not be parsed."""

    reason: str


ColumnFilter = Callable[[set[str], bool], bool]
"""Takes the names in a column, nested ones included, and whether it holds any string."""


@dataclass
class Records:
    """An open file."""

    format: Format
    rows: Iterator[Record]
    bytes_read: Callable[[], float]
    keep_columns: Callable[[ColumnFilter], None] = lambda used: None
    """Says which fields will be used, so that Parquet need not read the others."""


@dataclass(frozen=True)
class Reading:
    """How one file was read."""

    name: str
    format: Format
    field: str | None = None

    def place(self, number: int) -> str:
        unit = _UNITS.get(self.format)
        return f"{self.name}, {unit} {number}" if unit else self.name


@dataclass
class Shard:
    """Consecutive documents, in columns: the unit of work."""

    documents: list[str | Request] = field(default_factory=list)
    readings: list[Reading] = field(default_factory=list)
    numbers: list[int] = field(default_factory=list)
    ids: list[str | None] = field(default_factory=list)
    """The records' own ids, where they have a field for one."""
    groups: list[str] = field(default_factory=list)
    """Empty unless the corpus is grouped by a column."""
    models: list[str] = field(default_factory=list)
    """The model that each record names."""
    skipped: list[str] = field(default_factory=list)
    """A message for each bad record that was skipped."""
    trace_steps: int = 0
    """How many records were left out as steps of a trace that call no model."""
    done: float = 0.0
    """The share of the corpus that has been read, or 0 where its size is unknown."""

    def place(self, row: int) -> str:
        return self.readings[row].place(self.numbers[row])

    def texts(self) -> list[str]:
        texts: list[str] = []
        for document in self.documents:
            if isinstance(document, str):
                texts.append(document)
            else:
                texts.extend(map(well_formed, document.texts()))
        return texts
