"""Whether text is cut the way that a vocabulary was built: by characters or by words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from tokcore.catalog import load
from tokcore.errors import TokcoreError
from tokcore.formats.build_record import BuildRecord
from tokcore.tokenizer import Tokenizer
from tokcore.tokenizer.style import (
    HAN_RUN,
    Style,
    chinese_entries,
    segmenter_of,
    splitting_style,
    vocabulary_style,
)
from tokcore.train.findings import Finding, Trial
from tokcore.train.fit import Fit, measure_fit

_UNITS = {"char": "characters", "word": "words"}
# Chinese words average under two characters; the stretches between punctuation, about ten.
_LONGEST_MEAN_WORD = 3.0


@dataclass(frozen=True)
class StyleCheck:
    vocabulary: Style | None
    splitting: Style | None
    trials: Sequence[Trial]
    findings: Sequence[Finding]


def check_style(tokenizer: Tokenizer, texts: Sequence[str] | None) -> StyleCheck:
    splitting = splitting_style(tokenizer.pipeline)
    built = _built_style(tokenizer) if splitting else None
    runs = [len(run) for text in texts or () for run in HAN_RUN.findall(text)]
    differs = built is not None and built != splitting
    if texts is None:
        reason = f"{_styles(built, splitting)} Give a sample to see the harm." if differs else ""
        findings = [Finding(topic="style", status="warning", reason=reason)] if reason else []
        return StyleCheck(built, splitting, [], findings)

    fit = measure_fit(tokenizer, texts)
    trials = [Trial(splitting=_label(tokenizer), in_use=True, fit=fit)]
    trials += _other_modes(tokenizer, texts) if runs and built else []
    needs_spaces = splitting == "word" and segmenter_of(tokenizer.pipeline) is None
    if built and not runs:
        status = "warning" if differs else "passed"
        reason = f"{_styles(built, splitting)} The sample has no Chinese to show it on."
    elif built and differs:
        status = "failed"
        reason = f"{_styles(built, splitting)} {_harm(tokenizer, texts, fit)} Use {built} mode."
    elif built and needs_spaces and np.mean(runs) > _LONGEST_MEAN_WORD:
        status = "failed"
        reason = (
            "The tokenizer expects text with spaces between its words, and the sample has none. "
            f"{_unknown(fit)} Segment the text first, or choose a segmenter."
        )
    elif built:
        status, reason = "passed", f"The segmentation style matches. {_styles(built, splitting)}"
    else:
        status = "passed"
        reason = "No segmentation style can differ: " + (
            "the vocabulary has no Chinese." if splitting else "the model finds its own pieces."
        )
    findings = [Finding(topic="style", status=status, reason=reason)]  # type: ignore[arg-type]
    if status != "failed":
        findings.append(_coverage(fit, trials))
    return StyleCheck(built, splitting, trials, findings)


def _built_style(tokenizer: Tokenizer) -> Style | None:
    """What the build recorded; else what the entries show."""
    shown = vocabulary_style(tokenizer.vocabulary.spellings)
    record = BuildRecord.among(tokenizer.source.files)
    if shown and record:
        return "word" if record.mode == "word" else "char"
    return shown


def _styles(built: Style | None, splitting: Style | None) -> str:
    assert built and splitting
    return (
        f"The vocabulary was built from {_UNITS[built]}, "
        f"{'and' if built == splitting else 'but'} text is cut into {_UNITS[splitting]}."
    )


def _unknown(fit: Fit) -> str:
    return (
        f"{fit.unknown_rate:.0%} of the sample's tokens are [UNK], "
        f"and {1 - fit.coverage:.0%} of its characters are lost."
    )


def _harm(tokenizer: Tokenizer, texts: Sequence[str], fit: Fit) -> str:
    spellings = tokenizer.vocabulary.spellings
    if splitting_style(tokenizer.pipeline) == "char":
        words = chinese_entries(spellings)[1]
        return f"{words:,} of its entries are words that can never be emitted. {_unknown(fit)}"
    # BERT's own vocabulary has a `##` form of each character, which hides the fault from [UNK].
    inner = np.array([s[:2] == "##" and bool(HAN_RUN.fullmatch(s[2:])) for s in spellings])
    share = inner[tokenizer.vocabulary.rows_of(tokenizer.encode_batch(texts).ids)].mean()
    if share > fit.unknown_rate:
        return f"{share:.0%} of the sample's tokens are ## pieces that char mode never emits."
    return _unknown(fit)


def _coverage(fit: Fit, trials: Sequence[Trial]) -> Finding:
    if not fit.lossy:
        reason = f"The vocabulary covers {fit.coverage:.1%} of the sample's characters."
        return Finding(topic="sample", status="passed", reason=reason)
    reason = (
        f"The vocabulary covers only {fit.coverage:.1%} of the sample's characters; "
        f"{fit.unknown_rate:.1%} of the tokens are unknown."
    )
    if better := next((trial for trial in trials if not trial.fit.lossy), None):
        reason += f" In {better.splitting} it covers {better.fit.coverage:.1%}."
    return Finding(topic="sample", status="warning", reason=reason)


def _label(tokenizer: Tokenizer) -> str:
    pipeline = tokenizer.pipeline
    match splitting_style(pipeline):
        case "word":
            return f"word mode ({segmenter_of(pipeline) or 'spaces'})"
        case "char":
            by_digit = any(step.get("individual_digits") for step in pipeline.input_steps)
            return "char mode" if by_digit else "BERT's pipeline"
    return pipeline.model_type


def _other_modes(tokenizer: Tokenizer, texts: Sequence[str]) -> Iterator[Trial]:
    """The same vocabulary in the modes that are not in use, where it can be opened so."""
    for options in ({"mode": "char"}, {"mode": "word", "segmenter": "rjieba"}):
        try:
            other = load(tokenizer, **options)
        except TokcoreError:
            continue
        if _label(other) != _label(tokenizer):
            yield Trial(splitting=_label(other), in_use=False, fit=measure_fit(other, texts))
