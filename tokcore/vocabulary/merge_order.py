"""Which pair BPE merges next, by each format's own rule."""

from weakref import WeakKeyDictionary

import numpy as np

from tokcore.algorithms.bpe import RankOf
from tokcore.tokenizer import Kind, Tokenizer
from tokcore.tokenizer.contents import Contents

_known: WeakKeyDictionary[Contents, RankOf] = WeakKeyDictionary()


def merges_follow_ids(tokenizer: Tokenizer) -> bool:
    return tokenizer.contents.merges_follow_ids


def stores_merges(tokenizer: Tokenizer) -> bool:
    is_bpe = tokenizer.pipeline.model_type == "BPE"
    return is_bpe and not merges_follow_ids(tokenizer) and tokenizer.scores is None


def merge_ranks(tokenizer: Tokenizer) -> RankOf:
    if tokenizer.contents not in _known:
        _known[tokenizer.contents] = _ranks(tokenizer)
    return _known[tokenizer.contents]


def _ranks(tokenizer: Tokenizer) -> RankOf:
    if stores_merges(tokenizer):
        return {pair: rank for rank, pair in enumerate(tokenizer.merges)}.get
    vocabulary, scores = tokenizer.vocabulary, tokenizer.scores
    rows = np.flatnonzero(vocabulary.kinds == Kind.NORMAL)
    # Equal scores share a rank, so that the leftmost pair wins.
    ranks = (
        vocabulary.ids[rows] if scores is None else np.unique(-scores[rows], return_inverse=True)[1]
    )
    spellings = (vocabulary.spellings[row] for row in rows.tolist())
    rank_of: dict[str, int] = dict(zip(spellings, ranks.tolist(), strict=True))
    return lambda pair: rank_of.get(pair[0] + pair[1])
