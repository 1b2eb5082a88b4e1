"""Hub files that were downloaded: one zip for each commit, within a bound.

Not huggingface_hub's cache, which has no bound and may hold what the operator's token fetched.
"""

import contextlib
import hashlib
import os
import tempfile
import time
import zipfile
from dataclasses import dataclass
from pathlib import Path

from tokcore.errors import refusing
from tokcore.util.home import cache_folder

MAX_BYTES = 2 * 2**30
_FRESH_SECONDS = 600
"""How long a branch is taken to be where it was last seen."""


@dataclass(frozen=True)
class Kept:
    path: Path
    commit: str
    fresh: bool

    def files(self) -> dict[str, bytes]:
        with contextlib.suppress(OSError):
            self.path.touch()
        with refusing(f"Delete {self.path}, which is damaged"), zipfile.ZipFile(self.path) as kept:
            return {name: kept.read(name) for name in kept.namelist()}


def find(name: str, revision: str | None, *, private: bool) -> Kept | None:
    """With `private`, also among what a token fetched."""
    for needed_token in {False, private}:
        with contextlib.suppress(OSError):
            pointer = _path(name, revision, needed_token, ".ref")
            commit = pointer.read_text() if pointer.exists() else revision
            path = _path(name, commit, needed_token, ".zip")
            if commit and path.exists():
                fresh = pointer.exists() and time.time() - pointer.stat().st_mtime < _FRESH_SECONDS
                return Kept(path, commit, fresh)
    return None


def keep(
    name: str, revision: str | None, commit: str, files: dict[str, bytes], *, private: bool
) -> None:
    """A cache that cannot be written costs only the next download."""
    path = _path(name, commit, private, ".zip")
    with contextlib.suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent) as folder:
            if not path.exists():
                with zipfile.ZipFile(Path(folder, "files"), "w") as archive:
                    for file_name, data in files.items():
                        archive.writestr(file_name, data)
                Path(folder, "files").replace(path)
            Path(folder, "pointer").write_text(commit)
            Path(folder, "pointer").replace(_path(name, revision, private, ".ref"))
        _prune(path.parent)


def _path(name: str, revision: str | None, private: bool, suffix: str) -> Path:
    key = hashlib.sha256(repr((name, revision or "main", private)).encode()).hexdigest()[:32]
    return cache_folder() / "hub" / f"{key}{suffix}"


def _prune(folder: Path) -> None:
    """Drop the least recently used. Each file counts as at least a block."""
    files = [(entry.stat(), entry.path) for entry in os.scandir(folder) if entry.is_file()]
    total = 0
    for status, path in sorted(files, key=lambda file: -file[0].st_mtime):
        total += max(status.st_size, 4096)
        if total > MAX_BYTES:
            Path(path).unlink()
