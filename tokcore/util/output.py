"""Files that appear whole or not at all."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from tokcore.errors import TokcoreError, refusing


def check_writable(path: str | os.PathLike[str]) -> None:
    """Refuse before long work what would fail after it."""
    with refusing(f"{path} cannot be written"):
        target = Path(path).resolve()
        if target.exists() and not target.is_file():
            raise TokcoreError(f"{path} cannot be written (it is not a regular file).")
        folder = next(parent for parent in target.parents if parent.exists())
        if not folder.is_dir() or not os.access(target if target.exists() else folder, os.W_OK):
            raise TokcoreError(f"{path} cannot be written (its folder or itself is not writable).")


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """Write beside `path`, and take its place only if the block ends well."""
    check_writable(path)
    target = Path(path).resolve()
    draft = target.with_name(f".{target.name}.{secrets.token_hex(4)}.part")
    with refusing(f"{path} cannot be written"):
        target.parent.mkdir(parents=True, exist_ok=True)
        file = draft.open("xb")
    try:
        with file:
            yield file
            with refusing(f"{path} cannot be written"):
                file.flush()
        with refusing(f"{path} cannot be written"):
            draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
