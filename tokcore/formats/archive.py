"""A zip, opened in memory."""

import io
import zipfile
from collections.abc import Callable

from tokcore.errors import refusing
from tokcore.formats import limits
from tokcore.formats.file_selection import may_belong
from tokcore.formats.gguf_metadata import read_header


def is_zip(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", b"PK\x05\x06"))


def unzip(name: str, data: bytes, wanted: Callable[[str], bool] = may_belong) -> dict[str, bytes]:
    """The wanted files, by their paths."""
    limits.check(name, data.count(b"PK\x01\x02"), 50 * limits.MAX_FILES, "entries")
    with refusing(f"{name} is a damaged or cut-off zip"), zipfile.ZipFile(io.BytesIO(data)) as zip_:
        entries = [e for e in zip_.infolist() if not e.is_dir() and wanted(_path(e))]
        limits.check(name, len(entries), limits.MAX_FILES, "files")
        size = sum(entry.file_size for entry in entries)
        limits.check_size(name, size, limits.MAX_UNZIPPED_BYTES, "MB unzipped")
        return {_path(entry): _read(zip_, entry) for entry in entries}


def _path(entry: zipfile.ZipInfo) -> str:
    return entry.filename.replace("\\", "/")


def _read(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        # `zipfile` cannot bound what the other methods expand to.
        raise NotImplementedError(
            "its compression method is not supported; zip it again with deflate, the default"
        )
    with archive.open(entry) as stream:
        if entry.filename.lower().endswith(".gguf"):
            return read_header(entry.filename, stream)
        limits.check_size(entry.filename, entry.file_size)
        # Reading a fixed size keeps a false header from expanding it further.
        return stream.read(entry.file_size)
