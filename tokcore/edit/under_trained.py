"""Deleting under-trained tokens without changing how ordinary text is split."""

from __future__ import annotations

from itertools import compress

import numpy as np

from tokcore.edit.affected_words import may_be_common
from tokcore.edit.deletion import remove
from tokcore.edit.draft import Draft
from tokcore.edit.rarity import needed_characters, removal_order
from tokcore.edit.reports import Change
from tokcore.edit.steps import DeleteUnderTrained
from tokcore.edit.version import Version
from tokcore.errors import TokcoreError
from tokcore.util.masks import Mask
from tokcore.util.wording import counted
from tokcore.weights.under_trained import Candidates


def step_for(version: Version, candidates: Candidates, limit: int | None) -> DeleteUnderTrained:
    """The step holds its choice, so that it replays without the weights or the word lists."""
    if limit is not None and limit < 1:
        raise TokcoreError(f"The number of candidates is 1 or more, not {limit}.")
    draft = version.draft
    chosen = version.mask_of(each.token for each in candidates.tokens[:limit])
    characters = chosen & needed_characters(version, None, "all")
    # ` behavi` is untrained because ` behavior` always absorbs it, and must stay for that word.
    longer = np.flatnonzero(_merged_from(version, chosen) & ~chosen).tolist()
    texts = [version.converter.text(draft.spellings[row]) or "" for row in longer]
    rare = draft.mask(list(compress(longer, (not may_be_common(text) for text in texts))))
    kept = ~(chosen | rare) | version.never_rare | characters
    gone = chosen & draft.mask(removal_order(version, None, kept, len(draft)))
    return DeleteUnderTrained(
        weights=candidates.indicator.weights,
        tokens=tuple(draft.select(gone)),
        kept_pieces=int((chosen & ~kept & ~gone).sum()),
        kept_characters=int(characters.sum()),
    )


def _merged_from(version: Version, tokens: Mask) -> Mask:
    """Mask of these tokens and of all that are merged from them."""
    reached, parts = tokens.copy(), version.parts
    while (fresh := reached[parts].any(axis=1) & (parts[:, 0] >= 0) & ~reached).any():
        reached |= fresh
    return reached


def delete_under_trained(version: Version, step: DeleteUnderTrained) -> tuple[Draft, Change]:
    action = f"Delete the under-trained candidates of {step.weights}"
    result, change = remove(version, action, version.mask_of(step.tokens))
    kept = [
        f"This step keeps {counted(count, 'candidate')}, because {reason}."
        for count, reason in (
            (step.kept_pieces, "common words would otherwise be split"),
            (step.kept_characters, "some characters would otherwise become unknown"),
        )
        if count
    ]
    return result, change.model_copy(update={"warnings": (*change.warnings, *kept)})
