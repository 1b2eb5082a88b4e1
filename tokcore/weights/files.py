"""A model's files, read by byte range."""

from __future__ import annotations

import os
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from tokcore.catalog import load
from tokcore.errors import TokcoreError, refusing
from tokcore.formats.file_selection import USUAL_NAMES
from tokcore.tokenizer import Tokenizer

CHUNK_BYTES = 8 * 2**20
_MAX_JSON_BYTES = 100 * 2**20
_SHARD = re.compile(r".*-\d+-of-\d+\.safetensors")


@dataclass
class ModelFiles(ABC):
    name: str
    names: list[str]
    """Every file, as a POSIX path from the model's root."""

    @abstractmethod
    def chunks(self, name: str, start: int = 0, length: int | None = None) -> Iterator[bytes]:
        """Up to `length` bytes of a file; by default, the rest of it."""

    @abstractmethod
    def download(self, names: Iterable[str]) -> None:
        """Prepare to read these files whole."""

    @abstractmethod
    def _load_tokenizer(self) -> Tokenizer: ...

    def read(self, name: str, start: int, length: int) -> bytearray:
        data = bytearray()
        for chunk in self.chunks(name, start, length):
            data += chunk
        if len(data) != length:
            raise TokcoreError(f"{name} of {self.name} is cut short; get the file again.")
        return data

    def read_small(self, name: str) -> bytes:
        data = b"".join(self.chunks(name, 0, _MAX_JSON_BYTES + 1))
        if len(data) > _MAX_JSON_BYTES:
            raise TokcoreError(f"{name} of {self.name} is over {_MAX_JSON_BYTES >> 20} MB.")
        return data

    def own_tokenizer(self) -> Tokenizer | None:
        """The tokenizer that came with the model, if any did."""
        if not any(name.lower() in USUAL_NAMES for name in self.names):
            return None
        return self._load_tokenizer()


@dataclass
class FolderFiles(ModelFiles):
    folder: Path

    @classmethod
    def at(cls, folder: Path) -> FolderFiles:
        with refusing(f"{folder} cannot be read"):
            found = [*folder.iterdir(), *folder.glob("[!.]*/*")]
            names = [path.relative_to(folder).as_posix() for path in found if path.is_file()]
        return cls(folder.resolve().name, sorted(names), folder)

    @classmethod
    def of_file(cls, path: Path) -> FolderFiles:
        """The folder around a file. Weights that are named hide the folder's other weights."""
        files = cls.at(path.parent)
        if not path.name.endswith(".json") and not _SHARD.fullmatch(path.name):
            others = {name for name in files.names if "/" not in name and ".safetensors" in name}
            files.names = sorted({*files.names} - others | {path.name})
        return files

    def chunks(self, name: str, start: int = 0, length: int | None = None) -> Iterator[bytes]:
        return file_chunks(self.folder / name, start, length)

    def download(self, names: Iterable[str]) -> None:
        pass

    def _load_tokenizer(self) -> Tokenizer:
        return load(self.folder)


def file_chunks(path: Path, start: int, length: int | None) -> Iterator[bytes]:
    with refusing(f"{path} cannot be read"), path.open("rb") as file:
        left = os.fstat(file.fileno()).st_size if length is None else length
        file.seek(start)
        while chunk := file.read(min(left, CHUNK_BYTES)):
            left -= len(chunk)
            yield chunk
