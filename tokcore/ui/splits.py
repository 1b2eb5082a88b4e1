"""Splits, made side by side and kept for the visitor's next run."""

from __future__ import annotations

from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import partial

from tokcore.tokenizer import Markers, Split, Tokenizer
from tokcore.ui.caching import Recent, fingerprint
from tokcore.ui.messages import progress
from tokcore.ui.state import per_visitor

# Below this, threads cost more than they save.
_LONG_TEXT = 20_000
_KEPT_LONG, _KEPT_SHORT = 8, 32
_TICK_SECONDS = 0.2


def split_text(tokenizer: Tokenizer, text: str, markers: Markers = "text") -> Split:
    return split_all([tokenizer], text, markers)[0].result()


def split_all(
    tokenizers: Sequence[Tokenizer], text: str, markers: Markers = "text"
) -> list[Future[Split]]:
    """Finished futures, so that one tokenizer's refusal leaves the others' results."""
    is_long = len(text) > _LONG_TEXT
    size = _KEPT_LONG if is_long else _KEPT_SHORT
    recent = per_visitor(f"splits.{is_long}", lambda: Recent[Future[Split]](size))
    key = fingerprint(text), markers
    pool = ThreadPoolExecutor(None if is_long else 1)
    futures = [
        recent.get((each.digest, key), partial(pool.submit, _split, each, text, markers))
        for each in tokenizers
    ]
    # A rerun that interrupts this one finds the same futures, and the work is not repeated.
    pool.shutdown(wait=False)
    if is_long:
        with progress("Splitting") as report:
            while pending := wait(futures, _TICK_SECONDS).not_done:
                report(1 - len(pending) / len(futures), "")
    wait(futures)
    return futures


def _split(tokenizer: Tokenizer, text: str, markers: Markers) -> Split:
    split = tokenizer.split(text, markers)
    split.loss  # noqa: B018 - every page shows it, so work it out here, beside the other splits
    return split
