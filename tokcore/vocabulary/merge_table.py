"""A tokenizer's merges as rows of its vocabulary, for array operations."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice, repeat
from operator import add
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from tokcore.algorithms.token_splits import token_splits
from tokcore.errors import refusing
from tokcore.tokenizer import Tokenizer, Vocabulary
from tokcore.tokenizer.contents import Contents
from tokcore.vocabulary.merge_order import merges_follow_ids

_AT_ONCE = 2**12


@dataclass(frozen=True, eq=False)
class MergeTable:
    spellings: Sequence[str]
    rows: NDArray[np.signedinteger]
    """For each merge in order: left, right and result, with -1 for a token that is missing."""
    dangling: dict[int, tuple[str, str]] = field(default_factory=dict)
    """The merges that have a missing token, by index."""

    def __len__(self) -> int:
        return len(self.rows)

    def pair(self, place: int) -> tuple[str, str]:
        left, right, _ = self.rows[place]
        return self.dangling.get(place) or (self.spellings[left], self.spellings[right])


_known: WeakKeyDictionary[Contents, MergeTable] = WeakKeyDictionary()


def merge_table(tokenizer: Tokenizer) -> MergeTable:
    if tokenizer.contents not in _known:
        with refusing(f"{tokenizer.name} has damaged merges"):
            _known[tokenizer.contents] = _read(tokenizer)
    return _known[tokenizer.contents]


def remember_merges(tokenizer: Tokenizer, table: MergeTable) -> None:
    """Cache the table that a tokenizer was built from, so that it is not computed again."""
    _known[tokenizer.contents] = table


def _read(tokenizer: Tokenizer) -> MergeTable:
    vocabulary, pipeline = tokenizer.vocabulary, tokenizer.pipeline
    if merges_follow_ids(tokenizer):
        rows = np.flatnonzero(vocabulary.in_model)
        splits = token_splits([vocabulary.spellings[row] for row in rows.tolist()])
        return MergeTable(vocabulary.spellings, rows[splits])
    merges = tokenizer.contents.iter_merges() if pipeline.model_type == "BPE" else iter(())
    return look_up_merges(vocabulary, merges, pipeline.continuing_prefix)


def look_up_merges(
    vocabulary: Vocabulary, merges: Iterator[Sequence[str]], prefix: str
) -> MergeTable:
    spellings, parts, dangling = vocabulary.spellings, [np.empty((0, 3), np.int32)], {}
    row_of: dict[str, int] = {}
    done = 0
    while pairs := list(islice(merges, _AT_ONCE)):
        row_of = row_of or _model_rows(vocabulary)
        left, right = zip(*pairs, strict=True)
        joined = map(add, left, [token[len(prefix) :] for token in right] if prefix else right)
        found = (map(row_of.get, column, repeat(-1)) for column in (left, right, joined))
        rows = np.column_stack([np.fromiter(column, np.int32, len(pairs)) for column in found])
        for n in np.flatnonzero((rows < 0).any(axis=1)).tolist():
            dangling[done + n] = left[n], right[n]
        done += len(pairs)
        parts.append(rows)
    return MergeTable(spellings, np.concatenate(parts), dangling)


def _model_rows(vocabulary: Vocabulary) -> dict[str, int]:
    row_of = dict(zip(vocabulary.spellings, range(len(vocabulary)), strict=True))
    for row in np.flatnonzero(~vocabulary.in_model).tolist():
        del row_of[vocabulary.spellings[row]]
    return row_of
