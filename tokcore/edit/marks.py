"""Keeping a script's combining marks, such as Hindi's vowel signs, in their words."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cache

import numpy as np
import regex

from tokcore.edit.draft import Draft
from tokcore.edit.reports import Change
from tokcore.edit.steps import KeepMarks
from tokcore.edit.version import Version
from tokcore.errors import TokcoreError
from tokcore.tokenizer.patterns import PATTERNS, split_step
from tokcore.tokenizer.pipeline import Json, Pipeline, steps
from tokcore.tokenizer.stages import prepare
from tokcore.util.script_names import SCRIPT_VALUES
from tokcore.util.text import code_points
from tokcore.util.unicode import CODE_POINTS, SCRIPTS, characters
from tokcore.util.wording import counted, listed
from tokcore.vocabulary.group_titles import script_title
from tokcore.vocabulary.presets import script_group

_REGEX_ITEM = re.compile(r"\\p\{L\}|\\pL|\\.|[\[\]]", re.DOTALL)


def keep_marks(version: Version, step: KeepMarks) -> tuple[Draft, Change]:
    draft, names = version.draft, listed(map(script_title, step.scripts))
    marks = "".join(sorted({mark for script in step.scripts for mark in _marks_of(script)}))
    stages: dict[str, Json] = {}
    if dropped := dropped_characters(draft.pipeline, marks):
        keeping = [new for old in steps(draft.pipeline.normalizer) for new in _keeping(old, marks)]
        stages["normalizer"] = {"type": "Sequence", "normalizers": keeping}
    if marks_that_cut(draft.with_stages(stages).pipeline, marks):
        old_steps = steps(draft.pipeline.pre_tokenizer)
        joining = [new for old in old_steps for new in _joining(old, marks)]
        stages["pre_tokenizer"] = {"type": "Sequence", "pretokenizers": joining}
    result = draft.with_stages(stages)
    if dropped_characters(result.pipeline, marks) or marks_that_cut(result.pipeline, marks):
        raise TokcoreError(
            f"The marks of {names} cannot be kept: this normalizer or pre-tokenizer drops them or "
            "cuts at them in a way that tokcore cannot rewrite."
        )
    tokens = _missing_tokens(result, dropped)
    if stages:
        note = f"Text in {names} now splits differently, so a model needs training on it."
    else:
        note = f"The normalizer and the pre-tokenizer already keep the marks of {names} in words."
    result = result.adding(dict.fromkeys(tokens, float(draft.scores.min())))
    added = (
        f"It adds {counted(len(tokens), 'token')} for the marks, which would otherwise be unknown."
    )
    return result, Change(
        action=f"Keep the marks of {names}",
        size_before=len(draft),
        size_after=len(result),
        added=tuple(tokens),
        stages_changed=tuple(stage.replace("_", "-") for stage in stages),
        notes=(note, added) if tokens else (note,),
    )


def dropped_characters(pipeline: Pipeline, candidates: str) -> str:
    """The candidates that the normalizer removes."""
    results = prepare(pipeline, [f"a{each}" for each in ("", *candidates)])
    alone, *normalised = (result.normalised[-1] for result in results)
    return "".join(c for c, text in zip(candidates, normalised, strict=True) if text == alone)


def marks_that_cut(pipeline: Pipeline, marks: str) -> str:
    """The marks at which the pre-tokenizer cuts a word."""
    results = prepare(pipeline, [f"a{each}a" for each in ("", *marks)])
    whole, *counts = (len(result.words) for result in results)
    return "".join(mark for mark, count in zip(marks, counts, strict=True) if count > whole)


@cache
def _all_marks() -> str:
    return "".join(regex.findall(r"\p{M}", characters(np.arange(CODE_POINTS))))


@cache
def scripts_with_marks() -> list[str]:
    return sorted(name.title() for name in SCRIPT_VALUES if _with_script(name))


def _with_script(value: str) -> list[str]:
    """By Script_Extensions, which also gives Arabic its vowels and kana their voicing marks."""
    if value in ("COMMON", "INHERITED"):
        return []
    return list(regex.findall(rf"\p{{scx={value}}}", _all_marks()))


def _marks_of(script: str) -> list[str]:
    group = script_group(script.removeprefix("script:"))
    marks = _with_script(SCRIPT_VALUES[SCRIPTS.index(group)]) if group in SCRIPTS else []
    if not marks:
        raise TokcoreError(f"The script {script} has no combining marks.")
    return marks


def _ranges(members: str) -> str:
    """The inside of a character class, for characters in order."""
    points = code_points(members).astype(np.int64)
    runs = np.split(points, np.flatnonzero(np.diff(points) > 1) + 1)
    return "".join(chr(run[0]) + f"-{chr(run[-1])}" * (len(run) > 1) for run in runs)


def _keeping(step: Json, marks: str) -> list[Json]:
    """Normalizer steps that do what `step` does, except remove these marks."""
    kind, pattern = step.get("type"), step.get("pattern", {}).get("Regex")
    if kind == "Replace" and pattern and not step["content"]:
        return [_removing(f"(?![{_ranges(marks)}])(?:{pattern})")]
    if kind not in ("BertNormalizer", "StripAccents"):
        return [step]
    # Ask the library, whose Unicode tables are older than those of its regular expressions.
    stripped = dropped_characters(Pipeline({"type": "BPE"}, step), _all_marks())
    if not (others := "".join(mark for mark in stripped if mark not in marks)):
        return [step]
    removing = _removing(f"[{_ranges(others)}]")
    if kind == "StripAccents":
        return [removing]
    lowercasing = [{"type": "Lowercase"}] if step.get("lowercase") else []
    cleaning = step | {"strip_accents": False, "lowercase": False}
    return [cleaning, {"type": "NFD"}, removing, *lowercasing]


def _removing(pattern: str) -> Json:
    return {"type": "Replace", "pattern": {"Regex": pattern}, "content": ""}


def _joining(step: Json, marks: str) -> list[Json]:
    """Pre-tokenizer steps that do what `step` does, but take these marks as letters."""
    if step.get("type") == "Split" and "Regex" in step["pattern"]:
        return [step | {"pattern": {"Regex": _as_letters(step["pattern"]["Regex"], marks)}}]
    if step.get("type") != "ByteLevel" or not step.get("use_regex", True):
        return [step]
    # After a Split, ByteLevel would put a space before every word, not just before the text.
    space = {"type": "Metaspace", "replacement": " ", "prepend_scheme": "always", "split": False}
    return [
        *([space] if step.get("add_prefix_space") else []),
        split_step(_as_letters(PATTERNS["gpt2"], marks)),
        step | {"use_regex": False, "add_prefix_space": False},
    ]


def _as_letters(pattern: str, marks: str) -> str:
    r"""The pattern with these marks wherever it has `\p{L}`."""
    letters, depth = rf"\p{{L}}{_ranges(marks)}", 0

    def rewritten(item: re.Match[str]) -> str:
        nonlocal depth
        depth += (item[0] == "[") - (item[0] == "]" and depth > 0)
        if item[0] not in (r"\p{L}", r"\pL"):
            return item[0]
        return letters if depth else f"[{letters}]"

    return _REGEX_ITEM.sub(rewritten, pattern)


def _missing_tokens(draft: Draft, marks: Sequence[str]) -> list[str]:
    """New tokens for the marks that now reach the model. A model with bytes needs none."""
    if draft.pipeline.byte_level or draft.falls_back_to_bytes or draft.model_type == "WordLevel":
        return []
    spellings = dict.fromkeys(
        prefix + mark + suffix
        for prefix in (draft.prefix, "")
        for suffix in ("", draft.suffix)
        for mark in marks
    )
    return [spelling for spelling in spellings if spelling not in draft.row_of]
