"""Splits of a text, computed in parallel and cached for the visitor's next run."""

from __future__ import annotations

import os
from collections.abc import Hashable, Sequence
from concurrent.futures import Future, wait
from typing import cast

from tokcore.analysis.text_worker import split_in_worker
from tokcore.errors import TokcoreError
from tokcore.tokenizer import CountedText, Markers, Split, TokenCounter, Tokenizer
from tokcore.ui.shell.caching import Recent, fingerprint
from tokcore.ui.shell.state import per_visitor
from tokcore.ui.shell.tabs import TABS
from tokcore.ui.widgets.background import was_cancelled
from tokcore.ui.widgets.messages import progress
from tokcore.util.cancellation import CancellableThreads
from tokcore.util.lazy import lazy

# Below this, threads cost more than they save.
_LONG_TEXT = 20_000
# Below this, a text holds the GIL for less time than a worker takes to start.
_WORKER_TEXT = 1_200_000
_KEPT_SHORT, _KEPT_LONG = 32, 8
# More threads than cores would only hold more memory at once.
_THREADS = min(4, os.cpu_count() or 1)
_TICK_SECONDS = 0.2


def needs_worker(text: str) -> bool:
    """A lone visitor delays nobody, and is spared the seconds that a worker takes to start."""
    return len(text) > _WORKER_TEXT and TABS.count_connected() > 1


class _WorkerSplits:
    """Several tokenizers' splits from one call, so that only one process loads them."""

    def __init__(
        self, tokenizers: list[Tokenizer], text: str, markers: Markers, fractions: dict[str, float]
    ) -> None:
        self._tokenizers, self._text, self._markers = tokenizers, text, markers
        self._fractions = fractions
        self.digests = [each.digest for each in tokenizers]

    def split(self, digest: str) -> CountedText:
        outcome = self._outcomes[self.digests.index(digest)]
        if isinstance(outcome, TokcoreError):
            raise outcome
        return outcome

    @lazy
    def _outcomes(self) -> Sequence[Split | TokcoreError]:
        try:
            return split_in_worker(self._tokenizers, self._text, self._markers, self._report)
        except TokcoreError as error:
            return [error] * len(self.digests)

    def _report(self, fraction: float, _message: str) -> None:
        self._fractions.update(dict.fromkeys(self.digests, fraction))


class _LongSplits:
    """The splits of one long text. They survive an interrupted run, so no work is repeated."""

    def __init__(self) -> None:
        self._pool = CancellableThreads(_THREADS)
        self._key: Hashable = None
        self.fractions: dict[str, float] = {}
        """How far each slow count is, by digest."""
        self._futures: dict[str, Future[CountedText]] = {}

    def start(
        self, tokenizers: Sequence[TokenCounter], text: str, markers: Markers
    ) -> list[Future[CountedText]]:
        key = fingerprint(text), markers
        if key != self._key:
            for waiting in list(self._futures.values()):
                waiting.cancel()
            self._key, self._futures, self.fractions = key, {}, {}
        self._futures = {d: f for d, f in self._futures.items() if not was_cancelled(f)}
        new = [t for t in tokenizers if isinstance(t, Tokenizer) and t.digest not in self._futures]
        in_worker = _WorkerSplits(new if needs_worker(text) else [], text, markers, self.fractions)

        def submit(each: TokenCounter) -> Future[CountedText]:
            if each.digest in in_worker.digests:
                return self._pool.submit(in_worker.split, each.digest)
            return self._pool.submit(_examined, each, text, markers, self.fractions)

        futures = {
            each.digest: self._futures.get(each.digest) or submit(each)
            # Counting alone is the slowest, and must not keep a split waiting for a thread.
            for each in sorted(tokenizers, key=lambda each: not isinstance(each, Tokenizer))
        }
        self._futures = dict(list((self._futures | futures).items())[-_KEPT_LONG:]) | futures
        return [futures[each.digest] for each in tokenizers]


def examine_all(
    tokenizers: Sequence[TokenCounter],
    text: str,
    markers: Markers = "text",
    wait_for_counts: bool = True,
) -> list[Future[CountedText]]:
    """Futures, so that one tokenizer's error leaves the others' results.

    All are finished, except those of count-only tokenizers if `wait_for_counts` is off.
    """
    if len(text) <= _LONG_TEXT:
        return [_short_split(tokenizer, text, markers) for tokenizer in tokenizers]
    long = per_visitor("long-splits", _LongSplits)
    futures = long.start(tokenizers, text, markers)
    awaited = {
        future: each.digest
        for each, future in zip(tokenizers, futures, strict=True)
        if wait_for_counts or isinstance(each, Tokenizer)
    }
    with progress("Counting") as report:
        while pending := wait(awaited, _TICK_SECONDS).not_done:
            left = sum(1 - long.fractions.get(awaited[future], 0) for future in pending)
            report(1 - left / len(awaited), "")
    return futures


def split_text(tokenizer: Tokenizer, text: str, markers: Markers = "text") -> Split:
    return cast(Split, examine_all([tokenizer], text, markers)[0].result())


def _short_split(tokenizer: TokenCounter, text: str, markers: Markers) -> Future[CountedText]:
    recent = per_visitor("short-splits", lambda: Recent[CountedText](_KEPT_SHORT))
    future: Future[CountedText] = Future()
    try:
        key = tokenizer.digest, text, markers
        future.set_result(recent.get(key, lambda: tokenizer.examine(text, markers)))
    except TokcoreError as error:
        future.set_exception(error)
    return future


def _examined(
    tokenizer: TokenCounter, text: str, markers: Markers, fractions: dict[str, float]
) -> CountedText:
    split = tokenizer.examine(
        text, markers, lambda done, _: fractions.update({tokenizer.digest: done})
    )
    # Every view shows these, so they are worked out here, beside the other splits.
    _ = split.loss, split.normalisation
    return split
