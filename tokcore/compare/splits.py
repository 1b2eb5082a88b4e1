"""The same texts under both tokenizers."""

import heapq
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tokcore.compare.report import Proof
from tokcore.compare.sections import EncodingDiff
from tokcore.compare.token_pairs import Matching
from tokcore.errors import TokcoreError
from tokcore.tokenizer import Batch, Tokenizer
from tokcore.util.lazy import lazy
from tokcore.util.masks import Mask
from tokcore.vocabulary.categories import Rows
from tokcore.vocabulary.subsets import SubsetEncoding
from tokcore.vocabulary.token_text import ShownTokens, shown_tokens

_QUOTED_TEXTS = 5
_QUOTED_CHARACTERS = 60


class OtherCannotEncode(TokcoreError):
    """The base encodes the texts, and the other cannot."""


@dataclass(frozen=True, eq=False)
class BothSplits:
    matching: Matching
    texts: Sequence[str]
    base: SubsetEncoding
    other: SubsetEncoding

    @lazy
    def differs(self) -> Mask:
        """For each text, whether its tokens differ. New ids alone are not a difference."""
        base, other = self.base.batch, self.other.batch
        translated = self.matching.new_ids[self.matching.base.vocabulary.rows_of(base.ids)]
        return runs_differ(translated, base.lengths, other.ids, other.lengths)

    def encoding_diff(self) -> EncodingDiff:
        extra = (self.other.batch.lengths - self.base.batch.lengths).tolist()
        differing = np.flatnonzero(self.differs).tolist()
        ranked = ((extra[n], self.texts[n][:_QUOTED_CHARACTERS]) for n in differing)
        return EncodingDiff(
            checked=len(self.texts),
            identical=len(self.texts) - len(differing),
            base_tokens=len(self.base.batch.ids),
            other_tokens=len(self.other.batch.ids),
            examples=[text for _, text in heapq.nlargest(_QUOTED_TEXTS, ranked)],
        )

    def uses_by_id(self) -> Rows:
        return np.bincount(self.base.batch.ids, minlength=self.matching.base.vocabulary.max_id + 1)

    def proof(self, number: int) -> Proof:
        return Proof(
            text=self.texts[number],
            base=_tokens(self.matching.base, self.base.batch, number),
            other=_tokens(self.matching.other, self.other.batch, number),
        )


def split_both(matching: Matching, texts: Sequence[str]) -> BothSplits:
    base = SubsetEncoding(matching.base, texts)
    try:
        return BothSplits(matching, texts, base, SubsetEncoding(matching.other, texts))
    except TokcoreError as error:
        raise OtherCannotEncode(str(error)) from error


def runs_differ(
    ours: NDArray[np.integer], our_lengths: Rows, theirs: NDArray[np.integer], their_lengths: Rows
) -> Mask:
    """For two lists of runs, each laid end to end, whether their nth runs differ."""
    differs: Mask = np.not_equal(our_lengths, their_lengths)
    unequal = ours[np.repeat(~differs, our_lengths)] != theirs[np.repeat(~differs, their_lengths)]
    ends = np.cumsum(our_lengths * ~differs)
    differs[np.searchsorted(ends, np.flatnonzero(unequal), "right")] = True
    return differs


def _tokens(tokenizer: Tokenizer, batch: Batch, number: int) -> ShownTokens:
    start = int(batch.lengths[:number].sum())
    ids = batch.ids[start : start + batch.lengths[number]]
    return shown_tokens(tokenizer, ids.tolist())
