"""What a caller gave as a corpus: files, or the texts themselves."""

import os
from collections.abc import Iterable
from itertools import chain

from tokcore.documents.files import File, FileSource, Stream, Texts, Upload, find_files, matches
from tokcore.documents.records import format_by_name
from tokcore.errors import TokcoreError


def find_sources(
    source: FileSource | Texts | Iterable[FileSource | Texts], always_paths: bool
) -> tuple[File | Texts, ...]:
    if isinstance(source, str | os.PathLike | Upload | Stream | Texts):
        items, always_paths = [source], True
    elif isinstance(source, Iterable) and not isinstance(source, bytes):
        items = list(source)
    else:
        raise TokcoreError(f"A corpus is paths or texts, not {type(source).__name__}.")
    if not items:
        raise TokcoreError("The corpus is empty: give at least one file or text.")
    if not all(_names_files(item, always_paths) for item in items):
        return (Texts(items),)
    found = ([item] if isinstance(item, Texts) else find_files(item) for item in items)
    # A glob such as data/** matches a folder and the files in it; each counts once.
    unique: dict[object, File | Texts] = {}
    for file in chain.from_iterable(found):
        in_memory = isinstance(file, Upload | Stream | Texts)
        unique.setdefault(id(file) if in_memory else os.path.realpath(file.name), file)
    return tuple(unique.values())


def _names_files(item: object, always_paths: bool) -> bool:
    if not isinstance(item, str):
        return isinstance(item, os.PathLike | Upload | Stream | Texts)
    if always_paths or os.path.exists(item):  # noqa: PTH110
        return True
    one_word = len(item.split()) == 1
    return one_word and (format_by_name(item) is not None or ("/" in item and bool(matches(item))))
