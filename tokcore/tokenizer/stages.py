"""What the normalizer and pre-tokenizer make of a text, one step at a time."""

import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache, partial
from itertools import chain
from typing import Any, NamedTuple

import orjson

from tokcore.errors import refusing
from tokcore.tokenizer.chinese_splitting import SEGMENTER_STEP
from tokcore.tokenizer.engines.isolated import needs_isolation
from tokcore.tokenizer.patterns import PATTERNS, split_patterns
from tokcore.tokenizer.pipeline import Json, Pipeline, steps
from tokcore.tokenizer.spelling import spell_bytes
from tokcore.util.worker import Worker

WordSplitter = Callable[[str], list[str]]
"""Cuts a text into the words, spelt as stored, that no token can cross."""

_SECONDS = 10.0
_TEXTS_A_SECOND = 5_000


class StageResults(NamedTuple):
    """A text on its way to the model. Each list starts with the stage's input."""

    normalised: list[str]
    """After each step of the normalizer."""
    cuts: list[list[str]]
    """After each step of the pre-tokenizer."""

    @property
    def words(self) -> list[str]:
        """What the model is given, spelt as its vocabulary is."""
        return self.cuts[-1]


def cutting_steps(pipeline: Pipeline) -> list[Json]:
    """The pre-tokenizer's steps, except a word segmenter, which only the engine can run."""
    return [step for step in steps(pipeline.pre_tokenizer) if step.get("type") != SEGMENTER_STEP]


def prepare(pipeline: Pipeline, texts: Sequence[str]) -> list[StageResults]:
    """Every step's result. Needs no vocabulary, so it is quick however large that is."""
    results: list[StageResults] = _runner(pipeline, _prepare, len(texts))(texts)
    return results


def word_splitter(pipeline: Pipeline) -> WordSplitter:
    """Only the last step's result, for callers that ask about one text at a time."""
    return _runner(pipeline, _words, 1)


def word_counts(pipeline: Pipeline, texts: Callable[[], Iterable[str]]) -> Counter[str]:
    """The words of `word_splitter`, in order of first occurrence. May call `texts` twice."""
    import regex

    patterns = split_patterns(pipeline)
    adds_space = any(step.get("add_prefix_space") for step in steps(pipeline.pre_tokenizer))
    if len(patterns) == 1 and patterns[0] in PATTERNS.values() and not adds_space:
        # `regex` finds a published byte-level pattern's words much faster.
        normalised = texts()
        if steps(pipeline.normalizer):
            normalise = word_splitter(Pipeline({}, pipeline.normalizer))
            normalised = chain.from_iterable(map(normalise, normalised))
        plain = Counter(chain.from_iterable(map(regex.compile(patterns[0]).findall, normalised)))
        # It knows a later version of Unicode than `tokenizers` does; Python does not.
        unassigned = [each for each in set("".join(plain)) if unicodedata.category(each) == "Cn"]
        if not regex.search(r"[\p{L}\p{M}\p{N}]", "".join(unassigned)):
            return Counter({spell_bytes(word.encode()): count for word, count in plain.items()})
    return Counter(chain.from_iterable(map(word_splitter(pipeline), texts())))


def _runner(
    pipeline: Pipeline, function: Callable[[bytes, Any], Any], texts: int
) -> Callable[[Any], Any]:
    """`function` on the pipeline's steps: in a worker process, if they could hang this one."""
    described = orjson.dumps([steps(pipeline.normalizer), cutting_steps(pipeline)])
    if needs_isolation(pipeline):
        seconds = _SECONDS + texts / _TEXTS_A_SECOND
        return partial(Worker().call, "The tokenizer", function, described, seconds=seconds)

    def run(argument: object) -> Any:
        with refusing("The normalizer or pre-tokenizer does not work"):
            return function(described, argument)

    return run


def _prepare(described: bytes, texts: Sequence[str]) -> list[StageResults]:
    normalizers, cutters = _build(described)
    results = []
    for text in texts:
        normalised = _normalised(normalizers, text)
        cuts = [_cut(cutter, normalised[-1]) for cutter in cutters]
        results.append(StageResults(normalised, cuts))
    return results


def _words(described: bytes, text: str) -> list[str]:
    normalizers, cutters = _build(described)
    return _cut(cutters[-1], _normalised(normalizers, text)[-1])


def _normalised(normalizers: list[Any], text: str) -> list[str]:
    results = [text]
    for normalizer in normalizers:
        results.append(normalizer.normalize_str(results[-1]))
    return results


def _cut(cutter: Any, text: str) -> list[str]:
    return [word for word, _ in cutter.pre_tokenize_str(text)] if text else []


@lru_cache(maxsize=4)
def _build(described: bytes) -> tuple[list[Any], list[Any]]:
    """Each normalizer, and a pre-tokenizer for each prefix of the steps, the empty one first."""
    normalizing, cutting = orjson.loads(described)
    # A step may depend on a word's offset in the text, so each is run after those before it.
    prefixes = [cutting[:done] for done in range(len(cutting) + 1)]
    return (
        [_stage("normalizer", step) for step in normalizing],
        [_stage("pre_tokenizer", {"type": "Sequence", "pretokenizers": each}) for each in prefixes],
    )


def _stage(name: str, described: Json) -> Any:
    import tokenizers

    spec = {name: described, "model": {"type": "WordLevel", "vocab": {}, "unk_token": ""}}
    return getattr(tokenizers.Tokenizer.from_buffer(orjson.dumps(spec)), name)
