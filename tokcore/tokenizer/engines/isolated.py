"""Engines whose files could hang or exhaust this process, run in another."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from tokcore.tokenizer.engine import Batch, Engine, Spans
from tokcore.tokenizer.llama_cpp_steps import SAFE_PATTERNS
from tokcore.tokenizer.lowercasing import ACCENTS
from tokcore.tokenizer.patterns import THREES_FROM_THE_RIGHT, is_published, with_usual_splits
from tokcore.tokenizer.pipeline import Json, Pipeline, steps
from tokcore.util.worker import Worker
from tokcore.util.worker_pool import WorkerPool

_SECONDS_TO_BUILD = 30.0
_SECONDS = 5.0
_CHARACTERS_A_SECOND = 100_000
_LINEAR_PATTERNS = {" {2,}", r"\s+", r"\p{N}", r"\p{N}{1,3}", r"\d", r"\n", ACCENTS}
_MAX_STEPS = 8
_MAX_WORD_CHARACTERS = 512

_engine: Engine
"""In the worker: the engine that it serves."""


def needs_isolation(pipeline: Pipeline) -> bool:
    """Whether time or memory might grow faster than the text."""
    all_steps = with_usual_splits(pipeline).input_steps + steps(pipeline.decoder)
    return (
        len(pipeline.input_steps) > _MAX_STEPS
        or len(steps(pipeline.decoder)) > _MAX_STEPS
        or sum(step.get("type") == "Precompiled" for step in all_steps) > 1
        or pipeline.model.get("max_input_chars_per_word", 0) > _MAX_WORD_CHARACTERS
        or not all(map(_is_linear, all_steps))
    )


def _is_linear(step: Json) -> bool:
    pattern = step.get("pattern", {})
    if (regex := pattern.get("Regex")) is not None and not _is_linear_pattern(regex):
        return False
    inserted = step.get("content", "") if step.get("type") == "Replace" else step.get("prepend", "")
    return len(inserted) <= 1 and pattern.get("String") != ""


def _is_linear_pattern(regex: str) -> bool:
    is_known = regex in _LINEAR_PATTERNS or regex in SAFE_PATTERNS or is_published(regex)
    return is_known and THREES_FROM_THE_RIGHT not in regex


class IsolatedEngine(Engine):
    def __init__(self, build: Callable[[], Engine]) -> None:
        # A pool, since visitors share a public tokenizer and must not wait for each other.
        self._workers = WorkerPool(partial(_build_in, build))
        self.lossless = self._workers.call("The tokenizer", _is_lossless, seconds=_SECONDS)

    def _ask(self, size: int, method: str, *arguments: object) -> Any:
        seconds = _SECONDS + size / _CHARACTERS_A_SECOND
        return self._workers.call("The tokenizer", _answer, method, arguments, seconds=seconds)

    def encode_batch(self, texts: Sequence[str], special: bool) -> Batch:
        batch: Batch = self._ask(sum(map(len, texts)), "encode_batch", texts, special)
        return batch

    def spans(self, text: str, special: bool) -> Spans:
        return Spans(*self._ask(len(text), "spans", text, special))

    def spans_batch(self, texts: Sequence[str]) -> list[Spans]:
        return list(self._ask(sum(map(len, texts)), "spans_batch", texts))

    def decode(self, ids: list[int]) -> str:
        return str(self._ask(len(ids), "decode", ids))

    def normalise(self, characters: str) -> list[str]:
        return list(self._ask(len(characters), "normalise", characters))


def _build_in(build: Callable[[], Engine], worker: Worker) -> None:
    worker.call("Reading the tokenizer", _install, build, seconds=_SECONDS_TO_BUILD)


def _install(build: Callable[[], Engine]) -> None:
    global _engine
    _engine = build()


def _is_lossless() -> bool:
    return _engine.lossless


def _answer(method: str, arguments: tuple[object, ...]) -> object:
    return getattr(_engine, method)(*arguments)
