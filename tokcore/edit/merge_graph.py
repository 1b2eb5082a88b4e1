"""Which BPE tokens are built from which, computed for the whole vocabulary at once.

Merges inside a token's span do not depend on the text around it. A token is therefore always
built as it is from its own characters alone, so running BPE on those is enough.
"""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from tokcore.edit.batch_bpe import final_merges
from tokcore.edit.draft import Draft, Rows
from tokcore.util.masks import Mask


def parts_of(draft: Draft) -> Rows:
    """The two rows that each token is merged from, or -1 twice."""
    merge = first_merges(draft)
    # A rank file lists every split of a token as a merge, and only one of them ever happens.
    several = np.flatnonzero(np.bincount(draft.merges[:, 2], minlength=len(draft)) > 1)
    taken = final_merges(draft, several, draft.merges)
    merge[several[taken >= 0]] = taken[taken >= 0]
    parts: Rows = np.vstack([draft.merges[:, :2], [[-1, -1]]])[merge]
    return parts


def first_merges(draft: Draft) -> Rows:
    """The lowest rank among the merges that give each token, or -1."""
    merge = np.full(len(draft), -1)
    results, first = np.unique(draft.merges[:, 2], return_index=True)
    merge[results] = first
    return merge


def stranded_by(draft: Draft, gone: Mask, allowed: Mask, is_word: Callable[[str], bool]) -> Mask:
    """The tokens that merges no longer build without the `gone` ones, using `allowed` merges."""
    lost, left = _without_makers(draft, gone, allowed)
    # A token may still have a merge, and yet BPE may never reach that merge.
    doubtful = np.flatnonzero(_built_on(draft, ~left) & ~lost)
    failing = doubtful[final_merges(draft, doubtful, draft.merges[left]) < 0]
    if draft.takes_whole_words:
        failing = failing[np.array([not is_word(draft.spellings[r]) for r in failing], bool)]
    failing = failing[final_merges(draft, failing, draft.merges) >= 0]
    if failing.size:
        lost, _ = _without_makers(draft, lost | draft.mask(failing), left)
    return lost & ~gone


def _without_makers(draft: Draft, gone: Mask, allowed: Mask) -> tuple[Mask, Mask]:
    """`gone` with every token that has lost all its merges, and the merges that are left."""
    left, right, result = draft.merges.T
    made = draft.mask(result)
    while True:
        allowed = allowed & ~(gone[left] | gone[right] | gone[result])
        orphans = made & ~draft.mask(result[allowed]) & ~gone
        if not orphans.any():
            return gone, allowed
        gone = gone | orphans


def _built_on(draft: Draft, merges: Mask) -> Mask:
    left, right, result = draft.merges.T
    reached = draft.mask(result[merges])
    while (fresh := (reached[left] | reached[right]) & ~reached[result]).any():
        reached[result[fresh]] = True
    return reached
