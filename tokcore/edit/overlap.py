"""Deleting the tokens or merges that another vocabulary has, or lacks."""

from __future__ import annotations

from typing import Any

import numpy as np

from tokcore.catalog import load, load_public
from tokcore.catalog.loading import with_vocabulary
from tokcore.edit.arguments import Vocab, is_tokenizer, shared_tokens
from tokcore.edit.deletion import remove
from tokcore.edit.draft import Draft
from tokcore.edit.reports import Change
from tokcore.edit.steps import DeleteMerges, DeleteOverlap
from tokcore.edit.version import Version
from tokcore.errors import TokcoreError
from tokcore.util.masks import Mask


def overlap_fields(version: Version, vocab: Vocab) -> dict[str, Any]:
    """The fields of a `DeleteOverlap` or `DeleteMerges` step against `vocab`."""
    fields: dict[str, Any] = {"made_on": version.vocabulary_digest, "other": "the given vocabulary"}
    if is_tokenizer(vocab):
        vocab = load(vocab)
        fields["other"] = vocab.name
        if origin := vocab.source.origin:
            fields |= {"other_source": origin.name, "other_commit": origin.revision}
    return fields | {"vocab": shared_tokens(version, vocab)}


def delete_overlap(version: Version, step: DeleteOverlap) -> tuple[Draft, Change]:
    return remove(version, f"Delete tokens that {step.other} also has", _shared(version, step))


def delete_merges(version: Version, step: DeleteMerges) -> tuple[Draft, Change]:
    version.require_merges()
    inside = np.asarray(_shared(version, step)[version.draft.merges].all(axis=1))
    action = f"Delete merges outside {step.other}"
    return remove(version, action, version.draft.mask([]), inside)


def _shared(version: Version, step: DeleteOverlap | DeleteMerges) -> Mask:
    """A step stores only an intersection, which is incomplete for any other vocabulary."""
    if step.made_on in (None, version.vocabulary_digest):
        return version.mask_of(step.vocab)
    if step.other_source is None:
        raise TokcoreError(
            f"The overlap with {step.other} was computed for a different tokenizer, and the recipe "
            f"does not hold {step.other} itself. Make the step again on this tokenizer."
        )
    other = with_vocabulary(load_public(step.other_source, step.other_commit))
    return version.mask_of(shared_tokens(version, other))
