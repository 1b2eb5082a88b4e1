"""The folders that `huggingface_hub` caches into, and which downloads in them are complete.

They are separate from the user's own Hub cache, which has no size limit and may hold private files.
"""

import hashlib
import time
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from threading import Lock

import orjson

from tokcore.catalog.hub_address import HubAddress
from tokcore.catalog.hub_files import choose_files
from tokcore.catalog.local import read_file
from tokcore.errors import TokcoreError
from tokcore.util.home import cache_folder
from tokcore.util.output import write_file

MAX_BYTES = 2 * 2**30
FRESH_SECONDS = 600
"""How long a branch is assumed not to have moved."""
_BLOCK_BYTES = 4096

_deleting = Lock()


@dataclass(frozen=True)
class CachedRevision:
    commit: str
    paths: dict[str, str]
    """Each file's path in the repository, by its name in the tokenizer's folder."""
    files: dict[str, bytes] = field(repr=False)
    was_cached: bool = False
    is_fresh: bool = False


@dataclass(frozen=True)
class HubCache:
    private: bool
    """Whether its downloads use the user's token."""

    @property
    def folder(self) -> Path:
        return cache_folder() / "hub" / ("private" if self.private else "public")

    def snapshot_folder(self, address: HubAddress, commit: str) -> Path:
        return _repository_folder(self.folder, address) / "snapshots" / commit

    def find(self, address: HubAddress) -> CachedRevision | None:
        """Reads the cache without importing `huggingface_hub`, which is slow to import."""
        with suppress(OSError, ValueError, TokcoreError):
            record = self._record(address)
            commit, paths, sizes = orjson.loads(record.read_bytes())
            folder = self.snapshot_folder(address, commit)
            files = {name: read_file(folder / path) for name, path in paths.items()}
            if list(map(len, files.values())) == sizes:
                with suppress(OSError):
                    folder.touch()
                is_fresh = time.time() - record.stat().st_mtime < FRESH_SECONDS
                return CachedRevision(commit, paths, files, True, is_fresh)
            self.discard(address.repository, commit)
        return None

    def keep(self, address: HubAddress, snapshot: CachedRevision) -> None:
        """Record a download as complete, under its revision and its commit."""
        sizes = list(map(len, snapshot.files.values()))
        record = orjson.dumps([snapshot.commit, snapshot.paths, sizes])
        with suppress(OSError, TokcoreError):
            for revision in {address.revision, snapshot.commit}:
                write_file(self._record(replace(address, revision=revision)), record)
            if not snapshot.was_cached:
                self._drop_least_recently_used()

    def discard(self, repository: str, commit: str) -> None:
        from huggingface_hub import CacheNotFound, scan_cache_dir

        with _deleting, suppress(OSError, CacheNotFound):
            cache = scan_cache_dir(self.folder)
            # Copies of a repository share its commits.
            repos = frozenset(repo for repo in cache.repos if repo.repo_id == repository)
            if any(each.commit_hash == commit for repo in repos for each in repo.revisions):
                replace(cache, repos=repos).delete_revisions(commit).execute()

    def _record(self, address: HubAddress) -> Path:
        key = hashlib.sha256(repr((address.path, address.revision or "main")).encode())
        return _repository_folder(self.folder, address) / "complete" / key.hexdigest()[:32]

    def _drop_least_recently_used(self) -> None:
        from huggingface_hub import scan_cache_dir

        repos = scan_cache_dir(self.folder).repos
        revisions = [(repo.repo_id, each) for repo in repos for each in repo.revisions]
        revisions.sort(key=lambda pair: -pair[1].snapshot_path.stat().st_mtime_ns)
        total = 0
        for repository, each in revisions:
            total += each.size_on_disk + _BLOCK_BYTES * each.nb_files
            if total > MAX_BYTES:
                self.discard(repository, each.commit_hash)


def users_snapshot(address: HubAddress) -> Path | None:
    """What transformers or `hf download` left in the user's own Hub cache. It is never changed."""
    from huggingface_hub import constants

    repository = _repository_folder(Path(constants.HF_HUB_CACHE).expanduser(), address)
    with suppress(OSError):
        ref = repository / "refs" / (address.revision or "main")
        commit = ref.read_text().strip() if ref.is_file() else ref.name
        if (folder := repository / "snapshots" / commit).is_dir():
            return folder
    return None


def in_users_cache(address: HubAddress) -> CachedRevision | None:
    if not (folder := users_snapshot(address)):
        return None
    with suppress(OSError, TokcoreError):
        found = [
            path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()
        ]
        paths = choose_files(address, sorted(found))
        files = {name: read_file(folder / path) for name, path in paths.items()}
        return CachedRevision(folder.name, paths, files, was_cached=True)
    return None


def _repository_folder(cache: Path, address: HubAddress) -> Path:
    return cache / f"models--{address.repository.replace('/', '--')}"
