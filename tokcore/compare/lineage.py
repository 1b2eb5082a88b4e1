"""Whether one tokenizer is an edit of another, or belongs to another model."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from tokcore.catalog.families import family_of
from tokcore.tokenizer import Kind
from tokcore.tokenizer.equivalence import effective_settings
from tokcore.vocabulary.categories import traits_of

if TYPE_CHECKING:
    from tokcore.compare.token_pairs import Matching

_TRIMMED_SHARE, _TRIMMED_SHARE_OF_SUBSET = 0.25, 0.9
_SIGNS_OF_ANOTHER_MODEL = 3


def is_edit(matching: Matching) -> bool:
    if not matching.lost.any():
        return True
    if _is_another_model(matching):
        return False
    if not matching.gained.any():
        return True
    smaller = min(matching.base.vocab_size, matching.other.vocab_size)
    shares_most = 2 * int(matching.kept.sum()) > smaller
    return (matching.ordinary_in_order and shares_most) or opens_as_trim(matching)


def _is_another_model(matching: Matching) -> bool:
    """Makers start from each other's vocabularies: Llama 3 and Qwen both from cl100k_base."""
    base, other = matching.base, matching.other
    special = base.vocabulary.kinds == Kind.SPECIAL
    if not (lost := int((matching.lost & special).sum())):
        return False
    ours, theirs = family_of(base), family_of(other)
    if ours and theirs and ours != theirs:
        return True
    new_kinds = other.vocabulary.kinds[matching.gained]
    cuts = [effective_settings(side.pipeline)["pre_tokenizer"] for side in (base, other)]
    signs = (
        2 * lost > special.sum(),
        (new_kinds == Kind.SPECIAL).any(),
        (new_kinds == Kind.NORMAL).any(),
        cuts[0] != cuts[1],
    )
    return sum(map(bool, signs)) >= _SIGNS_OF_ANOTHER_MODEL


def opens_as_trim(matching: Matching) -> bool:
    """Whether the other starts with the base's tokens in order, whatever was appended.

    An extension may add a trimmed token again, at the end and so out of order.
    """
    other = matching.other
    base_rows = np.full(other.vocab_size, -1)
    base_rows[matching.other_rows[matching.kept]] = np.flatnonzero(matching.kept)
    # Single characters are left out: unrelated vocabularies start with the same alphabet too.
    longer = (other.vocabulary.kinds == Kind.NORMAL) & (traits_of(other).lengths > 1)
    follows = np.diff(base_rows[longer], prepend=-1) > 0
    # With no new token, a long tail that is out of order was shuffled rather than added.
    share = _TRIMMED_SHARE if matching.gained.any() else _TRIMMED_SHARE_OF_SUBSET
    return bool(np.logical_and.accumulate(follows).sum() > share * len(follows))
