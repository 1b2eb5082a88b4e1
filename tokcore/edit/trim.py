"""Deleting by rarity: k tokens, or down to a size or a coverage."""

from __future__ import annotations

from itertools import repeat

import numpy as np

from tokcore.edit.deletion import drop
from tokcore.edit.draft import Draft, Rows
from tokcore.edit.rarity import OWN_RANKS, Uses, needed_characters, removal_order
from tokcore.edit.reports import Change, quoted
from tokcore.edit.steps import Counts, DeleteRarest, Trim
from tokcore.edit.version import Version
from tokcore.errors import TokcoreError
from tokcore.util.wording import counted
from tokcore.vocabulary.presets import select_preset


def delete_rarest(version: Version, step: DeleteRarest) -> tuple[Draft, Change]:
    uses = None if step.counts is None else _uses(version, step.counts)
    excluded = version.mask_of(version.require(step.exclude))
    kept = version.never_rare | excluded | needed_characters(version, uses, step.characters)
    order = removal_order(version, uses, kept, step.k)
    if len(order) < step.k:
        raise TokcoreError(
            f"{step.k:,} tokens cannot be deleted: of {len(version.draft):,}, at most "
            f"{len(order):,} can be. The others are required, added by a step or kept on request, "
            "or are parts of such tokens."
        )
    return _drop(version, f"Delete the {counted(step.k, 'rarest token')}", order, uses)


def trim(version: Version, step: Trim) -> tuple[Draft, Change]:
    if step.size is not None and step.coverage is not None:
        raise TokcoreError("Trim to a size or to a coverage, not both.")
    uses, order = _uses(version, step.counts), trim_order(version, step)
    size = len(version.draft)
    if step.size is None:
        coverage = step.coverage or 1.0
        action = f"Trim to cover {coverage * 100:g}% of a corpus"
        still_covered = uses.sum() - np.cumsum(uses[order])
        count = int(np.count_nonzero(still_covered / uses.sum() >= coverage))
    else:
        action, count = f"Trim to {counted(step.size, 'token')} for a corpus", size - step.size
    if count < 0:
        raise TokcoreError(
            f"The vocabulary has {size:,} tokens, so a trim cannot reach {step.size:,}."
        )
    if count > len(order):
        raise TokcoreError(_too_small(version, step, size - len(order)))
    return _drop(version, action, order[:count], uses)


def trim_order(version: Version, step: Trim) -> Rows:
    """Every token that this trim could remove, in order of removal."""
    uses = _uses(version, step.counts)
    kept = version.never_rare | needed_characters(version, uses, step.characters)
    for preset in step.keep:
        kept = kept | version.aligned(select_preset(version.tokenizer, preset))
    return removal_order(version, uses, kept, len(kept))


def _too_small(version: Version, step: Trim, smallest: int) -> str:
    message = f"The smallest size is {smallest:,}: that many tokens must be kept."
    if step.characters == "all" and needed_characters(version, None, "all").any():
        return message + " To go lower, keep only the corpus's characters instead of all."
    return message


def _uses(version: Version, counts: Counts) -> Uses:
    spellings = version.draft.spellings
    if unknown := sorted(counts.keys() - version.draft.row_of.keys()):
        raise TokcoreError(
            "The corpus was counted with another vocabulary, which has "
            f"{quoted([version.converter.shown(token) for token in unknown])}. "
            "Give the corpus again."
        )
    uses = np.fromiter(map(counts.get, spellings, repeat(0)), float, len(spellings))
    if not uses.any():
        raise TokcoreError("The corpus has no text that this vocabulary's tokens cover.")
    return uses


def _drop(version: Version, action: str, rows: Rows, uses: Uses | None) -> tuple[Draft, Change]:
    draft = version.draft
    result, change = drop(version, action, draft.mask(rows))
    own = OWN_RANKS.get(draft.model_type, "id")
    structural = int(version.structural.sum())
    return result, change.model_copy(
        update={
            "ranked_by": f"the tokenizer's own {own}s" if uses is None else "use in the corpus",
            "coverage": None if uses is None else float(1 - uses[rows].sum() / uses.sum()),
            "notes": (
                f"The {counted(structural, 'required token')}, such as special tokens, are always "
                "kept.",
            ),
        }
    )
