"""Records from CSV as spreadsheets save it: any separator, a title, empty rows."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice

from tokcore.documents.content import MAX_RECORD_CHARACTERS, whole_lines
from tokcore.documents.csv_headers import (
    filled,
    has_column,
    header_row,
    is_name,
    shows_header,
    single_column_header,
)
from tokcore.documents.csv_spacing import KEEP, guard_spaces, is_spaced
from tokcore.documents.field_names import fold, is_label, names_text
from tokcore.documents.shard import Fault, Record

_SEPARATORS = ",;\t|"
_SAMPLE_ROWS = 200
_SAMPLE_LINES = 5000
_HEAD_CHARACTERS = 2**16
_HEADER_LINES = 20
_NO_SEPARATOR = "\udc02"
"""For a table of one column. No decoded text holds it."""
_DECLARATION = re.compile(r'"?sep=(.)"?\s*', re.IGNORECASE)


@dataclass(frozen=True)
class _CsvLayout:
    separator: str
    quoted: bool
    header_line: int
    header: list[str]
    fit: tuple[bool, bool, float]
    """Greater is better: it has the wanted column, it has several, its rows agree in width."""
    shows_header: bool = False


def csv_records(
    blocks: Iterable[str],
    name: str,
    wanted: str | None = None,
    separator: str | None = None,
    tabular: bool = False,
) -> Iterator[Record]:
    """A dict for each row under the header. `wanted` is a column name in that header.

    With `tabular`, several columns are expected, so a single cell above them is a title.
    """
    csv.field_size_limit(max(csv.field_size_limit(), MAX_RECORD_CHARACTERS))
    pieces = whole_lines(blocks, name)
    lines = chain.from_iterable(io.StringIO(piece, newline="") for piece in pieces)
    sample = _sample(lines)
    separators = "\t" + _SEPARATORS if ".tsv" in name.lower() else _SEPARATORS
    separators = separator or separators
    if sample and (declared := _DECLARATION.fullmatch(sample[0])):
        separators, sample[0] = declared[1], "\n"
    layouts = [_layout(sample, each, wanted, tabular) for each in separators]
    layout = max(layouts, key=lambda layout: layout.fit)
    if len(layout.header) == 1 and len(separators) > 1:
        layout = replace(layout, separator=_NO_SEPARATOR)
    names: list[str] = []
    body = "".join(sample[layout.header_line :])
    spaced = is_spaced(name, layout.separator, layout.header, body, wanted or "text")
    for line, cells in _rows(chain(sample, lines), layout.separator, layout.quoted, spaced):
        if line <= layout.header_line:
            if line == layout.header_line and isinstance(cells, list):
                names = _column_names(cells)
        elif isinstance(cells, Fault):
            yield line, cells
        elif len(cells) > len(names) and filled(cells[len(names) :]):
            reason = f"it has {len(cells)} cells, but the header has {len(names)}"
            yield line, Fault(f"{reason}; a text that contains {layout.separator!r} needs quotes")
        else:
            yield line, dict(zip(names, cells, strict=False))


def separator_of_text(head: str, wanted: str | None, utf16: bool) -> str | None:
    """The separator, if a text file that starts with `head` is a table with a header.

    Excel's "Unicode Text" is one: tab-separated UTF-16, named .txt.
    """
    lines = list(islice(io.StringIO(head[:_HEAD_CHARACTERS], newline=""), _SAMPLE_LINES))
    if len(head) > _HEAD_CHARACTERS:
        lines.pop()
    has_key = fold(wanted or "text") in "".join(lines[:_HEADER_LINES]).casefold()
    for separator in "\t,;|" if has_key else "\t" * (utf16 or "\t" in head):
        layout = _layout(lines, separator, wanted, tabular=True)
        if _is_table(layout, wanted, utf16):
            return separator
    return None


def _is_table(layout: _CsvLayout, wanted: str | None, utf16: bool) -> bool:
    has_key, has_columns, agreeing = layout.fit
    header = layout.header
    if len(header) == 1:
        is_excel = utf16 and names_text(header[0]) and " " not in header[0]
        return layout.separator == "\t" and (is_excel or bool(wanted and has_key))
    if wanted and has_key:
        return has_columns
    if not has_columns or agreeing <= 0.6:
        return False
    if layout.separator != "\t":
        # Prose is full of commas, so they need more evidence than tabs.
        return has_key and any(is_label(cell.strip()) for cell in header)
    return layout.shows_header or (utf16 and all(header) and all(map(is_name, header)))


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
            if filled(cells):
                yield line, [cell.replace(KEEP, "") for cell in cells] if spaced else cells


def _layout(sample: list[str], separator: str, wanted: str | None, tabular: bool) -> _CsvLayout:
    found = list(islice(_rows(sample, separator, True), _SAMPLE_ROWS))
    # Programs write tab-separated text with no quoting, so a quotation mark may be text. The
    # last row does not count, because the sample may end inside it.
    checked = found if len(sample) < _SAMPLE_ROWS else found[:-1]
    quoted = separator != "\t" or not any(isinstance(cells, Fault) for _, cells in checked)
    if not quoted:
        found = list(islice(_rows(sample, separator, False), _SAMPLE_ROWS))
    rows = [(line, cells) for line, cells in found if isinstance(cells, list)]
    if not rows:
        return _CsvLayout(separator, quoted, 0, [], (False, False, 0.0))
    key = fold(wanted or "text")
    at = header_row(rows, key)
    settled = tabular or has_column(rows[at][1], key)
    if not settled and (single := single_column_header(rows, at)) is not None:
        # A header that holds another separator yields to a table that is split by it.
        sureness = 0.5 if set(_SEPARATORS) & set(rows[single][1][0]) else 1.0
        return _CsvLayout(_NO_SEPARATOR, True, *rows[single], (False, True, sureness))
    line, header = rows[at]
    agreeing = sum(len(cells) == len(header) for _, cells in rows[at:]) / (len(found) - at)
    fit = (has_column(header, key), len(header) > 1 and agreeing > 0.4, agreeing)
    return _CsvLayout(separator, quoted, line, header, fit, shows_header(rows[at:]))


def _column_names(header: list[str]) -> list[str]:
    names: dict[str, None] = {}
    for number, cell in enumerate(header, 1):
        name = cell.strip() or f"column {number}"
        names[f"{name} (column {number})" if name in names else name] = None
    return list(names)
