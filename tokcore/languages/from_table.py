"""Parallel text from a table with one column per language."""

import re
from pathlib import PurePath

from tokcore.documents import TextTable
from tokcore.errors import TokcoreError
from tokcore.languages.columns import language_columns
from tokcore.languages.labels import distinct_codes
from tokcore.languages.parallel import ParallelText, a_few, aligned

_WITHOUT_SEPARATORS = {".json", ".jsonl", ".ndjson", ".parquet"}
_MARKDOWN_RULE = re.compile(r"\s*:?-{3,}:?\s*")


def read_language_columns(table: TextTable) -> ParallelText:
    chosen = language_columns(table.columns)
    if not chosen:
        raise TokcoreError(
            f"No column header of {table.name} names a language ({a_few(table.columns)}). "
            "Use language codes or names as headers, such as en or English."
        )
    notes = []
    if others := [header for header in table.columns if header not in chosen]:
        notes.append(
            f"Columns left out: {a_few(others)}. To include one, use a language's name or "
            "code as its header, such as Indonesian or ind_Latn."
        )
    codes = distinct_codes(list(chosen), list(chosen.values()))
    first = int(all(_MARKDOWN_RULE.fullmatch(table.columns[header][0]) for header in chosen))
    columns = {header: table.columns[header][first:] for header in chosen}
    if _WITHOUT_SEPARATORS.isdisjoint(PurePath(table.name.lower()).suffixes):
        bare = {header: _without_padding(cells) for header, cells in columns.items()}
        if padded := [header for header in chosen if bare[header] != columns[header]]:
            notes.append(f"Spaces next to the separator were ignored in {a_few(padded)}.")
        columns = bare
    sentences = dict(zip(codes, columns.values(), strict=True))
    return aligned(table.name, sentences, notes, table.lines[first:])


def _without_padding(cells: list[str]) -> list[str]:
    """A space at the same end of every cell belongs to the separator."""
    if all(cell.endswith(" ") for cell in cells if cell):
        cells = [cell.rstrip(" ") for cell in cells]
    if all(cell.startswith(" ") for cell in cells if cell):
        cells = [cell.lstrip(" ") for cell in cells]
    return cells
