"""Telling a table's header from a title above it, and from a line of text."""

import re
from collections import Counter
from collections.abc import Sequence

from tokcore.documents.field_names import NUMBER, fold, is_label, names_text

Row = tuple[int, list[str]]
"""The line on which a row starts, and its cells."""

_MAX_TITLE_ROWS = 10
_NAME = re.compile(r"[^.!?。！？]{0,40}|[\w.]{1,60}")


def header_row(rows: Sequence[Row], key: str) -> int:
    """The first row that names the columns in use; what is above it is a title."""
    use = Counter(at for _, cells in rows for at, cell in enumerate(cells) if cell.strip())
    # The first column may have no name: pandas writes its index so.
    used = [at for at, count in use.items() if at and count >= len(rows) / 2]
    top = [cells for _, cells in rows[:_MAX_TITLE_ROWS]]
    full = next(
        (row for row, cells in enumerate(top) if all(filled(cells[at : at + 1]) for at in used)), 0
    )
    if full and _lacks_one_name(rows, full, used):
        full -= 1
    for row, cells in enumerate(top):
        if has_column(cells, key) and (row <= full or _after_gap(rows, row) or not used):
            return row
    if not used and not names_text(top[0][0]):
        named = (
            row for row in range(len(top)) if _after_gap(rows, row) and _is_text_header(top[row])
        )
        return next(named, full)
    return full


def shows_header(rows: Sequence[Row]) -> bool:
    """Whether the first row has a well-known column name, or a name above a column of numbers."""
    header = rows[0][1]
    known = any(map(_is_known, header)) and not any(map(_is_number, header))
    return known or _heads_numbers(rows)


def single_column_header(rows: Sequence[Row], at: int) -> int | None:
    """The real header, if row `at` only looks like one because the texts hold the separator."""
    header = rows[at][1]
    if not at or len(header) < 2 or any(len(cells) > 1 for _, cells in rows[:at]):
        return None
    named = next((row for row in range(at) if _is_text_header(rows[row][1])), None)
    spaced = header[1].startswith(" ")
    # A word such as "time" after a comma and a space, or "good review", is as likely to be prose.
    names = [cell for cell in header if len(cell.split()) == 1 and _is_known(cell)]
    if spaced:
        names = [
            cell for cell in names if cell is header[0] or (named is None and names_text(cell))
        ]
    if (names and not any(map(_is_number, header))) or _heads_numbers(rows[at:]):
        return None
    if named is not None:
        return named
    if spaced or not all(map(is_name, header)):
        return next((row for row in reversed(range(at)) if _after_gap(rows, row)), 0)
    return None


def is_name(cell: str) -> bool:
    """Whether a cell could name a column: it is short, and neither a sentence nor a number."""
    return bool(_NAME.fullmatch(cell)) and not _is_number(cell)


def has_column(cells: list[str], key: str) -> bool:
    return any(fold(cell) == key for cell in cells)


def filled(cells: list[str]) -> bool:
    return any(map(str.strip, cells))


def _lacks_one_name(rows: Sequence[Row], full: int, used: list[int]) -> bool:
    """Whether the first full row is data, right under a header that leaves one column unnamed."""
    above, cells = rows[full - 1][1], rows[full][1]
    names = [cell for cell in above if cell.strip()]
    unnamed = [at for at in used if not filled(above[at : at + 1])]
    is_header = len(names) > 1 and len(unnamed) == 1 and all(map(is_name, names))
    is_data = not (all(map(is_name, cells)) or any(map(_is_known, cells)))
    return is_header and is_data and not _after_gap(rows, full)


def _heads_numbers(rows: Sequence[Row]) -> bool:
    header, body = rows[0][1], [cells for _, cells in rows[1:]]
    columns = (["".join(cells[at : at + 1]) for cells in body] for at in range(len(header)))
    numbers = (column and all(map(_is_number, column)) for column in columns)
    return all(map(is_name, header)) and any(numbers)


def _is_known(cell: str) -> bool:
    return len(cell.split()) <= 2 and (names_text(cell) or is_label(cell.strip()))


def _is_text_header(cells: list[str]) -> bool:
    return len(cells) == 1 and len(cells[0].split()) <= 2 and names_text(cells[0])


def _is_number(cell: str) -> bool:
    return bool(NUMBER.fullmatch(cell)) and any(map(str.isdigit, cell))


def _after_gap(rows: Sequence[Row], row: int) -> bool:
    return row > 0 and rows[row][0] > rows[row - 1][0] + 1
