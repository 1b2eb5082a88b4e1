"""What a pipeline's normalizer and pre-tokenizer hand to its model."""

from __future__ import annotations

import json
from collections.abc import Callable
from functools import lru_cache, partial

from tokcore.edit.draft import Draft
from tokcore.errors import refusing
from tokcore.tokenizer.engines.isolated import needs_isolation
from tokcore.util.worker import Worker

WordSplitter = Callable[[str], list[str]]
"""Cuts a text into the stretches, spelt as stored, that no token can cross."""

_TASK = "The pre-tokenizer"
_SECONDS = 10


def word_splitter(draft: Draft) -> WordSplitter:
    no_cuts = {"type": "Sequence", "pretokenizers": []}
    frame = draft.frame
    stages = json.dumps(
        {
            "normalizer": frame.get("normalizer"),
            "pre_tokenizer": frame.get("pre_tokenizer") or no_cuts,
        }
    )
    if needs_isolation(draft.pipeline):
        return partial(Worker().call, _TASK, _cut, stages, seconds=_SECONDS)
    return partial(_cut, stages)


def _cut(stages: str, text: str) -> list[str]:
    with refusing(f"{_TASK} failed"):
        return _cutter(stages)(text)


@lru_cache(maxsize=4)
def _cutter(stages: str) -> WordSplitter:
    from tokcore.tokenizer.trainers import word_cutter

    return word_cutter(json.loads(stages))
