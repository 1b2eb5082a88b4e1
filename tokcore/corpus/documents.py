"""What the reader gives: documents, where each came from, and why a record was refused."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from tokcore.errors import TokcoreError

Format = Literal["lines", "files", "jsonl", "json", "csv", "parquet"]
"""`lines` is plain text with a document a line, `files` with a document a file."""

Record = tuple[int, Any]
"""A line, item or row number, from 1, and what was found there."""

_UNITS = {"lines": "line", "jsonl": "line", "csv": "line", "json": "item", "parquet": "row"}


class BadRecord(TokcoreError):
    """One record cannot be read. The others may be fine."""


class FieldError(TokcoreError):
    """The user has to say which field holds the text."""

    def __init__(self, message: str, choices: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.choices = tuple(choices)


@dataclass(frozen=True)
class Fault:
    """Stands in for a record that could not be parsed."""

    reason: str


@dataclass(frozen=True)
class Reading:
    """How one file was read."""

    name: str
    format: Format
    field: str | None = None

    def place(self, number: int) -> str:
        unit = _UNITS.get(self.format)
        return f"{self.name}, {unit} {number}" if unit else self.name


@dataclass(frozen=True)
class Conversation:
    """A request from a chat log."""

    messages: list[dict[str, Any]]
    tools: list[dict[str, Any]] | None = None

    def texts(self) -> Iterator[str]:
        for message in self.messages:
            content = message.get("content")
            for part in content if isinstance(content, list) else [content]:
                text = part.get("text") if isinstance(part, dict) else part
                if isinstance(text, str):
                    yield text


@dataclass
class Shard:
    """Consecutive documents, in columns: the unit of work."""

    documents: list[str | Conversation] = field(default_factory=list)
    readings: list[Reading] = field(default_factory=list)
    numbers: list[int] = field(default_factory=list)
    groups: list[str] = field(default_factory=list)
    """Empty unless the corpus is grouped by a column."""
    skipped: list[str] = field(default_factory=list)
    """A message for each bad record that was passed over."""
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
                texts.extend(document.texts())
        return texts
