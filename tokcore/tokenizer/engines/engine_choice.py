"""Which engine serves a pipeline."""

from collections.abc import Callable

from tokcore.tokenizer.engine import Engine
from tokcore.tokenizer.engines.isolated import IsolatedEngine, needs_isolation
from tokcore.tokenizer.pipeline import Json, Pipeline
from tokcore.tokenizer.vocabulary import Vocabulary


def guarded(pipeline: Pipeline, build: Callable[[], Engine]) -> Engine:
    return IsolatedEngine(build) if needs_isolation(pipeline) else build()


def engine_for_spec(spec: Json, vocabulary: Vocabulary) -> Engine:
    from tokcore.tokenizer.engines.spec import SpecEngine

    return SpecEngine(spec, vocabulary)
