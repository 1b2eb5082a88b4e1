"""Why a short text is split as it is."""

from typing import ClassVar

from tokcore.catalog import Source, load
from tokcore.errors import TokcoreError
from tokcore.inspection.tracer import Tracer
from tokcore.report import Frozen, Report
from tokcore.tokenizer import Kind, Split, Tokenizer
from tokcore.tokenizer.pipeline import steps
from tokcore.tokenizer.stages import StageResults, cutting_steps, prepare
from tokcore.util.text import well_formed
from tokcore.vocabulary.token_text import ShownTokens, shown_tokens

MAX_CHARACTERS = 200


class ExplainedStep(Frozen):
    stage: str
    action: str
    pieces: list[str]
    """The result, spelt as the vocabulary is. A model's step shows only its own word."""
    byte_level: bool = False
    """Whether each letter of the pieces stands for a byte."""


class Explanation(Report):
    layout: ClassVar[str] = "tokcore.render.reports.explanation"
    main_table: ClassVar[str] = "steps"

    tokenizer: str
    text: str
    steps: list[ExplainedStep]
    result: ShownTokens
    """From the tokenizer itself."""
    verified: bool
    """The steps end in exactly the result. Where they do not, the model's steps are left out."""


def explain_split(tokenizer: Source, text: str, tracer: Tracer | None = None) -> Explanation:
    """A word or phrase through the normalizer, the pre-tokenizer and the model."""
    tokenizer, text = load(tokenizer), well_formed(text)
    if len(text) > MAX_CHARACTERS:
        raise TokcoreError(
            f"Give a word or phrase of at most {MAX_CHARACTERS} characters to explain."
        )
    split, vocabulary = tokenizer.split(text), tokenizer.vocabulary
    rows = vocabulary.rows_of(split.ids).tolist()
    tracer = tracer or Tracer(tokenizer)
    explained: list[ExplainedStep] = []
    traced: list[str] = []
    byte_level = tokenizer.pipeline.byte_level
    parts = _parts(tokenizer, split)
    if cutting_steps(tokenizer.pipeline) != steps(tokenizer.pipeline.pre_tokenizer):
        words = _segmented(tokenizer, split)
        explained.append(ExplainedStep(stage="segmenter", action="Find the words", pieces=words))
        parts = [(" ".join(words), False)]
    for part, is_added in parts:
        if is_added:
            explained.append(
                ExplainedStep(stage="added token", action="Matched first", pieces=[part])
            )
            traced.append(part)
            continue
        (prepared,) = prepare(tokenizer.pipeline, [part])
        explained += _before_model(tokenizer, prepared)
        for word in prepared.words:
            trace = tracer.trace(word)
            explained += [
                ExplainedStep(stage="model", action=action, pieces=pieces, byte_level=byte_level)
                for action, pieces in trace
            ]
            traced += trace[-1].pieces
    verified = traced == [vocabulary.spellings[row] for row in rows]
    return Explanation(
        tokenizer=tokenizer.name,
        text=text,
        steps=[step for step in explained if verified or step.stage != "model"],
        result=shown_tokens(tokenizer, split.ids.tolist()),
        verified=verified,
    )


def _parts(tokenizer: Tokenizer, split: Split) -> list[tuple[str, bool]]:
    """The text between its added tokens, and those tokens."""
    vocabulary, parts, done = tokenizer.vocabulary, [], 0
    for row, start, end in zip(
        vocabulary.rows_of(split.ids), split.starts, split.ends, strict=True
    ):
        if vocabulary.kinds[row] == Kind.ADDED:
            parts += [(split.text[done:start], False), (vocabulary.spellings[row], True)]
            done = end
    return [part for part in (*parts, (split.text[done:], False)) if part[0]]


def _segmented(tokenizer: Tokenizer, split: Split) -> list[str]:
    """The words that a segmenter found, read back from the tokens."""
    vocabulary, prefix = tokenizer.vocabulary, tokenizer.pipeline.continuing_prefix
    words: list[str] = []
    for row, start, end in zip(
        vocabulary.rows_of(split.ids), split.starts, split.ends, strict=True
    ):
        if not (words and vocabulary.spellings[row].startswith(prefix)):
            words.append("")
        words[-1] += split.text[start:end]
    return words


def _before_model(tokenizer: Tokenizer, prepared: StageResults) -> list[ExplainedStep]:
    pipeline = tokenizer.pipeline
    stages = (
        ("normalizer", steps(pipeline.normalizer), [[text] for text in prepared.normalised]),
        ("pre-tokenizer", cutting_steps(pipeline), prepared.cuts),
    )
    explained, byte_level = [], False
    for stage, described, results in stages:
        names = [str(step.get("type")) for step in described]
        for name, before, after in zip(names, results, results[1:], strict=False):
            byte_level = byte_level or name == "ByteLevel"
            action = name if after != before else f"{name} changes nothing"
            explained.append(
                ExplainedStep(stage=stage, action=action, pieces=after, byte_level=byte_level)
            )
    return explained
