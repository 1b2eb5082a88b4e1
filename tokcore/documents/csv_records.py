"""Records from CSV as spreadsheets save it: any separator, a title, empty rows."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice

from tokcore.documents.content import MAX_RECORD_CHARACTERS, whole_lines
from tokcore.documents.csv_spacing import KEEP, guard_spaces, is_spaced
from tokcore.documents.shard import Fault, Record

_SEPARATORS = ",;\t|"
_SAMPLE_ROWS = 200
_SAMPLE_LINES = 5000
_MAX_TITLE_ROWS = 10
_DECLARATION = re.compile(r'"?sep=(.)"?\s*', re.IGNORECASE)

Row = tuple[int, list[str]]


@dataclass(frozen=True)
class _Layout:
    separator: str
    quoted: bool
    header_line: int
    header: list[str]
    fit: tuple[bool, bool, float]
    """Greater is better: it has the wanted column, it has several, its rows agree in width."""


def csv_records(blocks: Iterable[str], name: str, wanted: str | None = None) -> Iterator[Record]:
    """A dict for each row under the header. `wanted` is a column that helps to find that."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_RECORD_CHARACTERS))
    pieces = whole_lines(blocks, name)
    lines = chain.from_iterable(io.StringIO(piece, newline="") for piece in pieces)
    sample = _sample(lines)
    separators = "\t" + _SEPARATORS if ".tsv" in name.lower() else _SEPARATORS
    if sample and (declared := _DECLARATION.fullmatch(sample[0])):
        separators, sample[0] = declared[1], "\n"
    layouts = [_layout(sample, separator, wanted) for separator in separators]
    layout = max(layouts, key=lambda layout: layout.fit)
    names: list[str] = []
    body = "".join(sample[layout.header_line :])
    spaced = is_spaced(name, layout.separator, layout.header, body, wanted or "text")
    for line, cells in _rows(chain(sample, lines), layout.separator, layout.quoted, spaced):
        if line <= layout.header_line:
            if line == layout.header_line and isinstance(cells, list):
                names = _column_names(cells)
        elif isinstance(cells, Fault):
            yield line, cells
        elif len(cells) > len(names) and _filled(cells[len(names) :]):
            reason = f"it has {len(cells)} cells and the header {len(names)}"
            yield line, Fault(f"{reason}; a text that holds {layout.separator!r} needs quotes")
        else:
            yield line, dict(zip(names, cells, strict=False))


def _sample(lines: Iterator[str]) -> list[str]:
    sample, length = [], 0
    for line in islice(lines, _SAMPLE_LINES):
        sample.append(line)
        length += len(line)
        if length > 2**20:
            break
    return sample


def _rows(
    lines: Iterable[str], separator: str, quoted: bool, spaced: bool = False
) -> Iterator[tuple[int, list[str] | Fault]]:
    """The rows that hold something, each with the line on which it starts."""
    quote = '"' if quoted else None
    if spaced:
        lines = guard_spaces(lines, separator)
    reader = csv.reader(
        lines, delimiter=separator, quotechar=quote, skipinitialspace=spaced, strict=True
    )
    while True:
        line = reader.line_num + 1
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error:
            span = f" by line {reader.line_num}" if reader.line_num > line else ""
            yield line, Fault(f"a quotation mark is not closed{span}, or text follows it")
        else:
            if _filled(cells):
                yield line, [cell.replace(KEEP, "") for cell in cells] if spaced else cells


def _layout(sample: list[str], separator: str, wanted: str | None) -> _Layout:
    found = list(islice(_rows(sample, separator, True), _SAMPLE_ROWS))
    # Programs write tab-separated text with no quoting, so a quotation mark may be text. The
    # last row does not count, because the sample may end inside it.
    checked = found if len(sample) < _SAMPLE_ROWS else found[:-1]
    quoted = separator != "\t" or not any(isinstance(cells, Fault) for _, cells in checked)
    if not quoted:
        found = list(islice(_rows(sample, separator, False), _SAMPLE_ROWS))
    rows = [(line, cells) for line, cells in found if isinstance(cells, list)]
    if not rows:
        return _Layout(separator, quoted, 0, [], (False, False, 0.0))
    key = (wanted or "text").strip().casefold()
    at = _header_row(rows, key)
    line, header = rows[at]
    agreeing = sum(len(cells) == len(header) for _, cells in rows[at:]) / len(found)
    fit = (_has(header, key), len(header) > 1 and agreeing > 0.4, agreeing)
    return _Layout(separator, quoted, line, header, fit)


def _header_row(rows: list[Row], key: str) -> int:
    """The first row that names the columns in use; what is above it is a title."""
    use = Counter(at for _, cells in rows for at, cell in enumerate(cells) if cell.strip())
    # The first column may have no name: pandas writes its index so.
    used = [at for at, count in use.items() if at and count >= len(rows) / 2]
    top = [cells for _, cells in rows[:_MAX_TITLE_ROWS]]
    full = next(
        (row for row, cells in enumerate(top) if all(_filled(cells[at : at + 1]) for at in used)), 0
    )
    for row, cells in enumerate(top):
        if _has(cells, key):
            after_gap = row > 0 and rows[row][0] > rows[row - 1][0] + 1
            if row <= full or after_gap or not used:
                return row
    return full


def _has(cells: list[str], key: str) -> bool:
    return any(cell.strip().casefold() == key for cell in cells)


def _filled(cells: list[str]) -> bool:
    return any(map(str.strip, cells))


def _column_names(header: list[str]) -> list[str]:
    names: dict[str, None] = {}
    for number, cell in enumerate(header, 1):
        name = cell.strip() or f"column {number}"
        names[f"{name} (column {number})" if name in names else name] = None
    return list(names)
