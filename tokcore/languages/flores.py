"""The published FLORES-200 development set, kept in the cache."""

from pathlib import Path, PurePosixPath

from tokcore.catalog.download import download
from tokcore.errors import refusing
from tokcore.languages.archive import unpack
from tokcore.report import Progress
from tokcore.util.home import cache_folder
from tokcore.util.output import write_folder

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
    with refusing(f"{NAME} cannot be unpacked"):
        files = unpack(archive.name, archive.read_bytes(), _is_development_file)
    return write_folder(folder, {PurePosixPath(file.name).name: file.data for file in files})


def _is_development_file(path: str) -> bool:
    return PurePosixPath(path).match("dev/[!.]*.dev")
