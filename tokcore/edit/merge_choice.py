"""Which two adjacent pieces of a new BPE token to merge next."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from itertools import pairwise

from tokcore.edit.mutable_model import MutableModel

MergeChoice = Callable[[Sequence[str]], int]
"""From a token's pieces to the index of the pair's left piece."""

_LONGEST_SHARED_RUN = 4


def leftmost_pair(pieces: Sequence[str]) -> int:
    """Keeps every prefix as a token, which suits tokens that were learned from a corpus."""
    return 0


def least_disruptive_pair(model: MutableModel, tokens: Iterable[str]) -> MergeChoice:
    """A pair that several of `tokens` share, so that pieces are few; else the rarest pair.

    A piece changes every word that contains it. Each later piece extends the first, so starting
    from the rarest pair confines the changes to words with that pair. A high id means rare.
    """
    draft = model.draft
    uses: Counter[str] = Counter()
    for pieces in map(model.split, tokens):
        runs = (
            pieces[start : start + length]
            for length in range(2, _LONGEST_SHARED_RUN + 1)
            for start in range(len(pieces) - length + 1)
        )
        joined = {reduce(draft.join, run) for run in runs}
        # A shared piece without a letter, such as `-1`, would change unrelated numbers.
        uses.update(piece for piece in joined if any(map(str.isalpha, piece)))

    def rarity(piece: str) -> float:
        row = draft.row_of.get(piece, len(draft) ** 2) + 1
        # SentencePiece lists single characters last, although they are the commonest pieces.
        return row / len(draft) if len(piece) == 1 and not draft.pipeline.byte_level else row

    def choose(pieces: Sequence[str]) -> int:
        merits = [(uses[draft.join(a, b)] > 1, rarity(a) * rarity(b)) for a, b in pairwise(pieces)]
        return merits.index(max(merits))

    return choose
