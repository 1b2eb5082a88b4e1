"""Atomic writes of files and folders, which never replace an input. All output goes here."""

import os
import secrets
import shutil
import signal
import stat
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from tokcore.errors import TokcoreError, refusing
from tokcore.util.input_guard import AnyPath, note_saved, refuse_if_in_use

STOP_SIGNALS = tuple(each for each in signal.Signals if each.name in ("SIGTERM", "SIGHUP"))
"""Signals that end Python without running `finally` blocks. Windows has no SIGHUP."""

_unfinished: set[Path] = set()


def check_writable(path: AnyPath, *, folder: bool = False) -> None:
    """Check before long work that the path can be written."""
    with refusing(f"{path} cannot be written"):
        target = Path(path).resolve()
        if target.exists() and not (target.is_dir() if folder else target.is_file()):
            kind = "a folder" if folder else "a regular file"
            raise TokcoreError(f"{path} cannot be written (it is not {kind}).")
        start = target if folder else target.parent
        parent = next(each for each in (start, *start.parents) if each.exists())
        if not parent.is_dir():
            raise TokcoreError(f"{path} cannot be written ({parent} is not a folder).")
        if not all(os.access(each, os.W_OK) for each in (parent, target) if each.exists()):
            raise TokcoreError(f"{path} cannot be written (permission denied).")
        refuse_if_in_use(path)


def write_file(path: AnyPath, data: bytes) -> Path:
    with replacing(path) as file:
        file.write(data)
    return Path(path)


@contextmanager
def replacing(path: AnyPath) -> Iterator[BinaryIO]:
    """An open file that replaces `path` if the block succeeds."""
    with staged_file(path) as draft, draft.open("wb") as file:
        yield file


@contextmanager
def staged_file(path: AnyPath, mode: int = 0o666) -> Iterator[Path]:
    """`replacing` for a library that writes to a path. `mode` applies only to a new file."""
    check_writable(path)
    target = Path(path).resolve()
    with _draft_in(target.parent, path) as draft:
        earlier = target.stat() if target.exists() else None
        draft.touch(0o600 if earlier else mode, exist_ok=False)
        yield draft
        _sync(draft)
        if earlier:
            _copy_permissions(earlier, draft)
        refuse_if_in_use(path)
        draft.replace(target)


def write_folder(folder: AnyPath, files: Mapping[str, bytes]) -> Path:
    """Write all of the files or none, and never over a file with other content."""
    missing = files_to_add(folder, files)
    with staged_folder(folder) as draft:
        for name, data in missing.items():
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            (draft / name).write_bytes(data)
    return Path(folder)


def files_to_add(folder: AnyPath, files: Mapping[str, bytes]) -> dict[str, bytes]:
    """The files that `folder` lacks. Raises if it has a different file of the same name."""
    target = Path(folder)
    with refusing(f"{folder} cannot be written"):
        present = {name for name in files if os.path.lexists(target / name)}
        for name in sorted(present):
            if (target / name).read_bytes() != files[name]:
                raise TokcoreError(
                    f"{target} already contains a different {name}; choose a new folder."
                )
    return {name: data for name, data in files.items() if name not in present}


@contextmanager
def staged_folder(folder: AnyPath) -> Iterator[Path]:
    """An empty folder whose files move into `folder` if the block succeeds. None is replaced."""
    check_writable(folder, folder=True)
    target = Path(folder).resolve()
    with _draft_in(target if target.is_dir() else target.parent, folder) as draft:
        draft.mkdir()
        yield draft
        names = sorted(path.relative_to(draft) for path in draft.rglob("*") if path.is_file())
        for name in names:
            _sync(draft / name)
        note_saved(target / name for name in names)
        if not target.is_dir():
            draft.rename(target)
            return
        if taken := [name for name in names if os.path.lexists(target / name)]:
            raise TokcoreError(
                f"{folder} already contains a different {taken[0]}; choose a new folder."
            )
        with _removed_on_failure({target / name for name in names}):
            for name in names:
                (target / name).parent.mkdir(parents=True, exist_ok=True)
                (draft / name).rename(target / name)


@contextmanager
def _draft_in(folder: Path, output: AnyPath) -> Iterator[Path]:
    """A free name on the output's file system, hidden so that no corpus includes it."""
    draft = folder / f".tokcore-{secrets.token_hex(6)}.part"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with _removed_on_failure({draft}):
            yield draft
            _remove(draft)
    except OSError:
        with refusing(f"{output} cannot be written"):
            raise


@contextmanager
def _removed_on_failure(paths: set[Path]) -> Iterator[None]:
    # Only the main thread may set handlers, and a program's own handlers (or nohup's) stay.
    in_main = threading.current_thread() is threading.main_thread()
    fatal = [each for each in STOP_SIGNALS if in_main and signal.getsignal(each) == signal.SIG_DFL]
    _unfinished.update(paths)
    try:
        for number in fatal:
            signal.signal(number, _clean_up_and_stop)
        yield
    except BaseException:
        for path in paths:
            _remove(path)
        raise
    finally:
        _unfinished.difference_update(paths)
        for number in fatal:
            signal.signal(number, signal.SIG_DFL)


def _clean_up_and_stop(number: int, frame: object) -> None:
    for path in list(_unfinished):
        _remove(path)
    signal.signal(number, signal.SIG_DFL)
    signal.raise_signal(number)


def _forget_parents_drafts() -> None:
    """A forked worker inherits the handler, and must not remove its parent's drafts."""
    _unfinished.clear()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_forget_parents_drafts)


def _remove(path: Path) -> None:
    with suppress(OSError):
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink()


def _sync(path: Path) -> None:
    """Some file systems report a full disk only here, and a crash must not leave an empty file."""
    with path.open("ab") as file:
        os.fsync(file.fileno())


def _copy_permissions(earlier: os.stat_result, draft: Path) -> None:
    if hasattr(os, "chown"):
        # Separately, since any member may set the group but only root the owner.
        for owner, group in (-1, earlier.st_gid), (earlier.st_uid, -1):
            with suppress(OSError):
                os.chown(draft, owner, group)
    draft.chmod(stat.S_IMODE(earlier.st_mode))
