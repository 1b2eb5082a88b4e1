"""Public tokenizers, loaded in the background and once for all visitors."""

from __future__ import annotations

import time
from collections.abc import Iterable
from concurrent.futures import Future
from contextlib import suppress
from functools import lru_cache
from threading import RLock, Thread

from cachetools import LRUCache

from tokcore.catalog import load_public, offered_names
from tokcore.catalog.families import family_named, family_of_model
from tokcore.catalog.names import operators_tokenizers, supplied_files
from tokcore.errors import TokcoreError, refusing
from tokcore.tokenizer import TokenCounter

MAX_KEPT = 24
MAX_LOADING = 16
RETRY_SECONDS = 300


class Loading(Future[TokenCounter]):
    """One load, on a thread of its own, so that a download that hangs delays nothing else."""

    def __init__(self, ref: str) -> None:
        super().__init__()
        self._ref, self._stamp = ref, _stamp(ref, _second())
        self.started = time.monotonic()
        Thread(target=self._run, daemon=True).start()

    @property
    def failed(self) -> bool:
        return self.done() and self.exception() is not None

    @property
    def is_stale(self) -> bool:
        expired = self.failed and time.monotonic() - self.started > RETRY_SECONDS
        return expired or (self.done() and self._stamp != _stamp(self._ref, _second()))

    def _run(self) -> None:
        try:
            with refusing(f"{self._ref} cannot be loaded"):
                tokenizer = load_public(self._ref)
            # Does the set-up that every text needs here, and not in a page's run.
            with suppress(TokcoreError):
                tokenizer.count("")
            self.set_result(tokenizer)
        except TokcoreError as error:
            self.set_exception(error)


def offered() -> list[str]:
    """The names that every visitor can choose."""
    return _offered(_second())


def _second() -> int:
    """A cache key that changes each second, so that the disk is not read on every keystroke."""
    return int(time.monotonic())


@lru_cache(maxsize=1)
def _offered(second: int) -> list[str]:
    return offered_names()


@lru_cache(maxsize=4 * MAX_KEPT)
def _stamp(ref: str, second: int) -> list[tuple[int, int]]:
    """Changes when the operator adds or replaces the files of this name."""
    family = family_named(ref) or family_of_model(ref)
    path = operators_tokenizers().get(ref.replace("/", "--"))
    if path := path or (supplied_files(family) if family else None):
        with suppress(OSError):
            stats = [file.stat() for file in (path, *path.glob("*"))]
            return sorted((stat.st_mtime_ns, stat.st_size) for stat in stats)
    return []


_pending: dict[str, Loading] = {}
# A separate cache, so that mistyped names evict no tokenizer.
_ready: LRUCache[str, Loading] = LRUCache(MAX_KEPT)
_failed: LRUCache[str, Loading] = LRUCache(MAX_KEPT)
_lock = RLock()


def public_loading(ref: str) -> Loading:
    """The load of a built-in name or Hub id, started if need be. Failures are remembered too."""
    with _lock:
        known = _pending.get(ref) or _ready.get(ref) or _failed.get(ref)
        if known is None or known.is_stale:
            if len(_pending) >= MAX_LOADING:
                raise TokcoreError(f"Too many tokenizers are loading; try {ref} again shortly.")
            _ready.pop(ref, None)
            _failed.pop(ref, None)
            known = _pending[ref] = Loading(ref)
            known.add_done_callback(lambda _: _finish(ref, known))
        return known


def forget_failures(refs: Iterable[str]) -> None:
    """Retry these loads the next time that they are requested."""
    with _lock:
        for ref in refs:
            _failed.pop(ref, None)
            # A load that has only just failed may not have been moved yet.
            if ref in _pending and _pending[ref].failed:
                del _pending[ref]


def _finish(ref: str, loading: Loading) -> None:
    with _lock:
        if _pending.get(ref) is loading:
            del _pending[ref]
            (_failed if loading.failed else _ready)[ref] = loading
