"""Splits, made side by side and kept for the visitor's next run."""

from __future__ import annotations

import os
from collections.abc import Hashable, Sequence
from concurrent.futures import Future, wait

from streamlit.runtime.scriptrunner import StopException

from tokcore.errors import TokcoreError
from tokcore.tokenizer import Markers, Split, Tokenizer
from tokcore.ui.shell.caching import Recent, fingerprint
from tokcore.ui.shell.state import per_visitor
from tokcore.ui.widgets.messages import progress
from tokcore.util.cancellation import CancellableThreads

# Below this, threads cost more than they save.
_LONG_TEXT = 20_000
_KEPT_SHORT, _KEPT_LONG = 32, 8
# More threads than cores would only hold more memory at once.
_THREADS = min(4, os.cpu_count() or 1)
_TICK_SECONDS = 0.2


class _LongSplits:
    """Those of one long text. They outlive a run that is interrupted, so no work is repeated."""

    def __init__(self) -> None:
        self._pool = CancellableThreads(_THREADS)
        self._key: Hashable = None
        self._futures: dict[str, Future[Split]] = {}

    def start(
        self, tokenizers: Sequence[Tokenizer], text: str, markers: Markers
    ) -> list[Future[Split]]:
        key = fingerprint(text), markers
        if key != self._key:
            for waiting in list(self._futures.values()):
                waiting.cancel()
            self._key, self._futures = key, {}
        self._futures = {d: f for d, f in self._futures.items() if not _was_cancelled(f)}
        futures = {
            each.digest: self._futures.get(each.digest)
            or self._pool.submit(_examined_split, each, text, markers)
            for each in tokenizers
        }
        self._futures = dict(list((self._futures | futures).items())[-_KEPT_LONG:]) | futures
        return [futures[each.digest] for each in tokenizers]


def _was_cancelled(future: Future[Split]) -> bool:
    """As happens while a tab reloads."""
    return future.done() and (future.cancelled() or isinstance(future.exception(), StopException))


def split_all(
    tokenizers: Sequence[Tokenizer], text: str, markers: Markers = "text"
) -> list[Future[Split]]:
    """Finished futures, so that one tokenizer's refusal leaves the others' results."""
    if len(text) <= _LONG_TEXT:
        return [_short_split(tokenizer, text, markers) for tokenizer in tokenizers]
    futures = per_visitor("long-splits", _LongSplits).start(tokenizers, text, markers)
    with progress("Splitting") as report:
        while pending := wait(futures, _TICK_SECONDS).not_done:
            report(1 - len(pending) / len(futures), "")
    return futures


def split_text(tokenizer: Tokenizer, text: str, markers: Markers = "text") -> Split:
    return split_all([tokenizer], text, markers)[0].result()


def _short_split(tokenizer: Tokenizer, text: str, markers: Markers) -> Future[Split]:
    recent = per_visitor("short-splits", lambda: Recent[Split](_KEPT_SHORT))
    future: Future[Split] = Future()
    try:
        key = tokenizer.digest, text, markers
        future.set_result(recent.get(key, lambda: tokenizer.split(text, markers)))
    except TokcoreError as error:
        future.set_exception(error)
    return future


def _examined_split(tokenizer: Tokenizer, text: str, markers: Markers) -> Split:
    split = tokenizer.split(text, markers)
    # Every view shows these, so they are worked out here, beside the other splits.
    _ = split.loss, split.normalisation
    return split
