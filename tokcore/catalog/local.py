"""A tokenizer's files, from disk."""

from collections.abc import Sequence
from pathlib import Path

from tokcore.errors import TokcoreError, refusing
from tokcore.formats import limits
from tokcore.formats.configs import is_companion
from tokcore.formats.gguf_metadata import read_header
from tokcore.formats.selection import USUAL_NAMES, may_belong
from tokcore.tokenizer.saving import BUILD_FILE, TEMPLATE_FOLDER

_SUBFOLDERS = ("tokenizer", "original")


def name_of(path: Path) -> str:
    """Many files are called tokenizer.json, so those go by their folder too."""
    path = path.resolve() if path.name in ("", "..") else path
    usual = path.name in USUAL_NAMES and path.parent.name
    return f"{path.parent.name}/{path.name}" if usual else path.name


def read_files(paths: Sequence[Path]) -> dict[str, bytes]:
    if len({path.name for path in paths}) < len(paths):
        raise TokcoreError("Two of the files have the same name; give the files of one tokenizer.")
    return {path.name: _read(path) for path in paths}


def read_folder(folder: Path) -> dict[str, bytes]:
    with refusing(f"{folder} cannot be read"):
        places = [folder, *(folder / name for name in (TEMPLATE_FOLDER, *_SUBFOLDERS))]
        found = [path for place in places if place.is_dir() for path in sorted(place.iterdir())]
        names = [path.relative_to(folder).as_posix() for path in found if path.is_file()]
        chosen = worth_reading(names)
        limits.check(folder.name, len(chosen), limits.MAX_FILES, "files")
        size = sum((folder / name).stat().st_size for name in chosen if not _is_gguf(name))
        limits.check_size(folder.name, size, limits.MAX_UNZIPPED_BYTES)
    return {name: _read(folder / name) for name in chosen}


def worth_reading(paths: Sequence[str]) -> list[str]:
    """Of a folder's files, those with the usual names; else all that might be a tokenizer."""
    paths = list(filter(may_belong, paths))
    usual = [path for path in paths if path.lower() in USUAL_NAMES]
    complete = any(path.lower() not in ("merges.txt", "vocab.bpe", "vocab.json") for path in usual)
    if complete or len(usual) > 1:
        return usual + [path for path in paths if is_companion(path) or path == BUILD_FILE]
    # The quantisations of a model share one tokenizer.
    spare = [path for path in paths if _is_gguf(path)][1:]
    return [path for path in paths if path not in spare]


def _is_gguf(name: str) -> bool:
    return name.lower().endswith(".gguf")


def _read(path: Path) -> bytes:
    with refusing(f"{path} cannot be read"), path.open("rb") as stream:
        if stream.peek(4).startswith(b"GGUF"):
            return read_header(path.name, stream)
        limits.check_size(path.name, path.stat().st_size)
        # A pipe has no size, so the read is bounded too.
        return stream.read() if path.is_file() else stream.read(limits.MAX_FILE_BYTES + 1)
