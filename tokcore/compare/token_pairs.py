"""Which token of one vocabulary is which of another."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from itertools import repeat
from operator import attrgetter

import numpy as np

from tokcore.tokenizer import Kind, Tokenizer
from tokcore.util.lazy import lazy
from tokcore.util.masks import Mask
from tokcore.vocabulary.categories import Rows, traits_of

_TRIMMED_SHARE, _TRIMMED_SHARE_OF_SUBSET = 0.25, 0.9


@dataclass(frozen=True, eq=False)
class Matching:
    """One to one, by kind, word start and bytes, however each vocabulary spells them."""

    base: Tokenizer
    other: Tokenizer
    other_rows: Rows
    """For each row of the base, the other's row, or -1."""

    @lazy
    def kept(self) -> Mask:
        """For each row of the base."""
        return self.other_rows >= 0

    @lazy
    def introduced(self) -> Mask:
        """For each row of the other."""
        mask = np.ones(self.other.vocab_size, dtype=np.bool_)
        mask[self.other_rows[self.kept]] = False
        return mask

    @lazy
    def new_ids(self) -> Rows:
        """For each row of the base, the other's id, or -1."""
        return np.where(self.kept, self.other.vocabulary.ids[self.other_rows], -1)

    @lazy
    def moved(self) -> Mask:
        return self.kept & np.not_equal(self.new_ids, self.base.vocabulary.ids)

    def in_order(self, among: Mask | bool = True) -> bool:
        """Whether the shared tokens stand in the same order in both."""
        return bool((np.diff(self.new_ids[self.kept & among]) >= 0).all())

    @lazy
    def ordinary_in_order(self) -> bool:
        """Editing often moves the added tokens to the new end of a vocabulary."""
        return self.in_order(np.equal(self.base.vocabulary.kinds, Kind.NORMAL))

    @lazy
    def related(self) -> bool:
        """Whether the other looks like an edit of the base, rather than another vocabulary."""
        if self.kept.all() or not self.introduced.any():
            return True
        smaller = min(self.base.vocab_size, self.other.vocab_size)
        return (self.ordinary_in_order and 2 * int(self.kept.sum()) > smaller) or self.opens_as_trim

    @lazy
    def opens_as_trim(self) -> bool:
        """Whether the other starts with the base's tokens in order, whatever was appended.

        An extension may bring a trimmed token back, and so out of its order.
        """
        base_rows = np.full(self.other.vocab_size, -1)
        base_rows[self.other_rows[self.kept]] = np.flatnonzero(self.kept)
        # Unrelated vocabularies start with the same alphabet too.
        longer = (self.other.vocabulary.kinds == Kind.NORMAL) & (traits_of(self.other).lengths > 1)
        follows = np.diff(base_rows[longer], prepend=-1) > 0
        # With nothing new, a long tail is likelier to be shuffled than added.
        share = _TRIMMED_SHARE if self.introduced.any() else _TRIMMED_SHARE_OF_SUBSET
        return bool(np.logical_and.accumulate(follows).sum() > share * len(follows))

    def id_map(self) -> dict[int, int]:
        """Old id to new id, for every token that is kept."""
        old, new = self.base.vocabulary.ids[self.kept], self.new_ids[self.kept]
        return dict(zip(old.tolist(), new.tolist(), strict=True))


def match(base: Tokenizer, other: Tokenizer) -> Matching:
    ours, theirs = base.vocabulary, other.vocabulary
    if not spell_alike(base, other):
        return Matching(base, other, _places(ours.keys, theirs.keys))
    # Here the spellings say the same, and they are at hand.
    rows = _places(ours.spellings, theirs.spellings)
    return Matching(base, other, np.where(ours.kinds == theirs.kinds[rows], rows, -1))


def spell_alike(base: Tokenizer, other: Tokenizer) -> bool:
    marks = attrgetter(
        "byte_level", "space_mark", "continuing_prefix", "word_suffix", "implies_word_starts"
    )
    return bool(marks(base.pipeline) == marks(other.pipeline))


def _places(tokens: Sequence[Hashable], others: Sequence[Hashable]) -> Rows:
    """Each token's place among the others, or -1."""
    place_of = dict(zip(others, range(len(others)), strict=True))
    rows = np.fromiter(map(place_of.get, tokens, repeat(-1)), np.intp, len(tokens))
    if len(place_of) < len(others) or np.bincount(rows[rows >= 0]).max(initial=0) > 1:
        return _places(_numbered(tokens), _numbered(others))
    return rows


def _numbered(keys: Sequence[Hashable]) -> list[tuple[Hashable, int]]:
    """A token that is stored twice pairs first with first and second with second."""
    seen: Counter[Hashable] = Counter()
    numbered = []
    for key in keys:
        seen[key] += 1
        numbered.append((key, seen[key]))
    return numbered
