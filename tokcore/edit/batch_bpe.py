"""BPE on many words at once, as array operations.

Words of equal length form one matrix. A round of merging makes it one column narrower, and the
words that start at that length then join it.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import chain, repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tokcore.edit.draft import Draft, Rows

_Array = NDArray[Any]
_RankOf = Callable[[_Array, _Array], _Array]


def final_merges(draft: Draft, rows: Rows, merges: Rows) -> Rows:
    """Run BPE on these tokens' own characters. Returns the rank that completes each, or -1."""
    final = np.full(len(rows), -1)
    if not (len(rows) and len(merges)):
        return final
    words = [draft.symbols(draft.spellings[row]) for row in rows.tolist()]
    symbols = np.fromiter(map(draft.row_of.get, chain.from_iterable(words), repeat(-1)), np.int64)
    for owners, _, ranks, done in _rounds(words, symbols, merges, len(draft)):
        if ranks.shape[1] == 1:
            final[owners[~done]] = ranks[~done, 0]
    return final


def split_all(draft: Draft, spellings: Sequence[str]) -> dict[str, Sequence[str]]:
    """Each spelling's pieces. A character that the vocabulary lacks is a piece of its own."""
    words = list(map(draft.symbols, spellings))
    if not (words and len(draft.merges)):
        return dict(zip(spellings, words, strict=True))
    alphabet = {each: draft.row_of.get(each) for each in set(chain.from_iterable(words))}
    missing = [each for each, row in alphabet.items() if row is None]
    alphabet.update({each: len(draft) + index for index, each in enumerate(missing)})
    names = np.array([*draft.spellings, *missing], object)
    symbols = np.fromiter(map(alphabet.__getitem__, chain.from_iterable(words)), np.int64)
    splits: list[Sequence[str]] = [(spelling,) if spelling else () for spelling in spellings]
    for owners, pieces, _, done in _rounds(words, symbols, draft.merges, len(names)):
        for owner, split in zip(owners[done].tolist(), names[pieces[done]].tolist(), strict=True):
            splits[owner] = tuple(split)
    return dict(zip(spellings, splits, strict=True))


def _rounds(
    words: Sequence[Sequence[str]], symbols: _Array, merges: _Array, size: int
) -> Iterator[tuple[_Array, _Array, _Array, _Array]]:
    """For each width down to 2: the words' indices, pieces and pair ranks, and which are done."""
    lengths = np.fromiter(map(len, words), np.int64, len(words))
    starts = np.cumsum(lengths) - lengths
    rank_of = _rank_lookup(merges, size)
    # Few different pairs of characters occur, so each is looked up once.
    pairs, inverse = np.unique((symbols[:-1] + 1) * (size + 1) + symbols[1:] + 1, False, True)
    symbol_ranks = rank_of(pairs // (size + 1) - 1, pairs % (size + 1) - 1)[inverse]
    symbols, symbol_ranks = symbols.astype(np.int32), symbol_ranks.astype(np.int32)

    widest = max(int(lengths.max()), 1)
    owners = np.empty(0, np.int64)
    pieces: _Array = np.empty((0, widest), np.int32)
    ranks: _Array = np.empty((0, widest - 1), np.int32)
    for width in range(widest, 1, -1):
        joining = np.flatnonzero(lengths == width)
        cells = starts[joining, None] + np.arange(width)
        owners = np.append(owners, joining)
        pieces = np.vstack([pieces, symbols[cells]])
        ranks = np.vstack([ranks, symbol_ranks[cells[:, :-1]]])
        done = ranks.min(axis=1) == len(merges)
        yield owners, pieces, ranks, done
        owners, pieces, ranks = owners[~done], pieces[~done], ranks[~done]
        if width > 2:
            pieces, ranks = _merge_once(pieces, ranks, merges[:, 2], rank_of)


def _merge_once(
    pieces: _Array, ranks: _Array, results: _Array, rank_of: _RankOf
) -> tuple[_Array, _Array]:
    line, at = np.arange(len(pieces)), ranks.argmin(axis=1)
    merged = results[ranks[line, at]]
    columns = np.arange(ranks.shape[1])
    pieces = np.where(columns <= at[:, None], pieces[:, :-1], pieces[:, 1:])
    ranks = np.where(columns[:-1] < at[:, None], ranks[:, :-1], ranks[:, 1:])
    pieces[line, at] = merged
    for pair in (at - 1, at):
        inside = (pair >= 0) & (pair < ranks.shape[1])
        where, column = line[inside], pair[inside]
        ranks[where, column] = rank_of(pieces[where, column], pieces[where, column + 1])
    return pieces, ranks


def _rank_lookup(merges: _Array, size: int) -> _RankOf:
    """A pair that no merge joins, or with a part of -1, ranks after every merge."""
    keys = merges[:, 0].astype(np.int64) * (size + 1) + merges[:, 1]
    order = np.argsort(keys)
    keys = keys[order]

    def rank_of(left: _Array, right: _Array) -> _Array:
        wanted = left.astype(np.int64) * (size + 1) + right
        # A search in sorted order stays in the processor's cache.
        by_key = np.argsort(wanted)
        at = np.empty_like(by_key)
        at[by_key] = np.searchsorted(keys, wanted[by_key]).clip(max=len(keys) - 1)
        return np.where(keys[at] == wanted, order[at], len(merges))

    return rank_of
