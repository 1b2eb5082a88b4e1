"""Toy embeddings and next-token prediction, for the Learn page."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

BYTES_A_NUMBER = 2
"""Models are usually stored as 16-bit numbers."""


def table_bytes(vocab_size: int, width: int) -> int:
    return vocab_size * width * BYTES_A_NUMBER


def untrained_row(token_id: int, width: int) -> list[float]:
    """An embedding as it is before training: small random numbers, fixed for each id."""
    return list(np.random.default_rng(token_id).normal(0, 0.02, width).tolist())


def next_token_shares(ids: Sequence[int], after: int) -> list[tuple[int, float]]:
    """The simplest language model: how often each id follows `after`, the likeliest first."""
    following = Counter(second for first, second in pairwise(ids) if first == after)
    return [(token, times / following.total()) for token, times in following.most_common()]
