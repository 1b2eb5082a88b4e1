"""Files that appear whole or not at all."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from tokcore.errors import TokcoreError, refusing


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """Write beside `path`, and take its place only if the block ends well."""
    target = Path(path)
    if target.exists() and not target.is_file():
        raise TokcoreError(f"{target} cannot be written (it is not a regular file).")
    target = target.resolve()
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
