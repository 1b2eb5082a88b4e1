"""A canonical form for pipeline stages, so that equivalent ones compare equal."""

from dataclasses import replace

from tokcore.tokenizer.patterns import (
    PATTERNS,
    byte_level_step,
    split_patterns,
    split_step,
    with_usual_splits,
)
from tokcore.tokenizer.pipeline import Json, Pipeline, steps
from tokcore.tokenizer.settings import StepSettings, settings_of


def effective_settings(pipeline: Pipeline) -> dict[str, list[StepSettings]]:
    """Like `settings_of`, but equal for any two pipelines that are known to act alike."""
    settings = settings_of(
        replace(
            pipeline,
            normalizer={"normalizers": list(map(_normalizer, steps(pipeline.normalizer)))},
            pre_tokenizer={"pretokenizers": _pre_tokenizer(pipeline)},
        )
    )
    return settings | {"post_processor": _post_processor(settings["post_processor"])}


def pattern_name(pipeline: Pipeline) -> str | None:
    """The name in `PATTERNS` of the one pattern that does all of the pre-tokenizing."""
    patterns = _patterns(pipeline)
    return next((name for name, known in PATTERNS.items() if patterns == (known,)), None)


def _normalizer(step: Json) -> Json:
    if step.get("type") == "BertNormalizer" and step.get("strip_accents") is None:
        return step | {"strip_accents": step.get("lowercase", True)}
    return step


def _pre_tokenizer(pipeline: Pipeline) -> list[Json]:
    if pipeline.only_marks_spaces and steps(pipeline.normalizer):
        # A split at spaces finds nothing once the normalizer has replaced them.
        return []
    if patterns := _patterns(pipeline):
        return [*map(split_step, patterns), byte_level_step(use_regex=False)]
    # The pre-tokenizer stores `trim_offsets`, and only the post-processor reads it.
    return [
        step | {"trim_offsets": True} if step.get("type") == "ByteLevel" else step
        for step in steps(pipeline.pre_tokenizer)
    ]


def _patterns(pipeline: Pipeline) -> tuple[str, ...]:
    if any(step.get("add_prefix_space") for step in steps(pipeline.pre_tokenizer)):
        return ()
    return split_patterns(with_usual_splits(pipeline))


def _post_processor(described: list[StepSettings]) -> list[StepSettings]:
    """BERT's as the template that it equals, and without a step that does nothing."""
    effective = []
    for step in described:
        if step.type == "BertProcessing":
            single = f"{step.settings['cls']} $A {step.settings['sep']}"
            pair = f"{single} $B:1 {step.settings['sep']}:1"
            effective.append(StepSettings("TemplateProcessing", {"pair": pair, "single": single}))
        elif step.type == "ByteLevel":
            effective += [step] * (step.settings.get("trim_offsets") != "false")
        elif step.settings != {"pair": "$A $B:1", "single": "$A"}:
            effective.append(step)
    return effective
