"""Splits and measures a very long text in a low-priority process, away from a server's GIL."""

from __future__ import annotations

import gc
import os
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from typing import TYPE_CHECKING, Any

from tokcore.catalog import load_counter
from tokcore.errors import TokcoreError
from tokcore.report import Progress
from tokcore.tokenizer import CountedText, Markers, Split, TokenCounter, Tokenizer
from tokcore.tokenizer.source import SourceFiles
from tokcore.util.allocator import limit_arenas
from tokcore.util.worker_pool import WorkerPool

if TYPE_CHECKING:
    from tokcore.analysis.measure import Measurements

SplitState = dict[str, Any]

# Enough to let the server go first, and not so much that a busy machine starves the worker.
_NICENESS = 10
_THREADS = min(4, os.cpu_count() or 1)

_workers = WorkerPool(
    lambda worker: worker.call("Counting", _set_up, seconds=None), memory_bytes=None
)
_in_use: list[TokenCounter] = []
"""In the worker: the last call's tokenizers, which stay loaded while they are referred to."""


def split_in_worker(
    tokenizers: Sequence[Tokenizer], text: str, markers: Markers, progress: Progress
) -> list[Split | TokcoreError]:
    """Each tokenizer's split with its loss worked out, or its error."""
    sources = [each.source for each in tokenizers]
    states = _workers.call(
        "Counting", _split_all, sources, text, markers, seconds=None, progress=progress
    )
    return [
        state if isinstance(state, TokcoreError) else _restored(tokenizer, text, state)
        for tokenizer, state in zip(tokenizers, states, strict=True)
    ]


def measure_in_worker(
    text: str,
    tokenizers: Sequence[TokenCounter],
    splits: Sequence[CountedText],
    markers: Markers,
    english: str | None,
    progress: Progress,
) -> Measurements:
    """As `measure`."""
    sources = [each.source for each in tokenizers]
    states = [split.state() if isinstance(split, Split) else split for split in splits]
    arguments = text, sources, states, markers, english
    return _workers.call("The analysis", _measure, *arguments, seconds=None, progress=progress)


def _restored(tokenizer: TokenCounter, text: str, state: SplitState) -> Split:
    assert isinstance(tokenizer, Tokenizer)
    return Split.from_state(text, state, tokenizer.contents.meter)


def _set_up() -> None:
    if sys.platform != "win32":
        os.nice(_NICENESS)
    # Vocabularies are many objects with no cycles, which every collection would walk again.
    gc.set_threshold(50_000)
    limit_arenas(_THREADS)


def _load(sources: Sequence[SourceFiles]) -> list[TokenCounter]:
    _in_use[:] = [load_counter(source) for source in sources]
    return _in_use


def _split_all(
    sources: Sequence[SourceFiles], text: str, markers: Markers, progress: Progress
) -> list[SplitState | TokcoreError]:
    def state_of(tokenizer: TokenCounter) -> SplitState | TokcoreError:
        assert isinstance(tokenizer, Tokenizer)
        try:
            split = tokenizer.split(text, markers)
            _ = split.loss, split.normalisation, split.dropped
        except TokcoreError as error:
            return error
        return split.state()

    with ThreadPoolExecutor(_THREADS) as pool:
        futures = [pool.submit(state_of, tokenizer) for tokenizer in _load(sources)]
        for done, _ in enumerate(as_completed(futures), 1):
            progress(done / len(futures), "")
    return [future.result() for future in futures]


def _measure(
    text: str,
    sources: Sequence[SourceFiles],
    states: Sequence[SplitState | CountedText],
    markers: Markers,
    english: str | None,
    progress: Progress,
) -> Measurements:
    from tokcore.analysis.measure import measure

    tokenizers = _load(sources)
    splits = [
        state if isinstance(state, CountedText) else _restored(tokenizer, text, state)
        for tokenizer, state in zip(tokenizers, states, strict=True)
    ]
    return measure(text, tokenizers, splits, markers, english, progress)
