"""The files in a zip or tar archive, unpacked in memory."""

import io
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from typing import IO

from tokcore.corpus import Upload
from tokcore.errors import TokcoreError, refusing

MAX_BYTES = 300 * 2**20
MAX_FILES = 10_000


def is_archive(name: str) -> bool:
    return name.lower().endswith((".zip", ".tar", ".tar.gz", ".tgz"))


def unpack(name: str, data: bytes, wanted: Callable[[str], object] = bool) -> list[Upload]:
    files, total = [], 0
    members = _zip_members if data.startswith(b"PK") else _tar_members
    with refusing(f"{name} cannot be unpacked"):
        for number, (path, size, content) in enumerate(members(io.BytesIO(data)), 1):
            total += size
            if total > MAX_BYTES or number > MAX_FILES:
                raise TokcoreError(
                    f"{name} unpacks to more than the limit of {MAX_BYTES >> 20} MB "
                    f"or {MAX_FILES:,} files."
                )
            if content and wanted(path):
                with content:
                    files.append(Upload(path.removeprefix("./"), content.read(size)))
    return files


_Member = tuple[str, int, IO[bytes] | None]


def _zip_members(file: io.BytesIO) -> Iterator[_Member]:
    with zipfile.ZipFile(file) as archive:
        for entry in archive.infolist():
            content = None if entry.is_dir() else archive.open(entry)
            yield entry.filename.replace("\\", "/"), entry.file_size, content


def _tar_members(file: io.BytesIO) -> Iterator[_Member]:
    with tarfile.open(fileobj=file) as archive:
        for entry in archive:
            yield entry.name, entry.size, archive.extractfile(entry) if entry.isfile() else None
