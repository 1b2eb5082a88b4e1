"""Keeps a command from writing over a file that it reads.

Python reports every `open` to an audit hook, so no reader has to declare its files. Files are
compared by device and inode, so links and other paths to the same file match.
"""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from tokcore.errors import TokcoreError

AnyPath = str | os.PathLike[str]
FileId = tuple[int, int]


@dataclass
class _Guard:
    outputs: dict[FileId, AnyPath]
    """The existing files that the command is going to replace."""
    opened: set[str] = field(default_factory=set)
    saved: set[Path] = field(default_factory=set)
    """The files that the command has saved in folders."""


_active: list[_Guard] = []


def file_id(file: AnyPath | int) -> FileId | None:
    """The identity of a path or file descriptor; None if there is no such file."""
    try:
        # The writer resolves `missing/../file` to `file`, where the system would find nothing.
        if not isinstance(file, int) and os.pardir in os.fspath(file):
            file = os.path.realpath(file)
        status = os.stat(file)  # noqa: PTH116
    except (OSError, ValueError):
        return None
    return status.st_dev, status.st_ino


def refuse_inputs(output: AnyPath, inputs: Iterable[AnyPath | int]) -> None:
    """Raise if `output` is one of `inputs`, which are not iterated unless it exists."""
    if (identity := file_id(output)) and identity in map(file_id, inputs):
        raise _is_an_input(output)


@contextmanager
def guarding_inputs(outputs: Iterable[AnyPath] = ()) -> Iterator[None]:
    """In this block, reading one of `outputs` fails, and so does replacing a file that was read.

    It covers every thread, so it is for a command and not for a server.
    """
    _install_hook()
    _active.append(_Guard({identity: path for path in outputs if (identity := file_id(path))}))
    try:
        yield
    finally:
        _active.pop()


def refuse_if_in_use(output: AnyPath) -> None:
    """Called before every write, so it also covers outputs that a command did not declare."""
    for guard in _active:
        from tokcore.util.home import cache_folder

        # A cache entry is read and then refreshed, which loses nothing.
        path = Path(output).resolve()
        if path.is_file() and not path.is_relative_to(cache_folder().resolve()):
            if path in guard.saved:
                raise TokcoreError(f"Two outputs would go to {output}; give each its own path.")
            refuse_inputs(output, list(guard.opened))


def note_saved(files: Iterable[Path]) -> None:
    """Keep a later output of the same command from replacing these."""
    for guard in _active:
        guard.saved.update(files)


@cache
def _install_hook() -> None:
    sys.addaudithook(_note_read)


def _note_read(event: str, arguments: tuple[Any, ...]) -> None:
    if event != "open" or not _active:
        return
    file, _, flags = arguments
    if isinstance(file, int) or flags & (os.O_WRONLY | os.O_CREAT):
        return
    guard, path = _active[-1], os.fsdecode(file)
    guard.opened.add(path)
    if guard.outputs and (identity := file_id(path)) and identity in guard.outputs:
        raise _is_an_input(guard.outputs[identity])


def _is_an_input(output: AnyPath) -> TokcoreError:
    return TokcoreError(f"{output} is also an input; choose another path for the output.")
