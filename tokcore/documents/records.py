"""From a file of any format to numbered records."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from itertools import chain, islice

from tokcore.documents.content import MAX_RECORD_CHARACTERS, Content, lines_of, record_too_large
from tokcore.documents.csv_records import csv_records
from tokcore.documents.extraction import is_chat
from tokcore.documents.fields import unwrapped
from tokcore.documents.files import File
from tokcore.documents.json_records import json_items, json_lines, parse_line
from tokcore.documents.shard import Fault, Format, Record
from tokcore.errors import TokcoreError, refusing

_SUFFIX = re.compile(r"\.(\w+?)(?:\.\d+)?(?:\.(?:gz|gzip|zst|zstd|bz2|xz))?$")
SUFFIX_FORMATS: dict[str, Format] = {
    "txt": "lines",
    "md": "lines",
    "jsonl": "jsonl",
    "ndjson": "jsonl",
    "json": "json",
    "csv": "csv",
    "tsv": "csv",
    "parquet": "parquet",
}
_JSON_START = re.compile(r'\s*(\{\s*"[^"\n]*"\s*:|\[\s*(\{\s*"|"([^"\\\n]|\\.)*"\s*[,\]]))')


@dataclass
class Records:
    format: Format
    rows: Iterator[Record]
    bytes_read: Callable[[], float]
    keep_columns: Callable[[list[str]], None] = lambda names: None
    """Says that only these fields will be used, which spares Parquet from reading the rest."""


def format_by_name(name: str) -> Format | None:
    suffix = _SUFFIX.search(name.lower())
    return SUFFIX_FORMATS.get(suffix[1]) if suffix else None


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
            yield _Parquet(content, file.size or 0).records()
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
        yield Records(found, _parse(found, blocks, file.name, field), lambda: content.position)


def _parse(format: Format, blocks: Iterable[str], name: str, field: str | None) -> Iterator[Record]:
    match format:
        case "jsonl":
            return _unwrap(json_lines(blocks, name), field)
        case "json":
            return _unwrap(json_items(blocks, name), field)
        case "csv":
            return csv_records(blocks, name, field)
        case _:
            numbered = enumerate(lines_of(blocks, name), 1)
            return (record for record in numbered if record[1] and not record[1].isspace())


def _kind_of_json(head: str, named: Format | None) -> Format:
    """People give either kind either suffix, so the first line decides."""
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
    items = unwrapped(first[0][1], field) if len(first) == 1 else None
    return chain(first, rows) if items is None else enumerate(items, 1)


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


class _Parquet:
    def __init__(self, content: Content, size: int) -> None:
        import pyarrow.parquet

        self._refusal = f"{content.name} cannot be read as Parquet"
        with refusing(self._refusal):
            # Without a buffer, and with pre-buffering, a whole row group is read at once.
            self._file = pyarrow.parquet.ParquetFile(
                content.seekable(), buffer_size=2**20, pre_buffer=False
            )
        self._size = size
        self._read = 0
        self._columns: list[str] | None = None

    def records(self) -> Records:
        total = max(self._file.metadata.num_rows, 1)
        return Records("parquet", self._rows(), lambda: self._size * self._read / total, self._keep)

    def _keep(self, names: list[str]) -> None:
        self._columns = [name for name in self._file.schema_arrow.names if name in names]

    def _rows(self) -> Iterator[Record]:
        """Every column until the text's has been chosen, then a fresh start with those in use."""
        columns = self._columns
        while True:
            batches = self._file.iter_batches(256, columns=columns, use_threads=False)
            passed = 0
            while columns is self._columns:
                with refusing(self._refusal):
                    batch = next(batches, None)
                    if batch is None:
                        return
                    rows = batch.slice(min(self._read - passed, len(batch))).to_pylist()
                passed += len(batch)
                yield from enumerate(rows, self._read + 1)
                self._read += len(rows)
            columns = self._columns
