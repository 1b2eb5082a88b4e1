"""The files in a zip or tar archive, unpacked in memory."""

import io
import tarfile
from collections.abc import Callable

from tokcore.documents import Upload
from tokcore.errors import refusing
from tokcore.formats import limits
from tokcore.formats.archive import is_zip, unzip

MAX_BYTES = 300 * 2**20


def is_archive(name: str) -> bool:
    return name.lower().endswith((".zip", ".tar", ".tar.gz", ".tgz"))


def unpack(name: str, data: bytes, wanted: Callable[[str], bool]) -> list[Upload]:
    files = unzip(name, data, wanted) if is_zip(data) else _untar(name, data, wanted)
    return [Upload(path.removeprefix("./"), content) for path, content in files.items()]


def _untar(name: str, data: bytes, wanted: Callable[[str], bool]) -> dict[str, bytes]:
    files, size = {}, 0
    with refusing(f"{name} cannot be unpacked"), tarfile.open(fileobj=io.BytesIO(data)) as archive:
        for number, entry in enumerate(archive, 1):
            size += entry.size
            limits.check(name, number, limits.MAX_FILES, "files")
            limits.check_size(name, size, MAX_BYTES, "MB unpacked")
            if entry.isfile() and wanted(entry.name) and (content := archive.extractfile(entry)):
                files[entry.name] = content.read()
    return files
