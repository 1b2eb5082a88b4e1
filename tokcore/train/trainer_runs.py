"""Running the libraries' trainers. None can be stopped, so a slow one gets a process of its own."""

import os
import re
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import BinaryIO, TypeVar

from tokcore.errors import refusing
from tokcore.report import Progress
from tokcore.tokenizer.pipeline import Json
from tokcore.train.trainers import train_merges, train_unigram
from tokcore.util.worker import Worker

Result = TypeVar("Result")
Merges = tuple[list[str], list[list[str]]]

_QUICK_CHARACTERS = 200_000
_MERGE_STEP = re.compile(rb'"Compute merges","current":(\d+),"total":([1-9]\d*)}')


def learn_merges(
    stages: Json,
    texts: Sequence[str],
    size: int,
    options: Mapping[str, object],
    progress: Progress | None,
    own_pattern: bool = False,
) -> Merges:
    """A pattern of the user's could hang, so it is always isolated."""
    if not (own_pattern or _is_slow(texts, progress)):
        return _here(train_merges, stages, texts, size, options)
    with tempfile.TemporaryDirectory() as folder, Path(folder, "steps").open("w+b") as steps:
        share: float | None = None

        def report() -> None:
            nonlocal share
            share = _latest_share(steps) or share
            if progress:
                progress(share or 0.0, f"merging, {share:.0%}" if share else "counting pairs")

        return _apart(report, _train_telling, steps.name, stages, texts, size, options)


def learn_unigram(
    texts: Sequence[str],
    size: int,
    options: Mapping[str, object],
    progress: Progress | None,
    done: float,
) -> bytes:
    """sentencepiece does not tell how far it is, so the time spent is reported."""
    if progress is None or not _is_slow(texts, progress):
        return _here(train_unigram, texts, size, options)
    started = time.monotonic()

    def report() -> None:
        progress(done, f"training, {time.monotonic() - started:.0f} s so far")

    return _apart(report, train_unigram, texts, size, options)


def _train_telling(
    steps: str, stages: Json, texts: Sequence[str], size: int, options: Mapping[str, object]
) -> Merges:
    """In the worker. The trainer writes its steps, which hold no text, to standard error."""
    os.dup2(os.open(steps, os.O_WRONLY), 2)
    return train_merges(stages, texts, size, {**options, "progress_format": "json"})


def _latest_share(steps: BinaryIO) -> float | None:
    found = _MERGE_STEP.findall(steps.read()[-200:])
    return int(found[-1][0]) / int(found[-1][1]) if found else None


def _is_slow(texts: Sequence[str], progress: Progress | None) -> bool:
    return progress is not None and sum(map(len, texts)) > _QUICK_CHARACTERS


def _here(trainer: Callable[..., Result], *arguments: object) -> Result:
    with refusing("Training failed"):
        return trainer(*arguments)


def _apart(
    report: Callable[[], None], trainer: Callable[..., Result], *arguments: object
) -> Result:
    report()
    with closing(Worker(memory_bytes=None)) as worker:
        return worker.call("Training", trainer, *arguments, seconds=None, while_waiting=report)
