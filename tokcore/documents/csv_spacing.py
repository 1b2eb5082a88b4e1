"""CSV with a space after each separator. That space is padding; any further space is text."""

import re
from collections.abc import Iterable, Iterator

from tokcore.documents.field_names import is_label
from tokcore.errors import TokcoreError

KEEP = "\udc01"
"""Shields spaces from the CSV parser, which would skip them all. No decoded text holds it."""

_QUOTED = re.compile(r'"[^"]*(?:"|\Z)')


def is_spaced(name: str, separator: str, header: list[str], rows: str, text_column: str) -> bool:
    """Whether the separator has a space after it. `rows` is the file's start, under the header."""
    bare, mark = _QUOTED.sub('"', rows), re.escape(separator)
    spaced = bare.count(f"{separator} ")
    tight = len(re.findall(rf"{mark}[^ \r\n{mark}]", bare))
    if len(header) < 2 or spaced <= tight:
        return False
    if all(cell.startswith(" ") for cell in header[1:] if cell):
        return True
    if tight:
        return False
    # Texts may well begin with a space, but not in every column, nor before their opening quote.
    if len(header) > 2 or f'{separator} "' in bare:
        return True
    text_is_first = header[0].strip().casefold() == text_column.strip().casefold()
    numbers = re.search(rf"{mark} [\d.]+\r?$", bare, re.MULTILINE)
    if spaced > 1 and not (text_is_first or is_label(header[1]) or numbers):
        raise TokcoreError(
            f"In {name}, a space follows {separator!r} in every row but not in the header, so it "
            "may or may not be part of the text. If it is not, put one in the header too; if it "
            "is, put the texts in quotes."
        )
    return False


def guard_spaces(lines: Iterable[str], separator: str) -> Iterator[str]:
    """Put KEEP before the spaces that begin a cell's text; those before a quote are padding."""
    starts = re.compile(rf'(?:^|(?<={re.escape(separator)} ))(?= ++(?!"))')
    return (starts.sub(KEEP, line) for line in lines)
