"""A segmenter's user dictionary, from a file or from words."""

import os
import re
from collections.abc import Iterable
from typing import TypeAlias

from tokcore.documents import Upload, read_lines
from tokcore.errors import TokcoreError
from tokcore.tokenizer.segmenters import DictionaryEntry, checked_dictionary

DictionarySource: TypeAlias = str | os.PathLike[str] | Upload | Iterable[str | DictionaryEntry]

# jieba's layout.
_LINE = re.compile(r"([^ ]+)(?: ([0-9]{1,12}))?(?: [a-zA-Z]{1,4})?")
# A spreadsheet saves the same columns with commas or semicolons, and perhaps in quotes.
_SEPARATORS = re.compile(r'[\s,;"]+')


def read_dictionary(
    source: DictionarySource, encoding: str | None = None
) -> tuple[DictionaryEntry, ...]:
    """A file has a word on each line, which a frequency and a part of speech may follow."""
    if not isinstance(source, str | os.PathLike | Upload):
        return checked_dictionary(source)
    name = source.name if isinstance(source, Upload) else os.fspath(source)
    entries = []
    for number, line in enumerate(read_lines(source, encoding), 1):
        if not (cells := _SEPARATORS.sub(" ", line).strip()):
            continue
        if not (found := _LINE.fullmatch(cells)):
            raise TokcoreError(
                f"{name}, line {number:,}: expected one word, then at most a frequency and a "
                f"part of speech, but found {line[:40]!r}."
            )
        entries.append((found[1], int(found[2]) if found[2] else None))
    if not entries:
        raise TokcoreError(f"{name} holds no words.")
    return checked_dictionary(entries)
