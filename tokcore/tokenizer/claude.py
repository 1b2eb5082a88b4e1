"""Claude's token counts, as `ctok` reconstructs them. Anthropic publishes no tokenizer."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from importlib.util import find_spec
from typing import TYPE_CHECKING, ClassVar

import numpy as np

from tokcore.errors import TokcoreError, refusing
from tokcore.tokenizer.counter import CountedText, Markers, TokenCounter, checked_texts
from tokcore.tokenizer.engine import Offsets
from tokcore.tokenizer.loss import Loss
from tokcore.util.cancellation import CancellableThreads
from tokcore.util.worker_pool import WorkerPool

if TYPE_CHECKING:
    from tokcore.report import Progress

PART_CHARACTERS = 50_000
"""ctok is pure Python, so more than this goes to other processes, in parts of about this size."""

_CUT = re.compile(
    r"(?<=[^\W\d_][ \n])(?=[^\W\d_])|(?<=[^\W\d_][。，,.])(?=\n?[^\W\d_])|(?<=\n)(?=\S)"
)
_CONTEXT = 200

_workers = WorkerPool(lambda worker: None)


@dataclass(frozen=True)
class _Count(CountedText):
    text: str = field(repr=False)
    tokens: int
    loss: Loss
    normalisation: tuple[str, ...]
    round_trips: bool

    def __len__(self) -> int:
        return self.tokens


@dataclass(frozen=True, eq=False, repr=False)
class ClaudeCounter(TokenCounter):
    version: str
    """As ctok names the generations: "3.0", "4.7" or "4.8"."""

    caveat: ClassVar[str] = "unofficial reconstruction"

    def __post_init__(self) -> None:
        if not is_available():
            raise TokcoreError("Counting Claude's tokens needs Python 3.12 or later.")

    def __repr__(self) -> str:
        return f"<Counter {self.name}: {self.caveat}>"

    @property
    def framing_length(self) -> int:
        return _frame_length(self.version)

    def count_batch(
        self, texts: Iterable[str], markers: Markers = "text", progress: Progress | None = None
    ) -> Offsets:
        listed = checked_texts(texts)
        with refusing(f"{self.name} cannot count this text"):
            if sum(map(len, listed)) <= PART_CHARACTERS:
                return np.array(_count_each(listed, self.version), np.int64)
            terms = [(row, *term) for row, text in enumerate(listed) for term in _terms(text)]
            rows, signs, parts = zip(*terms, strict=True)
            counts = np.multiply(signs, self._count_in_workers(parts, progress))
            return np.bincount(rows, counts, len(listed)).astype(np.int64)

    def count_with_loss(self, texts: Iterable[str], markers: Markers = "text") -> tuple[int, Loss]:
        # Every character has a byte fallback.
        return int(self.count_batch(texts).sum()), Loss()

    def examine(
        self, text: str, markers: Markers = "text", progress: Progress | None = None
    ) -> CountedText:
        import ctok

        (text,) = checked_texts([text])
        tokens = int(self.count_batch([text], progress=progress)[0])
        unchanged = ctok.normalize(text, self.version) == text
        return _Count(text, tokens, Loss(), () if unchanged else ("other",), unchanged)

    def _count_in_workers(self, texts: Iterable[str], progress: Progress | None) -> list[int]:
        def count(job: list[str]) -> list[int]:
            return _workers.call("Counting", _count_each, job, self.version, seconds=None)

        jobs, counts = list(_jobs(texts)), list[int]()
        pool = CancellableThreads(min(os.cpu_count() or 1, 8))
        try:
            for done, each in enumerate(pool.map(count, jobs), 1):
                counts += each
                if progress:
                    progress(done / len(jobs), "")
        finally:
            pool.shutdown(cancel_futures=True)
        return counts


@cache
def is_available() -> bool:
    return find_spec("ctok") is not None


def _count_each(texts: list[str], version: str) -> list[int]:
    import ctok

    frame = _frame_length(version)
    return [ctok.token_count(text, version) - frame if text else 0 for text in texts]


@cache
def _frame_length(version: str) -> int:
    """ctok counts a text as one user message, and lists the message's frame as padding."""
    import ctok

    return int(ctok.tokenize("a", version).count("⟨pad⟩"))


def _terms(text: str) -> Iterator[tuple[int, str]]:
    """Parts of the text, each with a sign, whose signed counts sum to the text's count.

    The start and end of a text are counted differently from its middle. So each part runs on into
    the next, and that overlap's own count is subtracted, which cancels both edges.
    """
    start = 0
    while cut := _CUT.search(text, start + PART_CHARACTERS, len(text) - _CONTEXT):
        yield 1, text[start : cut.start() + _CONTEXT]
        start = cut.start()
        yield -1, text[start : start + _CONTEXT]
    yield 1, text[start:]


def _jobs(texts: Iterable[str]) -> Iterator[list[str]]:
    job, size = list[str](), 0
    for text in texts:
        job.append(text)
        if (size := size + len(text) + 1) >= PART_CHARACTERS:
            yield job
            job, size = [], 0
    if job:
        yield job
