"""The published FLORES-200 development set, kept in the cache."""

import tempfile
from pathlib import Path, PurePosixPath

from tokcore.catalog.download import download
from tokcore.errors import refusing
from tokcore.languages.archive import unpack
from tokcore.report import Progress
from tokcore.util.home import cache_folder

NAME = "FLORES-200"
CREDIT = "FLORES-200 is by the NLLB Team et al. (2022), under CC BY-SA 4.0."
URL = "https://dl.fbaipublicfiles.com/nllb/flores200_dataset.tar.gz"
SHA256 = "b8b0b76783024b85797e5cc75064eb83fc5288b41e9654dabc7be6ae944011f6"


def flores_folder() -> Path:
    """It exists only once it is whole."""
    return cache_folder() / "flores200-dev"


def fetch_flores(progress: Progress | None = None) -> Path:
    """The folder of 204 files, downloaded (26 MB) unless it is already there."""
    folder = flores_folder()
    if folder.is_dir():
        return folder
    if progress:
        progress(0, f"Downloading {NAME}")
    archive = download(URL, SHA256, PurePosixPath(URL).name)
    with (
        refusing(f"{NAME} cannot be unpacked into {folder}"),
        tempfile.TemporaryDirectory(dir=folder.parent) as scratch,
    ):
        unpacked = Path(scratch) / folder.name
        unpacked.mkdir()
        for file in unpack(archive.name, archive.read_bytes(), _is_development_file):
            (unpacked / PurePosixPath(file.name).name).write_bytes(file.data)
        # Another process may have finished first.
        if not folder.is_dir():
            unpacked.rename(folder)
    return folder


def _is_development_file(path: str) -> bool:
    return PurePosixPath(path).match("dev/[!.]*.dev")
