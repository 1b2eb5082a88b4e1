"""The order in which to delete tokens, rarest first, so that none is stranded."""

from __future__ import annotations

import heapq
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tokcore.edit.draft import Rows
from tokcore.edit.merge_graph import first_merges
from tokcore.edit.steps import Characters
from tokcore.edit.version import Version
from tokcore.util.masks import Mask

Uses = NDArray[np.float64]
"""For each row, how often the corpus emits it."""

OWN_RANKS = {"BPE": "merge rank", "Unigram": "score"}


def removal_order(version: Version, uses: Uses | None, kept: Mask, limit: int) -> Rows:
    """Up to `limit` rows. A token comes after all the tokens that are built from it."""
    keys: list[NDArray[Any]] = [-version.draft.ids, _own_rank(version)]
    if uses is not None:
        keys += [_in_corpus_letters(version, uses), _with_parts(version.parts, uses)]
    by_rarity = np.lexsort(keys)
    if not len(version.draft.merges):
        return by_rarity[~kept[by_rarity]][:limit]

    parts = version.parts
    place = np.argsort(by_rarity)
    users = np.bincount(parts[parts >= 0], minlength=len(parts)) + kept
    ready = np.sort(place[users == 0]).tolist()
    row_at, place_of, users_of = by_rarity.tolist(), place.tolist(), users.tolist()
    left, right = parts.T.tolist()
    order: list[int] = []
    while ready and len(order) < limit:
        order.append(row := row_at[heapq.heappop(ready)])
        for part in (left[row], right[row]) if left[row] >= 0 else ():
            users_of[part] -= 1
            if not users_of[part]:
                heapq.heappush(ready, place_of[part])
    return np.array(order, np.int64)


def _own_rank(version: Version) -> NDArray[np.float64]:
    """Lower is rarer. Among equals, the highest id is deleted first."""
    draft = version.draft
    if draft.model_type != "BPE":
        return draft.scores
    rank = first_merges(draft)
    # A token without a merge ranks by its id if whole words are looked up. Otherwise it is unused.
    unmade = np.maximum.accumulate(rank) if draft.takes_whole_words else len(draft.merges)
    return -np.where((rank >= 0) | version.single_characters, rank, unmade).astype(float)


def _with_parts(parts: Rows, uses: Uses) -> Uses:
    """Each token's uses, plus those of the tokens that are merged from it."""
    total, wave = uses.copy(), uses
    made = np.flatnonzero(parts[:, 0] >= 0)
    while (passed := wave[made]).any():
        wave = np.bincount(parts[made].ravel(), passed.repeat(2), len(uses)).astype(float)
        total += wave
    return total


def _in_corpus_letters(version: Version, uses: Uses) -> Mask:
    """Mask of the tokens made only of the corpus's letters: similar text may use them."""
    draft = version.draft
    letters = set("".join(draft.select(uses > 0)) + draft.prefix + draft.suffix)
    return np.fromiter(map(letters.issuperset, draft.spellings), bool, len(draft))


def needed_characters(version: Version, uses: Uses | None, which: Characters) -> Mask:
    """Mask of the tokens needed to spell all that the vocabulary, or the corpus, spells now."""
    draft, singles = version.draft, version.single_characters
    if which == "none" or draft.falls_back_to_bytes or draft.pipeline.byte_level:
        return draft.mask([])
    if draft.model_type == "WordLevel":
        return singles
    alphabet = set(draft.select(singles))
    spellable = map(alphabet.issuperset, map(draft.symbols, draft.spellings))
    needed: Mask = singles | ~np.fromiter(spellable, bool, len(draft))
    if which == "corpus" and uses is not None:
        needed &= _in_corpus_letters(version, uses)
    return needed
