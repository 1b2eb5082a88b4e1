"""What each record of a file means: its document, id, model and group.

A record's own fields decide how it is read, so the order of the records changes no total.
The decision is cached by the record's shape, which makes it one lookup for most records.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from pathlib import PurePath
from typing import Any

from tokcore.chat.encoder import TextCache
from tokcore.chat.readers.draft import KnownMessages
from tokcore.chat.readers.logs import states_usage
from tokcore.chat.readers.shapes import CHAT_KEYS, TELLING_KEYS, is_chat
from tokcore.chat.request import Request
from tokcore.documents.extraction import (
    FieldPath,
    billed_text,
    document_at,
    request_in,
    value_at,
)
from tokcore.documents.field_names import (
    IDS,
    MAX_DEPTH,
    MODELS,
    NUMBER,
    REPLIES,
    USUAL,
    FieldIndex,
    field_name,
    fold,
    quoted_names,
    request_path,
)
from tokcore.documents.fields import Fields
from tokcore.documents.selection import FieldSelection, steps_of
from tokcore.documents.shard import Fault, Format, Reading
from tokcore.errors import TokcoreError
from tokcore.util.text import well_formed

Meaning = tuple[str | Request | Fault, Reading, str | None, str | None, str | None]
"""The document, how it was read, and the record's id, model and group."""

BY_FILE, BY_FOLDER, BY_MODEL = "file", "folder", "model"
_MAX_LAYOUTS = 4096
_REQUEST_KEYS = {*map(fold, TELLING_KEYS), "system", "instructions", "tools", "functions"}


@dataclass(frozen=True, slots=True)
class _Layout:
    """Where records of one shape keep things. Of several paths, the first with a value counts."""

    text: FieldPath
    plain_key: str | None
    """The text's key, if it is a top-level string that needs no further reading."""
    is_request: bool
    """Whether the record's shape is one that a reader of requests knows."""
    states_usage: bool
    replies: list[FieldPath]
    paired: bool
    """Whether the user named a reply, which makes a chat even of a plain text."""
    ids: list[FieldPath]
    models: list[FieldPath]
    groups: list[FieldPath]
    text_reading: Reading
    chat_reading: Reading


class Interpreter:
    """Reads the records of one file."""

    def __init__(self, name: str, format: Format, field: str | None, by: str | None) -> None:
        self.fields = Fields(name, format == "csv", field)
        self._name, self._format, self._field, self._by = name, format, field, by
        is_path = field is not None and not set(field).isdisjoint("+.[")
        self._selection = FieldSelection(field, by) if field and is_path else None
        self._bare = Reading(name, format)
        self._layouts: dict[Hashable, _Layout] = {}
        self._observed: set[Hashable] = set()
        self._shape: Callable[[Any], Hashable] = self._csv_shape if format == "csv" else _shape
        self._guess: FieldPath = ()
        self._has_requests = False
        self._known: KnownMessages = TextCache()
        self._own_group = {BY_FILE: name, BY_FOLDER: PurePath(name).parent.as_posix()}.get(by or "")
        self._has_records = format in ("lines", "files")
        self._has_group = by in (None, BY_FILE, BY_FOLDER)

    def interpret(self, record: Any) -> Meaning:
        if not isinstance(record, dict):
            if isinstance(record, str):
                self.fields.has_bare_texts = True
                return record, self._bare, None, None, self._own_group
            return document_at(record, ()), self._bare, None, None, self._own_group
        if self._selection:
            record = self._selection.apply(record)
        shape = self._kind(record)
        layout = self._layouts.get(shape) or self._lay_out(record, shape)
        if layout.plain_key is not None:
            document, reading = record[layout.plain_key], layout.text_reading
        elif layout.is_request:
            document, reading = (
                request_in(record, (), layout.replies, self._known),
                layout.chat_reading,
            )
        else:
            document = document_at(record, layout.text, layout.replies, layout.paired)
            reading = layout.text_reading if isinstance(document, str) else layout.chat_reading
        if layout.states_usage and isinstance(document, str):
            document = billed_text(document, record)
        own_id = _label(record, layout.ids) if layout.ids else None
        model = _label(record, layout.models) if layout.models else None
        if isinstance(document, Request):
            own_id = (document.id if document.batch else own_id) or document.id
            own_id, model = (
                each and well_formed(each) for each in (own_id, model or document.model)
            )
        group = _label(record, layout.groups) if layout.groups else self._own_group
        if self._by == BY_MODEL:
            group = group or model
        return document, reading, own_id, model, group

    def observe(self, record: Any) -> None:
        """Note a record's fields without reading it."""
        if self._selection and isinstance(record, dict):
            record = self._selection.apply(record)
        self._observe(record)

    def _observe(self, record: Any) -> None:
        self._has_records = True
        if not isinstance(record, dict):
            self.fields.add(record)
        elif (shape := self._kind(record)) not in self._observed:
            if len(self._observed) < _MAX_LAYOUTS:
                self._observed.add(shape)
            self.fields.add(record)
            # A Batch result takes the group of its input.
            self._has_group = (
                self._has_group
                or bool(FieldIndex(record).find(self._by or ""))
                or (self._has_requests and self._by == BY_MODEL)
                or ("custom_id" in record and not record.keys().isdisjoint(("response", "result")))
            )

    def needs_more(self, skip_bad: bool) -> bool:
        """Whether records that are not yet observed could answer `check`, or change a guess."""
        fields, is_csv = self.fields, self._format == "csv"
        if fields.lacks_text:
            # Otherwise the records so far are bad ones, and stop the run in any order.
            return skip_bad or (is_csv and self._field is None)
        may_change = skip_bad and fields.is_open and not is_csv
        return may_change or fields.lacks_reply or bool(self._unseen()) or not self._has_group

    def check(self) -> None:
        """Raise if the records so far leave the text unclear, or lack a field that was named."""
        if unseen := self._unseen():
            raise self.fields.no_such_field(unseen[0])
        self.fields.check()
        self._check_guess()
        if not self._has_group and self._has_records:
            choices = quoted_names([*self.fields.group_choices(), BY_FILE, BY_FOLDER])
            raise TokcoreError(
                f"{self._name} has no field {self._by!r} to group by. Choose from {choices}."
            )

    def uses_column(self, names: set[str], holds_strings: bool) -> bool:
        """Whether a Parquet column can matter. `names` are its own and its nested fields'."""
        if self._has_requests or (holds_strings and self.fields.is_open):
            return True
        named = [self._field or "", self._by or ""]
        parts = [part for name in named for part in steps_of(name.replace("+", "."))]
        wanted = {*map(fold, named + parts), *REPLIES, *IDS, *MODELS, *_REQUEST_KEYS}
        return not wanted.union(() if self._field else USUAL).isdisjoint(map(fold, names))

    def _unseen(self) -> list[str]:
        return self._selection.unseen if self._selection and self._observed else []

    def _kind(self, record: dict[str, Any]) -> Hashable:
        """Its shape, and where it holds a request, which may be inside a JSON string."""
        if path := request_path(record):
            self._has_requests = True
            return self._shape(record), path
        return self._shape(record)

    def _csv_shape(self, row: dict[str, str]) -> Hashable:
        """Cells are all strings; which of them are numbers matters only for a guess."""
        if not self.fields.is_open:
            return tuple(row) if self._selection else len(row)
        return tuple(not NUMBER.fullmatch(str(cell)) for cell in row.values())

    def _lay_out(self, record: dict[str, Any], shape: Hashable) -> _Layout:
        self._observe(record)
        self._check_guess()
        index = FieldIndex(record)
        text, named_reply = self.fields.text_and_reply(index)
        if self.fields.is_guessing:
            self._guess = text
        replies = [named_reply] if named_reply else index.replies_beside(text)
        is_request = self._field is None and bool(request_path(record))
        plain = len(text) == 1 and not (named_reply or is_request or fold(text[0]) in CHAT_KEYS)
        layout = _Layout(
            text,
            text[0] if plain and isinstance(record.get(text[0]), str) else None,
            is_request,
            states_usage(record),
            replies,
            bool(named_reply),
            index.find_all(IDS),
            index.models_beside(text, replies),
            index.find_all([self._by] if self._by else []),
            Reading(self._name, self._format, field_name(text) or None),
            Reading(self._name, self._format, field_name(text, *replies[:1]) or None),
        )
        if len(self._layouts) < _MAX_LAYOUTS:
            self._layouts[shape] = layout
        return layout

    def _check_guess(self) -> None:
        """Raise if records were counted by a guessed field, and the guess has since changed."""
        if self._guess and not self.fields.is_guessing:
            raise self.fields.which_field()


def _shape(record: dict[str, Any], depth: int = 0) -> Hashable:
    """A record's keys and the types of its values: all that its layout depends on."""
    shape: list[object] = [*record]
    for value in record.values():
        kind = type(value)
        if kind is str:
            shape.append(kind)
        elif isinstance(value, dict) and depth < MAX_DEPTH:
            shape.append(_shape(value, depth + 1))
        else:
            shape.append(is_chat(value) if kind is list else kind)
    return tuple(shape)


def _label(record: dict[str, Any], paths: list[FieldPath]) -> str | None:
    for path in paths:
        value = record[path[0]] if len(path) == 1 else value_at(record, path)
        if value is not None and (label := str(value).strip()):
            return well_formed(label)
    return None
