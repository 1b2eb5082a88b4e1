"""Which BPE tokens are built from which, as array work over the whole vocabulary.

Merges inside a token's span do not depend on the text around it. A token is therefore always
built as it is from its own characters alone, so running BPE on those is enough.
"""

from __future__ import annotations

from collections.abc import Callable
from itertools import chain, repeat

import numpy as np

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
    # Another split of a token may be left, and yet not be one that the ranks lead to.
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


def final_merges(draft: Draft, rows: Rows, merges: Rows) -> Rows:
    """Run BPE on these tokens' own characters: the rank that completes each, or -1.

    Tokens of equal length form one matrix. A round of merging makes it one column narrower,
    where the tokens that start at that length join it.
    """
    final = np.full(len(rows), -1)
    if not (len(rows) and len(merges)):
        return final
    spelt = [draft.symbols(draft.spellings[row]) for row in rows.tolist()]
    lengths = np.fromiter(map(len, spelt), np.int64, len(spelt))
    starts = np.cumsum(lengths) - lengths
    flat = np.fromiter(map(draft.row_of.get, chain.from_iterable(spelt), repeat(-1)), np.int64)
    rank_of = _rank_lookup(merges, len(draft))
    flat_ranks = rank_of(flat[:-1], flat[1:])

    widest = max(int(lengths.max()), 1)
    owners = np.empty(0, np.int64)
    pieces, ranks = np.empty((0, widest), np.int64), np.empty((0, widest - 1), np.int64)
    for width in range(widest, 1, -1):
        joining = np.flatnonzero(lengths == width)
        cells = starts[joining, None] + np.arange(width)
        owners = np.append(owners, joining)
        pieces = np.vstack([pieces, flat[cells]])
        ranks = np.vstack([ranks, flat_ranks[cells[:, :-1]]])
        going = ranks.min(axis=1) < len(merges)
        owners, pieces, ranks = owners[going], pieces[going], ranks[going]
        if width == 2:
            final[owners] = ranks[:, 0]
        else:
            pieces, ranks = _merge_once(pieces, ranks, merges[:, 2], rank_of)
    return final


def _merge_once(
    pieces: Rows, ranks: Rows, results: Rows, rank_of: Callable[[Rows, Rows], Rows]
) -> tuple[Rows, Rows]:
    line, at = np.arange(len(pieces)), ranks.argmin(axis=1)
    merged = results[ranks[line, at]]
    columns = np.arange(ranks.shape[1])
    pieces = np.where(columns <= at[:, None], pieces[:, :-1], pieces[:, 1:])
    ranks = np.where(columns[:-1] < at[:, None], ranks[:, :-1], ranks[:, 1:])
    pieces[line, at] = merged
    for pair in (at - 1, at):
        inside = (pair >= 0) & (pair < ranks.shape[1])
        where, column = line[inside], pair[inside]
        ranks[where, column] = rank_of(pieces[where, column], pieces[where, column + 1])
    return pieces, ranks


def _rank_lookup(merges: Rows, size: int) -> Callable[[Rows, Rows], Rows]:
    """A pair that no merge joins, or with a part of -1, ranks after every merge."""
    keys = merges[:, 0] * (size + 1) + merges[:, 1]
    order = np.argsort(keys)
    keys = keys[order]

    def rank_of(left: Rows, right: Rows) -> Rows:
        wanted = left * (size + 1) + right
        at = np.searchsorted(keys, wanted).clip(max=len(keys) - 1)
        return np.where(keys[at] == wanted, order[at], len(merges))

    return rank_of
