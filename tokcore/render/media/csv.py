"""A table as CSV, with formulas escaped so that a spreadsheet shows them as text."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterable, Sequence
from itertools import chain

from tokcore.render.document import Cell
from tokcore.util.spreadsheet import defuse


def to_csv(columns: Sequence[str], rows: Iterable[Sequence[Cell]]) -> bytes:
    """UTF-8 with a BOM, which Excel needs. None is an empty cell, and numbers stay numbers."""
    file = io.StringIO()
    csv.writer(file).writerows(
        [defuse(cell) if isinstance(cell, str) else cell for cell in row]
        for row in chain([columns], rows)
    )
    return file.getvalue().encode("utf-8-sig", "backslashreplace")
