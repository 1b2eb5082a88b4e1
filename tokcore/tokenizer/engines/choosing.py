"""Which engine serves a pipeline."""

from collections.abc import Callable

from tokcore.tokenizer.engine import Engine
from tokcore.tokenizer.engines.isolated import IsolatedEngine, needs_isolation
from tokcore.tokenizer.pipeline import Json, Pipeline
from tokcore.tokenizer.vocabulary import Vocabulary


def guarded(pipeline: Pipeline, build: Callable[[], Engine]) -> Engine:
    return IsolatedEngine(build) if needs_isolation(pipeline) else build()


def engine_for_spec(spec: Json, vocabulary: Vocabulary) -> Engine:
    from tokcore.tokenizer.engines import bpe_shortcut, wordpiece_shortcut, words_shortcut
    from tokcore.tokenizer.engines.accelerated import AcceleratedEngine
    from tokcore.tokenizer.engines.spec import SpecEngine

    for shortcut in (bpe_shortcut, wordpiece_shortcut, words_shortcut):
        if shortcut.suits(Pipeline.of_spec(spec)):
            return AcceleratedEngine(spec, vocabulary, shortcut.prepare)
    return SpecEngine(spec, vocabulary)
