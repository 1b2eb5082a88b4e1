"""Selects a Hub repository's tokenizer files, and never its weights or code."""

import re
from pathlib import PurePosixPath

from tokcore.catalog.hub_address import HubAddress
from tokcore.catalog.local import worth_reading
from tokcore.errors import TokcoreError
from tokcore.formats.configs import is_companion
from tokcore.formats.file_selection import CLASS_FILES
from tokcore.tokenizer.saving import BUILD_FILE, CONFIG_FILE

_TOKENIZER_FILE = re.compile(r"token|vocab|merges|encoder|tekken|\.model|\.spm$|\.gguf$", re.I)
_MAX_FILES = 24


def choose_files(address: HubAddress, paths: list[str]) -> dict[str, str]:
    """Each file's name in the tokenizer's folder, and its path in the repository."""
    place = PurePosixPath(address.path)
    is_file = address.path in paths
    folder = place.parent if is_file else place
    inside = {
        PurePosixPath(path).relative_to(folder).as_posix(): path
        for path in paths
        if PurePosixPath(path).is_relative_to(folder)
    }
    beside = [name for name in inside if is_companion(name, beside=True) or name == BUILD_FILE]
    if is_file and place.name not in ("vocab.json", "merges.txt", *beside, "config.json"):
        names = worth_reading([place.name])
    else:
        likely = [name for name in inside if _TOKENIZER_FILE.search(name) and name not in beside]
        on_top = [name for name in likely if "/" not in name]
        for_class = [name for name in inside if name in CLASS_FILES and name not in likely]
        names = worth_reading([*on_top, *for_class] if on_top else likely)
        if not likely and CONFIG_FILE in beside:
            # Byte-level classes, such as ByT5's, have no vocabulary file.
            names = [CONFIG_FILE, *for_class]
    if not names:
        raise TokcoreError(f"{address.name} has no tokenizer files; try its base model.")
    return {name: inside[name] for name in [*names, *beside][:_MAX_FILES]}
