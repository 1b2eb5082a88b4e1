"""Every way to split a token into two other tokens, for a whole vocabulary at once."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from tokcore.util.text import code_points

Numbers = NDArray[np.int64]

_CODE_POINT_BITS = 21


def token_splits(tokens: Sequence[str]) -> Numbers:
    """Rows of indices (left part, right part, whole token), with the longest left part first."""
    lengths = np.fromiter(map(len, tokens), np.int64, len(tokens))
    points, ends = code_points("".join(tokens)), np.cumsum(lengths)
    lefts = _tokens_so_far(points, ends - lengths, lengths)
    rights = _tokens_so_far(points[::-1], len(points) - ends, lengths)[::-1]
    wholes = np.repeat(np.arange(len(tokens)), lengths)
    cuts = np.flatnonzero((lefts[:-1] >= 0) & (rights[1:] >= 0) & (wholes[:-1] == wholes[1:]))
    cuts = cuts[np.lexsort([-cuts, wholes[cuts]])]
    return np.column_stack([lefts[cuts], rights[cuts + 1], wholes[cuts]])


def _tokens_so_far(points: NDArray[np.uint32], starts: Numbers, lengths: Numbers) -> Numbers:
    """For each prefix of each token, the index of the token equal to that prefix, or -1.

    All tokens walk down a trie together, one character a round.
    """
    found = np.full(len(points), -1)
    walking, nodes = np.arange(len(lengths)), np.zeros(len(lengths), np.int64)
    for depth in range(lengths.max(initial=0)):
        going = lengths[walking] > depth
        walking = walking[going]
        at = starts[walking] + depth
        nodes = np.unique(nodes[going] << _CODE_POINT_BITS | points[at], return_inverse=True)[1]
        arrived = lengths[walking] == depth + 1
        token_at_node = np.full(len(walking), -1)
        token_at_node[nodes[arrived]] = walking[arrived]
        found[at] = token_at_node[nodes]
    return found
