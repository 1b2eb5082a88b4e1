"""What a caller gave as a corpus: files, or the texts themselves."""

import json
import os
from collections.abc import Iterable, Sequence
from itertools import chain
from math import isnan
from typing import Any

from tokcore.documents.files import (
    File,
    FileSource,
    Lister,
    Stream,
    Texts,
    Upload,
    find_files,
    matches,
)
from tokcore.documents.path_lists import are_paths
from tokcore.errors import TokcoreError, refusing

_SOURCES = (str, os.PathLike, Upload, Stream, Texts)


def find_sources(
    source: FileSource | Texts | Iterable[FileSource | Texts], always_paths: bool, lister: Lister
) -> tuple[File | Texts, ...]:
    if isinstance(source, _SOURCES):
        items: list[Any] = [source]
        always_paths = True
    elif is_frame(source):
        items = frame_records(source)
    elif hasattr(source, "dtype") and isinstance(source, Iterable):
        # A column of pandas or NumPy usually holds the texts, with NaN for a missing one.
        items = [None if isinstance(item, float) and isnan(item) else item for item in source]
        always_paths = False
    elif isinstance(source, Iterable) and not isinstance(source, bytes):
        items = list(source)
    else:
        raise TokcoreError(f"A corpus must be paths or texts, not {type(source).__name__}.")
    if not items:
        raise TokcoreError("The corpus is empty: give at least one file or text.")
    if not _are_files(items, always_paths):
        return (Texts(items),)
    is_list = not isinstance(source, _SOURCES)
    may_be_text = not always_paths or (is_list and not _are_files(items, always_paths=False))
    found = (_find(item, may_be_text, lister) for item in items)
    # A glob such as data/** matches a folder and the files in it; each counts once.
    unique: dict[object, File | Texts] = {}
    for file in chain.from_iterable(found):
        in_memory = isinstance(file, Upload | Stream | Texts)
        unique.setdefault(id(file) if in_memory else os.path.realpath(file.name), file)
    return tuple(unique.values())


def is_frame(source: object) -> bool:
    """Iterating over a DataFrame would give its column names."""
    return hasattr(source, "columns") and hasattr(source, "to_json")


def frame_records(frame: Any) -> list[Any]:
    """Its rows as plain JSON values, with None for a missing one."""
    with refusing("The DataFrame cannot be read"):
        return list(json.loads(frame.to_json(orient="records", date_format="iso")))


def _are_files(items: list[Any], always_paths: bool) -> bool:
    if not all(isinstance(item, _SOURCES) for item in items):
        return False
    return always_paths or not all(isinstance(item, str) for item in items) or are_paths(items)


def _find(item: FileSource | Texts, may_be_text: bool, lister: Lister) -> Sequence[File | Texts]:
    if isinstance(item, Texts):
        return [item]
    if may_be_text and isinstance(item, str) and item != "-" and not matches(item):
        raise TokcoreError(
            f"No file was found at {item[:200]!r}. If you meant it as a text, put it in a file, "
            "or in Python pass the list as tokcore.corpus.Texts([...])."
        )
    return find_files(item, lister)
