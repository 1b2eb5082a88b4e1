"""Which token of one vocabulary is which of another."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from itertools import repeat
from operator import attrgetter

import numpy as np

from tokcore.compare import lineage
from tokcore.formats.gguf_conversion import filler_mask
from tokcore.tokenizer import Kind, Tokenizer, Vocabulary
from tokcore.util.lazy import lazy
from tokcore.util.masks import Mask
from tokcore.vocabulary.categories import Rows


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
    def lost(self) -> Mask:
        """The base's rows that are not kept, without the fillers of a GGUF file."""
        return ~self.kept & ~filler_mask(self.base)

    @lazy
    def gained(self) -> Mask:
        """The other's introduced rows, without the fillers of a GGUF file."""
        return self.introduced & ~filler_mask(self.other)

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
        return lineage.is_edit(self)

    def id_map(self) -> dict[int, int]:
        """Old id to new id, for every token that is kept."""
        old, new = self.base.vocabulary.ids[self.kept], self.new_ids[self.kept]
        return dict(zip(old.tolist(), new.tolist(), strict=True))


def match(base: Tokenizer, other: Tokenizer) -> Matching:
    ours, theirs = base.vocabulary, other.vocabulary
    if spell_alike(base, other):
        # Quicker than comparing bytes, and the result is the same.
        rows = _places(ours.spellings, theirs.spellings)
        rows = np.where(ours.kinds == theirs.kinds[rows], rows, -1)
    else:
        rows = _places(ours.keys, theirs.keys)
    _pair_retyped(ours, theirs, rows)
    return Matching(base, other, rows)


def _pair_retyped(ours: Vocabulary, theirs: Vocabulary, rows: Rows) -> None:
    """Also pair a token that keeps its id and spelling, and changes only its kind."""
    left = np.flatnonzero(rows < 0)
    same_id = theirs.rows_of(ours.ids[left])
    free = (same_id >= 0) & ~np.isin(same_id, rows)
    kinds = np.stack([ours.kinds[left], theirs.kinds[same_id]])
    free &= kinds.any(axis=0) & (kinds != Kind.BYTE_FALLBACK).all(axis=0)
    taken = set()
    for row, theirs_row in zip(left[free].tolist(), same_id[free].tolist(), strict=True):
        spelling = ours.spellings[row]
        # A conversion to GGUF writes the `▁` of added tokens as a space.
        alike = spelling.replace("▁", " ") == theirs.spellings[theirs_row].replace("▁", " ")
        if alike and theirs_row not in taken:
            rows[row] = theirs_row
            taken.add(theirs_row)


def spell_alike(base: Tokenizer, other: Tokenizer) -> bool:
    marks = attrgetter(
        "byte_level", "space_mark", "continuing_prefix", "word_suffix", "implies_word_starts"
    )
    return bool(marks(base.pipeline) == marks(other.pipeline))


def _places(tokens: Sequence[Hashable], others: Sequence[Hashable]) -> Rows:
    """Each token's index among the others, or -1."""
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
