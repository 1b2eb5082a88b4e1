"""Small files read whole: a table by columns, or a text by lines."""

from dataclasses import dataclass

from tokcore.documents.content import lines_of
from tokcore.documents.extraction import dotted
from tokcore.documents.field_names import leaves
from tokcore.documents.file_kinds import format_by_name
from tokcore.documents.files import FileSource, find_one_file
from tokcore.documents.records import open_content, open_records
from tokcore.documents.shard import BadRecord, Fault, Reading
from tokcore.errors import TokcoreError
from tokcore.util.text import well_formed

MAX_CHARACTERS = 200 * 10**6


@dataclass(frozen=True)
class TextTable:
    name: str
    columns: dict[str, list[str]]
    """All of one length; an empty cell is an empty string."""
    lines: list[int]
    """Each row's line, item or row number in the file."""


def read_table(source: FileSource, encoding: str | None = None) -> TextTable:
    """Read CSV, JSON, JSON Lines or Parquet. Rows and columns that hold nothing are left out."""
    file = find_one_file(source)
    rows: dict[int, dict[str, str]] = {}
    length = 0
    # Spreadsheets call their tab-separated export .txt.
    is_text = format_by_name(file.name) in ("lines", "files")
    with open_records(file, "csv" if is_text else None, encoding, tabular=True) as records:
        for number, record in records.rows:
            if not isinstance(record, dict):
                reason = record.reason if isinstance(record, Fault) else "it has no named fields"
                raise BadRecord(f"{Reading(file.name, records.format).place(number)}: {reason}.")
            rows[number] = {
                dotted(path): well_formed(str(value))
                for path, value in leaves(record)
                if value is not None
            }
            length = _within_limit(length + sum(map(len, rows[number].values())), file.name)
    if not rows:
        raise TokcoreError(f"{file.name} has no rows under its header.")
    names = dict.fromkeys(name for row in rows.values() for name in row)
    _within_limit(len(names) * len(rows), file.name)
    columns = {name: [row.get(name, "") for row in rows.values()] for name in names}
    filled = {name: cells for name, cells in columns.items() if any(cells)}
    return TextTable(file.name, filled, list(rows))


def read_lines(source: FileSource, encoding: str | None = None) -> list[str]:
    """Every line of a text file, blank ones too, without its line end."""
    file = find_one_file(source)
    lines, length = [], 0
    with open_content(file) as content:
        for line in lines_of(content.blocks(encoding), file.name):
            lines.append(line)
            length = _within_limit(length + len(line) + 8, file.name)
    return lines


def _within_limit(characters: int, name: str) -> int:
    if characters > MAX_CHARACTERS:
        raise TokcoreError(f"{name} is over the limit of {MAX_CHARACTERS:,} characters.")
    return characters
