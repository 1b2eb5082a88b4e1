"""From a step to its effect."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from tokcore.edit import adding, deleting, extending, steps, trimming
from tokcore.edit.draft import Draft
from tokcore.edit.reports import Change
from tokcore.edit.version import Version
from tokcore.errors import TokcoreError

_EFFECTS: dict[type, Callable[[Version, Any], tuple[Draft, Change]]] = {
    steps.DeleteTokens: deleting.delete_tokens,
    steps.DeleteContaining: deleting.delete_containing,
    steps.DeleteScripts: deleting.delete_scripts,
    steps.DeletePattern: deleting.delete_pattern,
    steps.DeleteOverlap: deleting.delete_overlap,
    steps.DeleteMerges: deleting.delete_merges,
    steps.DeleteRarest: trimming.delete_rarest,
    steps.Trim: trimming.trim,
    steps.AddTokens: adding.add_tokens,
    steps.AddMerges: adding.add_merges,
    steps.Extend: extending.extend,
}


def apply_step(version: Version, step: steps.Step) -> tuple[Version, Change]:
    try:
        draft, change = _EFFECTS[type(step)](version, step)
    except UnicodeEncodeError:
        raise TokcoreError("A token holds half a surrogate pair, which is not text.") from None
    spelt = change.model_copy(update={"byte_level": draft.pipeline.byte_level})
    return version.changed_to(draft), spelt
