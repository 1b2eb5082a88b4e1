"""Public tokenizers, loaded in the background and once for all visitors."""

from __future__ import annotations

import time
from collections import OrderedDict
from collections.abc import Iterable
from concurrent.futures import Future
from contextlib import suppress
from functools import lru_cache
from threading import Lock, Thread

from tokcore.catalog import load_public, offered_names
from tokcore.catalog.families import family_named, family_of_model
from tokcore.catalog.names import operators_tokenizers, supplied_files
from tokcore.errors import TokcoreError, refusing
from tokcore.tokenizer import Tokenizer

MAX_KEPT = 16
MAX_LOADING = 16
RETRY_SECONDS = 300


class Loading(Future[Tokenizer]):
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
                tokenizer.encode("")
            self.set_result(tokenizer)
        except TokcoreError as error:
            self.set_exception(error)


def offered() -> list[str]:
    """The names that every visitor can choose."""
    return _offered(_second())


def _second() -> int:
    """The disk is looked at once a second, and not several times for each keystroke."""
    return int(time.monotonic())


@lru_cache(maxsize=1)
def _offered(second: int) -> list[str]:
    return offered_names()


@lru_cache(maxsize=4 * MAX_KEPT)
def _stamp(ref: str, second: int) -> list[tuple[int, int]]:
    """Changes when the operator adds or replaces the files of this name."""
    family = family_named(ref) or family_of_model(ref)
    path = operators_tokenizers().get(ref.replace("/", "--"))
    if path := path or (family and supplied_files(family)):
        with suppress(OSError):
            stats = [file.stat() for file in (path, *path.glob("*"))]
            return sorted((stat.st_mtime_ns, stat.st_size) for stat in stats)
    return []


_loads: OrderedDict[str, Loading] = OrderedDict()
_lock = Lock()


def public_loading(ref: str) -> Loading:
    """The load of a built-in name or Hub id, started if need be. Failures are remembered too."""
    with _lock:
        known = _loads.get(ref)
        if known is None or known.is_stale:
            if sum(not load.done() for load in _loads.values()) >= MAX_LOADING:
                raise TokcoreError(f"Too many tokenizers are loading; try {ref} again shortly.")
            known = _loads[ref] = Loading(ref)
        _loads.move_to_end(ref)
        # Counted apart, so that typing mistakes push no tokenizer out.
        for failed in (False, True):
            finished = [
                key for key, load in _loads.items() if load.done() and load.failed == failed
            ]
            for key in finished[:-MAX_KEPT]:
                del _loads[key]
        return known


def forget(refs: Iterable[str]) -> None:
    """Have these loaded anew when they are next asked for."""
    with _lock:
        for ref in refs:
            if ref in _loads and _loads[ref].done():
                del _loads[ref]
