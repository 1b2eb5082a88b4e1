"""Deleting under-trained tokens without harming any other."""

from __future__ import annotations

from tokcore.edit.deletion import drop
from tokcore.edit.draft import Draft
from tokcore.edit.rarity import needed_characters, removal_order
from tokcore.edit.reports import Change
from tokcore.edit.steps import DeleteUnderTrained, checked
from tokcore.edit.version import Version
from tokcore.errors import TokcoreError
from tokcore.util.wording import counted
from tokcore.weights.under_trained import Candidates


def step_for(candidates: Candidates, limit: int | None) -> DeleteUnderTrained:
    if limit is not None and limit < 1:
        raise TokcoreError(f"The number of candidates is 1 or more, not {limit}.")
    with checked():
        tokens = tuple(each.token for each in candidates.tokens[:limit])
        return DeleteUnderTrained(weights=candidates.indicator.weights, tokens=tokens)


def delete_under_trained(version: Version, step: DeleteUnderTrained) -> tuple[Draft, Change]:
    draft, chosen = version.draft, version.mask_of(step.tokens)
    characters = chosen & needed_characters(version, None, "all")
    # A piece such as `ortunately` is untrained because longer tokens always absorb it.
    kept = ~chosen | version.never_rare | characters
    gone = draft.mask(removal_order(version, None, kept, len(draft)))
    action = f"Delete the under-trained candidates of {step.weights}"
    result, change = drop(version, action, gone)
    notes = [
        f"Kept {counted(int(mask.sum()), 'candidate')} {reason}."
        for mask, reason in (
            (~kept & ~gone, "that other tokens are merged from"),
            (characters, "whose characters would otherwise become unknown"),
        )
        if mask.any()
    ]
    return result, change.model_copy(update={"notes": tuple(notes)})
