"""A tokenizer's files, from disk."""

import re
from collections.abc import Sequence
from pathlib import Path

from tokcore.errors import TokcoreError, refusing
from tokcore.formats import limits
from tokcore.formats.configs import is_companion
from tokcore.formats.file_selection import CLASS_FILES, USUAL_NAMES, may_belong
from tokcore.formats.gguf_metadata import lacks_tokens, read_header
from tokcore.tokenizer.saving import BUILD_FILE, SPEC_FILE, TEMPLATE_FOLDER

_SUBFOLDERS = ("tokenizer", "original")
_GGUF_ADD_ON = re.compile(r"mmproj|projector|imatrix|lora|adapter", re.IGNORECASE)
"""GGUF files without a tokenizer, by name, since a Hub listing shows only names."""


def name_of(path: Path) -> str:
    """Many files are called tokenizer.json, so their name includes their folder."""
    path = path.resolve() if path.name in ("", "..") else path
    usual = path.name in USUAL_NAMES and path.parent.name
    return f"{path.parent.name}/{path.name}" if usual else path.name


def read_files(paths: Sequence[Path]) -> dict[str, bytes]:
    if len({path.name for path in paths}) < len(paths):
        raise TokcoreError("Two of the files have the same name; give the files of one tokenizer.")
    return {path.name: read_file(path) for path in paths}


def read_folder(folder: Path) -> dict[str, bytes]:
    with refusing(f"{folder} cannot be read"):
        places = [folder, *(folder / name for name in (TEMPLATE_FOLDER, *_SUBFOLDERS))]
        found = [path for place in places if place.is_dir() for path in sorted(place.iterdir())]
        names = [path.relative_to(folder).as_posix() for path in found if path.is_file()]
        chosen = worth_reading(names)
        if any(map(is_gguf, chosen)):
            chosen = worth_reading(_without_add_ons(folder, names))
        limits.check(folder.name, len(chosen), limits.MAX_FILES, "files")
        size = sum((folder / name).stat().st_size for name in chosen if not is_gguf(name))
        limits.check_size(folder.name, size, limits.MAX_UNZIPPED_BYTES)
    return {name: read_file(folder / name) for name in chosen}


def worth_reading(paths: Sequence[str]) -> list[str]:
    """Of a folder's files, those with the usual names; else all that might be a tokenizer."""
    paths = list(filter(may_belong, paths))
    usual = [path for path in paths if path.lower() in USUAL_NAMES]
    complete = any(path.lower() not in ("merges.txt", "vocab.bpe", "vocab.json") for path in usual)
    if complete or len(usual) > 1:
        extra = (BUILD_FILE,) if SPEC_FILE in usual else (BUILD_FILE, *CLASS_FILES)
        return usual + [path for path in paths if is_companion(path) or path in extra]
    # The quantisations of a model share one tokenizer.
    spare = sorted(filter(is_gguf, paths), key=_is_add_on)[1:]
    return [path for path in paths if path not in spare]


def _without_add_ons(folder: Path, names: list[str]) -> list[str]:
    """Of several GGUF files, keeps the first that has tokens."""
    ggufs = list(filter(is_gguf, filter(may_belong, names)))
    if len(ggufs) < 2:
        return names
    model = next((name for name in ggufs if not lacks_tokens(read_file(folder / name))), ggufs[0])
    return [name for name in names if name == model or not is_gguf(name)]


def _is_add_on(name: str) -> bool:
    return bool(_GGUF_ADD_ON.search(name))


def is_gguf(name: str) -> bool:
    return name.lower().endswith(".gguf")


def read_file(path: Path) -> bytes:
    with refusing(f"{path} cannot be read"), path.open("rb") as stream:
        if stream.peek(4).startswith(b"GGUF"):
            return read_header(path.name, stream)
        limits.check_size(path.name, path.stat().st_size)
        # A pipe has no size, so the read is bounded too.
        return stream.read() if path.is_file() else stream.read(limits.MAX_FILE_BYTES + 1)
