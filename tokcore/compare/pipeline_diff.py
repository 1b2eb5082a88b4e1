"""What differs stage by stage: settings, merges, scores, added tokens and templates."""

from collections.abc import Mapping, Sequence

import numpy as np

from tokcore.compare.merges_diff import merges_diff
from tokcore.compare.report import SettingChange, StageDiff
from tokcore.compare.sections import Presence, presence
from tokcore.compare.special_tokens import framings, kinds_diff, roles_of
from tokcore.compare.splits import split_both
from tokcore.compare.token_pairs import Matching
from tokcore.errors import TokcoreError
from tokcore.formats.gguf_conversion import UNSTORED_STAGES, is_gguf
from tokcore.tokenizer import Kind
from tokcore.tokenizer.equivalence import effective_settings
from tokcore.tokenizer.settings import StepSettings, added_token_flags
from tokcore.util.wording import counted, listed
from tokcore.vocabulary.categories import Rows
from tokcore.vocabulary.integrity import encodes_any_text
from tokcore.vocabulary.probe_texts import texts_of
from tokcore.vocabulary.quoting import legible_token

SPLITTING_STAGES = (
    "normalizer",
    "pre_tokenizer",
    "model",
    "merges",
    "scores",
    "added_tokens",
    "token_kinds",
)
_ORDER = (*SPLITTING_STAGES, "post_processor", "decoder", "truncation", "padding")
_EXAMPLES = 5
_LONGEST_IN_SUMMARY = 40
# Libraries write a score's last digits differently.
_SCORE_TOLERANCE = 1e-9


def pipeline_diff(matching: Matching) -> list[StageDiff]:
    base, other = matching.base, matching.other
    ours, theirs = _settings(matching)
    stages = [_steps_diff(stage, ours[stage], theirs[stage]) for stage in ours]
    # The flag `normalized` does nothing without a normalizer.
    normalized = bool(ours["normalizer"] and theirs["normalizer"])
    flags = (added_token_flags(side.pipeline, normalized=normalized) for side in (base, other))
    stages += [merges_diff(matching), _scores_diff(matching), _shared_diff("added_tokens", *flags)]
    return [
        *sorted([*stages, kinds_diff(matching)], key=lambda diff: _ORDER.index(diff.stage)),
        _shared_diff("token_roles", *roles_of(matching)),
        _templates_diff(base.chat_templates, other.chat_templates),
    ]


def _settings(matching: Matching) -> list[dict[str, list[StepSettings]]]:
    """Each side's settings, without those that have no effect or that one format cannot store."""
    sides = matching.base, matching.other
    both = [effective_settings(side.pipeline) for side in sides]
    if is_gguf(matching.base) or is_gguf(matching.other):
        for settings, framing in zip(both, framings(matching), strict=True):
            template = StepSettings("TemplateProcessing", {"single": str(framing)})
            settings |= {stage: [] for stage in UNSTORED_STAGES}
            settings["post_processor"] = [template] if any(framing) else []
    ours, theirs = (settings["model"][0].settings for settings in both)
    differing = {name for name in {*ours, *theirs} if ours.get(name) != theirs.get(name)}
    idle = set()
    if differing & {"unk_token", "fuse_unk"} and all(map(encodes_any_text, sides)):
        idle |= {"unk_token", "fuse_unk"}
    if differing - idle == {"ignore_merges"} and _merges_make_every_word(matching):
        idle.add("ignore_merges")
    for settings in both:
        kind, model = settings["model"][0]
        settings["model"] = [StepSettings(kind, {k: model[k] for k in model if k not in idle})]
    return both


def _merges_make_every_word(matching: Matching) -> bool:
    """Then `ignore_merges`, which takes a word whole if it is a token, changes nothing."""
    if not matching.related:
        return False
    rows = np.flatnonzero(matching.kept & (matching.base.vocabulary.kinds == Kind.NORMAL))
    try:
        return not split_both(matching, texts_of(matching.base, rows)).differs.any()
    except TokcoreError:
        return False


def _steps_diff(stage: str, base: list[StepSettings], other: list[StepSettings]) -> StageDiff:
    status = presence(base, other)
    before, after = (" + ".join(step.type for step in steps) or "none" for steps in (base, other))
    if status in ("identical", "absent"):
        return StageDiff(stage=stage, status=status, summary=before)
    if before != after:
        whole = (" + ".join(map(str, steps)) or "none" for steps in (base, other))
        changes = [SettingChange(name="steps", base=next(whole), other=next(whole))]
        return StageDiff(stage=stage, status=status, summary=f"{before} → {after}", changes=changes)
    changes = [
        SettingChange(name=f"{old.type} {name}", base=was, other=now)
        for old, new in zip(base, other, strict=True)
        for name in sorted({*old.settings, *new.settings})
        if (was := old.settings.get(name, "unset")) != (now := new.settings.get(name, "unset"))
    ]
    return StageDiff(stage=stage, status=status, summary=_listed(changes), changes=changes)


def _listed(changes: Sequence[SettingChange]) -> str:
    return listed(
        [
            f"{change.name} differs"
            if len(change.base + change.other) > _LONGEST_IN_SUMMARY
            else f"{change.name} {change.base} → {change.other}"
            for change in changes
        ],
        shown=5,
    )


def _shared_diff(stage: str, base: Mapping[str, str], other: Mapping[str, str]) -> StageDiff:
    """Only what both name is compared: the vocabulary's diff covers the rest."""
    shared = [name for name in base if name in other]
    changes = [
        SettingChange(name=name, base=base[name] or "none", other=other[name] or "none")
        for name in shared
        if base[name] != other[name]
    ]
    status: Presence = "changed" if changes else "identical" if shared else "absent"
    summary = _listed(changes) or f"{len(shared):,} shared"
    return StageDiff(stage=stage, status=status, summary=summary, changes=changes[:_EXAMPLES])


def _templates_diff(base: Mapping[str, str], other: Mapping[str, str]) -> StageDiff:
    status = presence(dict(base), dict(other))
    changes = [
        SettingChange(name=name, base=base.get(name, "none"), other=other.get(name, "none"))
        for name in sorted({*base, *other})
        if base.get(name) != other.get(name)
    ]
    return StageDiff(stage="chat_template", status=status, summary=status, changes=changes)


def score_shifts(matching: Matching) -> Rows:
    """The base's rows whose score differs in the other, the largest change first."""
    base, other = matching.base.scores, matching.other.scores
    if base is None or other is None:
        return np.empty(0, dtype=np.intp)
    rows = np.flatnonzero(matching.kept)
    shifts = np.abs(base[rows] - other[matching.other_rows[rows]])
    changed = shifts > _SCORE_TOLERANCE * np.abs(base[rows])
    return rows[changed][np.argsort(-shifts[changed], kind="stable")]


def _one_sided_scores(matching: Matching) -> StageDiff:
    sides = matching.base, matching.other
    status = presence(*(side.scores is not None for side in sides))
    scored = next((side for side in sides if side.scores is not None), None)
    if scored is None or scored.pipeline.model_type == "Unigram" or not matching.related:
        return StageDiff(stage="scores", status=status, summary=status)
    # SentencePiece's BPE orders its merges by score, where a tokenizer.json lists them.
    if not is_gguf(scored) and (reason := scored.why_spec_is_inexact):
        return StageDiff(stage="scores", status=status, summary=f"{status}, and {reason}")
    return StageDiff(stage="scores", status="absent", summary="compared as merges")


def _scores_diff(matching: Matching) -> StageDiff:
    base, other = matching.base.scores, matching.other.scores
    if base is None or other is None:
        return _one_sided_scores(matching)
    rows, spellings = score_shifts(matching), matching.base.vocabulary.spellings
    return StageDiff(
        stage="scores",
        status="changed" if len(rows) else "identical",
        summary=f"changed for {len(rows):,} of {counted(int(matching.kept.sum()), 'shared token')}",
        changes=[
            SettingChange(
                name=legible_token(matching.base, spellings[row]),
                base=f"{base[row]:.8g}",
                other=f"{other[matching.other_rows[row]]:.8g}",
            )
            for row in rows[:_EXAMPLES].tolist()
        ],
    )
