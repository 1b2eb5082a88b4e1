"""A name for an uploaded tokenizer, since most files are just called tokenizer.json."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import PurePosixPath

from tokcore.errors import TokcoreError
from tokcore.formats.archive import is_zip, unzip
from tokcore.formats.file_selection import USUAL_NAMES
from tokcore.tokenizer import TokenCounter, Tokenizer

LONGEST_NAME = 60

_MODEL_CONFIG = "config.json"
_COPY_NUMBER = re.compile(r" ?\(\d+\)")
_GENERIC = re.compile(
    r"(tokeni[sz]er|archive|files|downloads?|model|original|output|out|main|snapshots|tmp|"
    r"[0-9a-f]{32,}|\.+)?",
    re.IGNORECASE,
)
_GENERIC_CLASSES = ("PreTrainedTokenizer", "TokenizersBackend")
_HUB_CACHE = re.compile(r"models--.+--")


def upload_name(files: Mapping[str, bytes], tokenizer: Tokenizer) -> str:
    """The file's or zip's own name if it says anything; else its folder's, or its config's."""
    main = main_file(files)
    path = PurePosixPath(main)
    if is_zip(files[main]):
        if _is_telling(path.stem):
            return path.stem
        files = unzip(main, files[main], _may_name)
    elif not _is_usual(path.name):
        return path.name
    for place in _places(files, tokenizer):
        if name := next(filter(_is_telling, reversed(re.split(r"[/\\]", place))), ""):
            return _HUB_CACHE.sub("", name)[:LONGEST_NAME]
    kind = tokenizer.config.get("tokenizer_class")
    if isinstance(kind, str) and kind and not kind.startswith(_GENERIC_CLASSES):
        return _with_size(kind[:LONGEST_NAME], tokenizer)
    return path.name


def main_file(files: Mapping[str, bytes]) -> str:
    """The largest file holds the vocabulary."""
    return max(files, key=lambda name: len(files[name]))


def distinct_name(name: str, tokenizer: Tokenizer, earlier: TokenCounter) -> str:
    """Tells a tokenizer from an earlier one of its name: by size, unless that is the same."""
    sized = _with_size(name, tokenizer)
    if sized == name or (isinstance(earlier, Tokenizer) and sized == _with_size(name, earlier)):
        return f"{name} (later upload)"
    return sized


def _with_size(name: str, tokenizer: Tokenizer) -> str:
    """A damaged tokenizer has no size."""
    with suppress(TokcoreError):
        size = f" ({tokenizer.vocab_size:,} tokens)"
        return name.removesuffix(size) + size
    return name


def _places(files: Mapping[str, bytes], tokenizer: Tokenizer) -> Iterator[str]:
    """Paths and Hub ids that the files came from."""
    yield from (str(PurePosixPath(name).parent) for name in sorted(files, key=len)[:1])
    configs = [tokenizer.config]
    for name, data in files.items():
        if PurePosixPath(name).name == _MODEL_CONFIG:
            with suppress(ValueError, RecursionError):
                configs.append(json.loads(data))
    for config in configs:
        for key in ("name_or_path", "_name_or_path"):
            if isinstance(config, Mapping) and isinstance(place := config.get(key), str):
                # Only the end of a path, which may start with its author's user name.
                parts = re.split(r"[/\\]", place.rstrip("/\\"))
                yield next(filter(_HUB_CACHE.match, parts), parts[-1])


def _may_name(path: str) -> bool:
    name = PurePosixPath(path).name
    return not path.startswith("__MACOSX") and (name == _MODEL_CONFIG or _is_usual(name))


def _is_usual(file_name: str) -> bool:
    """Also as a browser saves a second download: `tokenizer (1).json`."""
    return _COPY_NUMBER.sub("", file_name).lower() in USUAL_NAMES


def _is_telling(name: str) -> bool:
    return not _GENERIC.fullmatch(_COPY_NUMBER.sub("", name).strip())
