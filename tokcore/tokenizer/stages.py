"""What the normalizer and pre-tokenizer make of a text, one step at a time."""

from collections.abc import Sequence
from contextlib import closing
from typing import Any, NamedTuple

import orjson

from tokcore.errors import refusing
from tokcore.tokenizer.chinese_splitting import SEGMENTER_STEP
from tokcore.tokenizer.engines.isolated import needs_isolation
from tokcore.tokenizer.pipeline import Json, Pipeline, steps
from tokcore.util.worker import Worker

_SECONDS = 5.0
_TEXTS_A_SECOND = 5_000


class Prepared(NamedTuple):
    """A text on its way to the model. Each list opens with what went into the stage."""

    normalised: list[str]
    """After each step of the normalizer."""
    cuts: list[list[str]]
    """After each step of the pre-tokenizer."""

    @property
    def words(self) -> list[str]:
        """What the model is given, spelt as its vocabulary is."""
        return self.cuts[-1]


def cutting_steps(pipeline: Pipeline) -> list[Json]:
    """The pre-tokenizer's steps, less a word segmenter, which only the engine can run."""
    return [step for step in steps(pipeline.pre_tokenizer) if step.get("type") != SEGMENTER_STEP]


def prepare(pipeline: Pipeline, texts: Sequence[str]) -> list[Prepared]:
    """Needs no vocabulary, so it is quick however large that is."""
    arguments = steps(pipeline.normalizer), cutting_steps(pipeline), texts
    if not needs_isolation(pipeline):
        with refusing("The normalizer or pre-tokenizer does not work"):
            return _prepare(*arguments)
    with closing(Worker()) as worker:
        seconds = _SECONDS + len(texts) / _TEXTS_A_SECOND
        return worker.call("The tokenizer", _prepare, *arguments, seconds=seconds)


def _prepare(normalizing: list[Json], cutting: list[Json], texts: Sequence[str]) -> list[Prepared]:
    normalizers = [_stage("normalizer", step) for step in normalizing]
    # A step may depend on where a word stood in the text, so each is run after those before it.
    cutters = [
        _stage("pre_tokenizer", {"type": "Sequence", "pretokenizers": cutting[: done + 1]})
        for done in range(len(cutting))
    ]
    results = []
    for text in texts:
        normalised = [text]
        for normalizer in normalizers:
            normalised.append(normalizer.normalize_str(normalised[-1]))
        cuts = [[word for word, _ in each.pre_tokenize_str(normalised[-1])] for each in cutters]
        results.append(Prepared(normalised, [list(filter(None, normalised[-1:])), *cuts]))
    return results


def _stage(name: str, described: Json) -> Any:
    import tokenizers

    spec = {name: described, "model": {"type": "WordLevel", "vocab": {}, "unk_token": ""}}
    return getattr(tokenizers.Tokenizer.from_buffer(orjson.dumps(spec)), name)
