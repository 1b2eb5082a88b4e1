"""From a file of any format to numbered records."""

import re
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import chain, islice
from typing import Any

from tokcore.chat.readers.shapes import is_chat
from tokcore.documents.content import MAX_RECORD_CHARACTERS, Content, lines_of, record_too_large
from tokcore.documents.csv_records import csv_records, separator_of_text
from tokcore.documents.extraction import dotted
from tokcore.documents.field_names import USUAL, leaves, request_path
from tokcore.documents.fields import Fields
from tokcore.documents.file_kinds import format_by_name
from tokcore.documents.files import File, LocalFile
from tokcore.documents.json_records import json_items, json_lines, parse_line
from tokcore.documents.parquet_records import ParquetReader
from tokcore.documents.selection import steps_of
from tokcore.documents.shard import Fault, Format, Record, Records
from tokcore.errors import TokcoreError, refusing

_JSON_START = re.compile(r'\s*(\{\s*"[^"\n]*"\s*:|\[\s*(\{\s*"|"([^"\\\n]|\\.)*"\s*[,\]]))')


@contextmanager
def open_content(file: File) -> Iterator[Content]:
    with ExitStack() as stack:
        with refusing(f"{file.name} cannot be read"):
            content = Content(file.name, stack.enter_context(file.open()))
        yield content


@contextmanager
def open_records(
    file: File,
    format: Format | None = None,
    encoding: str | None = None,
    field: str | None = None,
    lenient: bool = False,
    tabular: bool = False,
) -> Iterator[Records]:
    """Open a file. With `tabular`, one that gives no sign of its format is CSV, not plain text."""
    named = format or format_by_name(file.name)
    with open_content(file) as content:
        if named == "parquet" or (format is None and content.is_parquet):
            yield ParquetReader(content, file.size or 0).records()
            return
        blocks = content.blocks(encoding, lenient)
        if named == "files":
            yield Records(named, _whole(blocks, file.name, lenient), lambda: content.position)
            return
        head = next(blocks, "")
        blocks = chain([head], blocks)
        if named in ("json", "jsonl") or (named is None and _JSON_START.match(head)):
            named = _kind_of_json(head, named)
        found = named or ("csv" if tabular else "lines")
        separator = None
        if found == "lines" and format is None:
            separator = separator_of_text(head, field, content.is_utf16)
        if separator or found == "csv":
            found, rows = "csv", csv_records(blocks, file.name, field, separator, tabular)
        else:
            rows = _parse(found, blocks, file.name, field)
        yield Records(found, rows, lambda: content.position)


def is_one_document(file: File, encoding: str | None) -> bool:
    """A repository's package.json or LICENSE is a document, and its data sets are records."""
    if not (isinstance(file, LocalFile) and file.in_repository):
        return False
    with suppress(TokcoreError), open_records(file, None, encoding) as records:
        if records.format in ("lines", "files", "parquet"):
            return records.format != "parquet"
        fields = Fields(file.name, records.format == "csv")
        for number, record in records.rows:
            fields.add(record if isinstance(record, dict) else None)
            # One JSON object is a config or a locale file, even if it has a key named `text`.
            if not fields.is_open and (number > 1 or records.format != "json"):
                return False
    return format_by_name(file.name) != "parquet"


def _parse(format: Format, blocks: Iterable[str], name: str, field: str | None) -> Iterator[Record]:
    match format:
        case "jsonl":
            return _unwrap(json_lines(blocks, name), field)
        case "json":
            return _unwrap(json_items(blocks, name), field)
        case _:
            return text_lines(blocks, name)


def text_lines(blocks: Iterable[str], name: str, first_line: int = 1) -> Iterator[Record]:
    numbered = enumerate(lines_of(blocks, name), first_line)
    return (record for record in numbered if record[1] and not record[1].isspace())


def _kind_of_json(head: str, named: Format | None) -> Format:
    """JSON or JSON Lines, by the first line: the file extension is often wrong."""
    first, _, rest = head.lstrip().partition("\n")
    value = parse_line(first)
    if first.startswith("["):
        return "jsonl" if is_chat(value) and (rest.strip() or named == "jsonl") else "json"
    if not isinstance(value, Fault):
        return "jsonl" if rest.strip() or named == "jsonl" else "json"
    return "json" if first.strip() == "{" or named == "json" else "jsonl"


def _unwrap(rows: Iterator[Record], field: str | None) -> Iterator[Record]:
    """A file that is one object, such as {"data": [...]}, stands for the list inside it."""
    first = list(islice(rows, 2))
    items = _inner_list(first[0][1], field) if len(first) == 1 else None
    return chain(first, rows) if items is None else enumerate(items, 1)


def _inner_list(record: object, field: str | None) -> list[Any] | None:
    """The one list of documents in an object that is not itself a document."""
    if not isinstance(record, dict):
        return None
    lists = {
        key: value
        for key, value in record.items()
        if isinstance(value, list) and value and isinstance(value[0], str | dict)
    }
    if field is None and request_path(record):
        return None
    wanted = field.casefold().split("+") if field else USUAL
    for path, value in leaves(record):
        named = dotted(path).casefold() in wanted or path[-1].casefold() in wanted
        if is_chat(value) or (named and isinstance(value, str)):
            return None
    if field in lists:
        return lists[field]
    if field and (key := next(iter(steps_of(field)), None)) in lists:
        # The field starts at the list, so each item stays in one; an index picks from the whole.
        is_indexed = any(step.lstrip("-").isdecimal() for step in steps_of(field)[1:2])
        return None if is_indexed or "+" in field else [{key: [item]} for item in lists[key]]
    return next(iter(lists.values())) if len(lists) == 1 else None


def _whole(blocks: Iterable[str], name: str, lenient: bool) -> Iterator[Record]:
    held, length = [], 0
    try:
        for block in blocks:
            held.append(block)
            length += len(block)
            if length > MAX_RECORD_CHARACTERS:
                raise record_too_large(name)
    except TokcoreError as error:
        if not lenient:
            raise
        yield 1, Fault(str(error).replace(name, "it", 1).rstrip("."))
    else:
        yield 1, "".join(held)
