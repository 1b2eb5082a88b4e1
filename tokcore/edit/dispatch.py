"""Applies a step by calling the function for its type."""

from __future__ import annotations

from collections.abc import Callable, Collection
from dataclasses import replace
from typing import Any

from tokcore.edit import (
    add_merges,
    add_tokens,
    deletion,
    extension,
    marks,
    overlap,
    steps,
    trim,
    under_trained,
)
from tokcore.edit.draft import Draft
from tokcore.edit.reports import Change, quoted
from tokcore.edit.spelling import SpellingConverter
from tokcore.edit.version import Version
from tokcore.errors import TokcoreError

_EFFECTS: dict[type, Callable[[Version, Any], tuple[Draft, Change]]] = {
    steps.DeleteTokens: deletion.delete_tokens,
    steps.DeleteContaining: deletion.delete_containing,
    steps.DeleteScripts: deletion.delete_scripts,
    steps.DeletePattern: deletion.delete_pattern,
    steps.DeleteOverlap: overlap.delete_overlap,
    steps.DeleteMerges: overlap.delete_merges,
    steps.DeleteRarest: trim.delete_rarest,
    steps.DeleteUnderTrained: under_trained.delete_under_trained,
    steps.Trim: trim.trim,
    steps.AddTokens: add_tokens.add_tokens,
    steps.AddMerges: add_merges.add_merges,
    steps.Extend: extension.extend,
    steps.KeepMarks: marks.keep_marks,
}


def apply_step(version: Version, step: steps.Step) -> tuple[Version, Change]:
    apply = _EFFECTS[type(step)]
    try:
        if isinstance(step, steps.TypedStep) and step.revision == 1 and not version.converter.space:
            joining = SpellingConverter(version.draft, joins_phrases=True)
            draft, change = apply(replace(version, converter=joining), step)
            change = _with_joined_phrases(change, joining.joined_phrases)
        else:
            draft, change = apply(version, step)
    except UnicodeEncodeError:
        raise TokcoreError(
            "A token contains half a surrogate pair, which is not valid text."
        ) from None
    spelt = change.model_copy(update={"byte_level": draft.pipeline.byte_level})
    return version.changed_to(draft), spelt


def _with_joined_phrases(change: Change, phrases: Collection[str]) -> Change:
    if not phrases:
        return change
    warning = (
        "This step was made by tokcore 0.1 (revision 1), which joins a phrase into one word: "
        f"{quoted(list(phrases))}. "
        "Make the step again if that was not intended."
    )
    return change.model_copy(update={"warnings": (*change.warnings, warning)})
