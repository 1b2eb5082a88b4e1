"""What became of the merges. A merge is its two tokens, however a file writes it."""

import numpy as np

from tokcore.algorithms.bpe import merged
from tokcore.compare.report import SettingChange, StageDiff
from tokcore.compare.sections import presence
from tokcore.compare.token_pairs import Matching
from tokcore.tokenizer import Kind, Tokenizer
from tokcore.util.masks import Mask
from tokcore.vocabulary.categories import Rows
from tokcore.vocabulary.merge_order import merge_ranks, merges_follow_ids, stores_merges
from tokcore.vocabulary.merge_table import MergeTable, merge_table
from tokcore.vocabulary.quoting import legible_merge

_EXAMPLES = 5


def merge_places(matching: Matching) -> tuple[Rows, Rows]:
    """For each merge of the base its index among the other's, or -1; and the other way round."""
    size = matching.base.vocab_size + matching.other.vocab_size
    # A removed token gets a number that the other has no row for.
    numbers = np.where(matching.kept, matching.other_rows, size - 1 - np.arange(len(matching.kept)))
    ours = _codes(merge_table(matching.base), numbers, size)
    theirs = _codes(merge_table(matching.other), np.arange(matching.other.vocab_size), size)
    return _places(ours, theirs), _places(theirs, ours)


def _codes(table: MergeTable, numbers: Rows, size: int) -> Rows:
    codes: Rows = numbers[table.rows[:, 0]] * size + numbers[table.rows[:, 1]]
    for place, pair in table.dangling.items():
        codes[place] = -1 - abs(hash(pair)) // 2
    return codes


def _places(codes: Rows, among: Rows) -> Rows:
    if not len(among):
        return np.full(len(codes), -1)
    order = np.argsort(among, kind="stable")
    # Of a merge that is listed twice, the later counts.
    places = order[np.searchsorted(among[order], codes, "right") - 1]
    return np.where(among[places] == codes, places, -1)


def merges_diff(matching: Matching) -> StageDiff:
    if merges_follow_ids(matching.base) and merges_follow_ids(matching.other):
        return _implied_diff(matching)
    base, other = merge_table(matching.base), merge_table(matching.other)
    sizes = f"{len(base):,} → {len(other):,}"
    if not (len(base) and len(other)):
        return StageDiff(stage="merges", status=presence(len(base), len(other)), summary=sizes)
    places, reverse = merge_places(matching)
    removed, introduced = np.flatnonzero(places < 0), np.flatnonzero(reverse < 0)
    # Of a merge that is listed twice, only the copy that counts maps back to itself.
    shared = np.flatnonzero((places >= 0) & (reverse[places] == np.arange(len(base))))
    reordered = shared[1:][np.diff(places[shared]) < 0]
    if not (stores_merges(matching.base) and stores_merges(matching.other)):
        # Ranks and scores order tokens. They do not order the merges that make one token, and
        # imply no merges for added tokens.
        ordinary = _ordinary(matching.base, base)
        removed, shared = removed[ordinary[removed]], shared[ordinary[shared]]
        introduced = introduced[_ordinary(matching.other, other)[introduced]]
        if matching.related and stores_merges(matching.other):
            removed = _not_redundant(removed, base, matching.other)
        elif matching.related and stores_merges(matching.base):
            introduced = _not_redundant(introduced, other, matching.base)
        results = other.rows[places[shared], 2]
        first_place = np.full(matching.other.vocab_size, len(other))
        np.minimum.at(first_place, results, places[shared])
        reordered = shared[1:][np.diff(first_place[results]) < 0]
    if not (len(removed) or len(introduced) or len(reordered)):
        return StageDiff(stage="merges", status="identical", summary=sizes)
    return StageDiff(
        stage="merges",
        status="changed",
        summary=f"{sizes} ({len(removed):,} removed, {len(introduced):,} new, "
        f"{len(shared):,} shared in {'a different' if len(reordered) else 'the same'} order)",
        changes=[
            *(_change(matching.base, base.pair(n), n, -1) for n in removed[:_EXAMPLES].tolist()),
            *(
                _change(matching.other, other.pair(n), -1, n)
                for n in introduced[:_EXAMPLES].tolist()
            ),
            *(
                _change(matching.base, base.pair(n), n, places[n])
                for n in reordered[:_EXAMPLES].tolist()
            ),
        ],
        follows_vocabulary=not len(reordered)
        and _all_touch(base, removed, ~matching.kept)
        and _all_touch(other, introduced, matching.introduced),
    )


def _implied_diff(matching: Matching) -> StageDiff:
    in_order = matching.ordinary_in_order
    same = in_order and not (matching.lost.any() or matching.gained.any())
    return StageDiff(
        stage="merges",
        status="identical" if same else "changed",
        summary=f"applied in id order, which {'is the same' if in_order else 'differs'}",
        follows_vocabulary=in_order and not same,
    )


def _ordinary(tokenizer: Tokenizer, table: MergeTable) -> Mask:
    """For each merge, whether it involves no added token."""
    is_added = np.append(tokenizer.vocabulary.kinds != Kind.NORMAL, False)
    ordinary: Mask = ~is_added[table.rows].any(axis=1)
    return ordinary


def _not_redundant(places: Rows, implied: MergeTable, storing: Tokenizer) -> Rows:
    """Without the implied merges whose result the stored merges also make.

    Ranks imply every way to join a token, but BPE uses one of them, and only that one is stored.
    """
    results, rank_of = implied.rows[places, 2], merge_ranks(storing)
    made = [
        row
        for row in np.unique(results).tolist()
        if len(merged(implied.spellings[row], rank_of)) == 1
    ]
    return np.extract(~np.isin(results, made), places)


def _change(
    owner: Tokenizer, pair: tuple[str, str], base_place: int, other_place: int
) -> SettingChange:
    base, other = (f"merge {n:,}" if n >= 0 else "none" for n in (base_place, other_place))
    return SettingChange(name=legible_merge(owner, pair), base=base, other=other)


def _all_touch(table: MergeTable, places: Rows, tokens: Mask) -> bool:
    """Whether each of these merges takes or makes one of these tokens, or a missing one."""
    return bool(np.append(tokens, True)[table.rows[places]].any(axis=1).all())
