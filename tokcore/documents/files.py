"""Where a corpus comes from: paths, folders, globs, streams and memory."""

import glob
import hashlib
import io
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO

from tokcore.errors import TokcoreError, refusing
from tokcore.util.lazy import lazy


@dataclass(frozen=True)
class Upload:
    """A file in memory. It is never written to disk."""

    name: str
    data: bytes = field(repr=False)

    @lazy
    def digest(self) -> str:
        return hashlib.sha256(self.data).hexdigest()

    @property
    def size(self) -> int:
        return len(self.data)

    def open(self) -> AbstractContextManager[BinaryIO]:
        return io.BytesIO(self.data)


@dataclass
class Stream:
    """A binary file that can be read once."""

    file: BinaryIO
    name: str = "standard input"
    size: int | None = None
    _opened: bool = field(default=False, init=False)

    def open(self) -> AbstractContextManager[BinaryIO]:
        if self._opened:
            raise TokcoreError(f"{self.name} can be read only once; save it to a file first.")
        self._opened = True
        return nullcontext(self.file)


@dataclass(frozen=True)
class LocalFile:
    name: str
    size: int | None
    in_repository: bool = False
    """If so, it is one document, unless it holds records with a `text` or `messages` field."""

    def open(self) -> AbstractContextManager[BinaryIO]:
        return Path(self.name).open("rb")


@dataclass(frozen=True)
class Texts:
    """Documents that are already in memory: strings, or records as JSON would give them."""

    items: Iterable[object] = field(repr=False)
    name: str = "the texts"
    size = None


File = Upload | Stream | LocalFile
FileSource = str | os.PathLike[str] | Upload | Stream


Lister = Callable[[Path], list[LocalFile]]
"""Gives the files to read at a path, which may be a folder."""


def all_files(path: Path) -> list[LocalFile]:
    if not path.is_dir():
        return [local_file(path)]
    return [file for child in children(path) for file in all_files(child)]


def find_files(source: FileSource, lister: Lister = all_files) -> list[File]:
    """The files that a source names, in a fixed order."""
    if isinstance(source, Upload | Stream):
        return [source]
    name = os.fspath(source)
    if name == "-":
        return [Stream(sys.stdin.buffer)]
    with refusing(f"{name[:200]} cannot be read"):
        paths = list(map(Path, matches(name)))
        found = [file for path in paths for file in lister(path)]
        is_empty = not found and not any(map(all_files, paths))
    if is_empty:
        raise TokcoreError(f"No file was found at {name[:200]!r}.")
    return list(found)


def find_one_file(source: FileSource) -> File:
    first, *others = find_files(source)
    if others:
        raise TokcoreError(f"{source} names {len(others) + 1} files; one is needed.")
    return first


def matches(name: str) -> list[str]:
    """The path itself if it exists, else what it matches as a glob."""
    # Unlike Path's, these functions take any string: too long, with a NUL, or absolute.
    name = os.path.expanduser(name)  # noqa: PTH111
    if os.path.exists(name):  # noqa: PTH110
        return [name]
    return [] if "\0" in name else sorted(glob.glob(name, recursive=True))  # noqa: PTH207


def children(folder: Path) -> Iterator[Path]:
    """In name order, without hidden files, Spark's markers, Python's caches and linked folders."""
    for child in sorted(folder.iterdir()):
        ignored = child.name.startswith(".") or child.name in ("_SUCCESS", "__pycache__")
        if not ignored and (child.is_file() or (child.is_dir() and not child.is_symlink())):
            yield child


def local_file(path: Path) -> LocalFile:
    return LocalFile(str(path), path.stat().st_size if path.is_file() else None)
