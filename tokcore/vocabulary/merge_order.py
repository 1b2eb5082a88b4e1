"""Which pair BPE merges next, by each format's own rule."""

from collections.abc import Callable
from weakref import WeakKeyDictionary

import numpy as np

from tokcore.formats.rank_file import RankContents
from tokcore.tokenizer import Kind, Tokenizer
from tokcore.tokenizer.contents import Contents

Priority = Callable[[str, str], int | None]
"""A pair's place in the order of merging, or None if it is never merged."""

_known: WeakKeyDictionary[Contents, Priority] = WeakKeyDictionary()


def merges_follow_ids(tokenizer: Tokenizer) -> bool:
    """Rank files store no merges: any two tokens join, the lowest resulting id first."""
    return isinstance(tokenizer.contents, RankContents)


def stores_merges(tokenizer: Tokenizer) -> bool:
    is_bpe = tokenizer.pipeline.model_type == "BPE"
    return is_bpe and not merges_follow_ids(tokenizer) and tokenizer.scores is None


def merge_priority(tokenizer: Tokenizer) -> Priority:
    if tokenizer.contents not in _known:
        _known[tokenizer.contents] = _priority(tokenizer)
    return _known[tokenizer.contents]


def _priority(tokenizer: Tokenizer) -> Priority:
    if stores_merges(tokenizer):
        place_of = {pair: place for place, pair in enumerate(tokenizer.merges)}
        return lambda left, right: place_of.get((left, right))
    vocabulary, scores = tokenizer.vocabulary, tokenizer.scores
    rows = np.flatnonzero(vocabulary.kinds == Kind.NORMAL)
    # Equal scores share a place, so that the leftmost pair wins.
    ranks = (
        vocabulary.ids[rows] if scores is None else np.unique(-scores[rows], return_inverse=True)[1]
    )
    spellings = (vocabulary.spellings[row] for row in rows.tolist())
    rank_of: dict[str, int] = dict(zip(spellings, ranks.tolist(), strict=True))
    return lambda left, right: rank_of.get(left + right)
