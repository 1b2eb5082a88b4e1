"""The words on which a corpus spends the most tokens, found from ids alone."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from hashlib import shake_128
from typing import Self
from weakref import WeakKeyDictionary

import numpy as np
import regex
from numpy.typing import NDArray

from tokcore.corpus.histogram import Histogram, Integers, sum_by_key
from tokcore.tokenizer import Batch, Kind, Tokenizer
from tokcore.tokenizer.spelling import BYTE_FALLBACK, read_spellings
from tokcore.util.masks import run_offsets
from tokcore.util.text import code_points
from tokcore.util.unicode import CharacterTable, unspaced_of

MIN_TOKENS = 3
MAX_TOKENS = 64
MAX_LETTERS = 40
"""A longer run is a sentence without spaces, or data."""
_UNSPACED_LETTER = 5
"""How many letters one counts for in a script that leaves no spaces between its words."""

# Letters, marks and joiners; and U+FFFD, which stands for part of a character.
_LETTER = regex.compile(r"[\p{L}\p{M}\u200c\u200d\ufffd]")
_in_words = CharacterTable(lambda text: [bool(_LETTER.match(each)) for each in text])
_UNSEEN, _SEEN, _ENDS_IN_LETTER, _CONTINUES = 0, 1, 2, 4
_WEIGHT_OF_PLACE = np.frombuffer(shake_128(b"").digest(8 * MAX_TOKENS), "<u8") | np.uint64(1)
_WORDS_AT_ONCE = 2**15


@dataclass(frozen=True, eq=False)
class WordCounts:
    """Distinct words, each a run of ids, with how often it was used."""

    hashes: NDArray[np.uint64]
    uses: Integers
    lengths: Integers
    ids: NDArray[np.uint32]
    complete: bool = True
    """False once rare words have been forgotten: `uses` are then lower bounds."""
    total: int = 0
    """The uses of all words, of any length."""
    split: int = 0
    """Of `total`, those of more than one token."""

    @classmethod
    def empty(cls) -> Self:
        return cls(
            np.empty(0, np.uint64),
            np.empty(0, np.int64),
            np.empty(0, np.int64),
            np.empty(0, np.uint32),
        )

    @classmethod
    def merged(cls, parts: Sequence[Self], limit: int) -> Self:
        """The sum of the parts, cut to the `limit` costliest words."""
        hashes = np.concatenate([part.hashes for part in parts])
        lengths = np.concatenate([part.lengths for part in parts])
        rows, uses = sum_by_key(hashes, np.concatenate([part.uses for part in parts]))
        complete = len(rows) <= limit and all(part.complete for part in parts)
        if len(rows) > limit:
            kept = _largest((uses - 1) * lengths[rows], limit)
            rows, uses = rows[kept], uses[kept]
        starts = np.cumsum(lengths) - lengths
        ids = np.concatenate([part.ids for part in parts])
        places = run_offsets(starts[rows], lengths[rows])
        total, split = sum(part.total for part in parts), sum(part.split for part in parts)
        return cls(hashes[rows], uses, lengths[rows], ids.take(places), complete, total, split)

    def costliest(self, number: int) -> list[tuple[list[int], int]]:
        """The ids and uses of the words that took the most tokens in all."""
        costs, ends = self.uses * self.lengths, np.cumsum(self.lengths)
        rows = _largest(costs, number)
        return [
            (self.ids[ends[row] - self.lengths[row] : ends[row]].tolist(), int(self.uses[row]))
            for row in rows[np.argsort(-costs[rows], kind="stable")]
        ]


class WordFinder:
    """A word is a run of tokens whose letters follow one another without a break."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        self._vocabulary = tokenizer.vocabulary
        self._pipeline = tokenizer.pipeline
        self._traits = np.zeros(self._vocabulary.max_id + 1, np.uint8)
        self._letters = np.zeros(len(self._traits), np.uint8)
        self._words = np.zeros(len(self._traits), np.uint8)

    def find(self, batch: Batch, uses: Histogram, times: Integers | None = None) -> WordCounts:
        """`times` is how often each text of the batch occurs, if not once."""
        self._learn(uses.values)
        starts, lengths = self._runs_of_letters(batch)
        if times is None:
            each = np.ones(len(starts), np.int64)
        else:
            each = times.take(np.searchsorted(batch.bounds, starts, "right") - 1)
        total = int(self._words[uses.values] @ uses.counts - (lengths - 1) @ each)
        wanted = np.flatnonzero((lengths >= MIN_TOKENS) & (lengths <= MAX_TOKENS))
        found = self._distinct(batch, starts.take(wanted), lengths.take(wanted), each.take(wanted))
        return replace(found, total=total, split=int(each.sum()))

    def _distinct(
        self, batch: Batch, starts: Integers, lengths: Integers, times: Integers
    ) -> WordCounts:
        blocks = [slice(at, at + _WORDS_AT_ONCE) for at in range(0, len(starts), _WORDS_AT_ONCE)]
        if not blocks:
            return WordCounts.empty()
        hashes = np.concatenate([_hashes(batch.ids, starts[at], lengths[at]) for at in blocks])
        rows, uses = sum_by_key(hashes, times)
        hashes, lengths = hashes.take(rows), lengths.take(rows)
        ids = batch.ids.take(run_offsets(starts.take(rows), lengths))
        firsts = np.cumsum(lengths) - lengths
        short = np.add.reduceat(self._letters.take(ids), firsts, dtype=np.int32) <= MAX_LETTERS
        return WordCounts(
            hashes[short], uses[short], lengths[short], ids[np.repeat(short, lengths)]
        )

    def _runs_of_letters(self, batch: Batch) -> tuple[Integers, Integers]:
        """Where each word of several tokens starts among the ids, and its length."""
        traits = self._traits.take(batch.ids)
        # joined[n]: token n continues token n - 1.
        joined = np.zeros(len(traits) + 1, np.bool_)
        joined[1:-1] = (traits[:-1] + traits[:-1]) & traits[1:] & _CONTINUES
        joined[batch.bounds] = False
        edges = np.flatnonzero(joined[1:] != joined[:-1])
        return edges[::2], edges[1::2] - edges[::2] + 1

    def _learn(self, ids: Integers) -> None:
        """Only the tokens in use are examined: a small corpus uses few."""
        new = ids[self._traits[ids] == _UNSEEN]
        rows = self._vocabulary.rows_of(new)
        spellings = list(map(self._vocabulary.spellings.__getitem__, rows.tolist()))
        kinds, marked = self._vocabulary.kinds[rows], read_spellings(spellings, self._pipeline)[1]
        for at in np.flatnonzero(kinds == Kind.BYTE_FALLBACK).tolist():
            marked[at] = BYTE_FALLBACK[spellings[at]]
        texts = [data.decode(errors="replace") or " " for data in marked]
        lengths = np.fromiter(map(len, texts), np.int64, len(texts))
        points, firsts = code_points("".join(texts)), np.cumsum(lengths) - lengths
        lasts, letters = firsts + lengths - 1, _in_words(points)
        weights = np.where(unspaced_of(points.take(lasts)), _UNSPACED_LETTER, 1)
        sizes = np.fromiter(map(len, map(str.strip, texts)), np.int64, len(texts))
        self._letters[new] = np.minimum(sizes * weights, MAX_LETTERS + 1)
        opens = letters > np.roll(letters, 1)
        opens[firsts] = letters.take(firsts)
        words = np.add.reduceat(opens, firsts, dtype=np.int64)
        self._words[new] = np.where(kinds > Kind.BYTE_FALLBACK, 0, np.minimum(words, 255))
        traits = letters.take(firsts) * _CONTINUES | letters.take(lasts) * _ENDS_IN_LETTER
        self._traits[new] = np.where(kinds > Kind.BYTE_FALLBACK, 0, traits) | _SEEN


_finders: WeakKeyDictionary[Tokenizer, WordFinder] = WeakKeyDictionary()


def word_finder(tokenizer: Tokenizer) -> WordFinder:
    """It remembers the tokens that it has examined, for as long as the tokenizer lives."""
    return _finders.get(tokenizer) or _finders.setdefault(tokenizer, WordFinder(tokenizer))


def _hashes(ids: NDArray[np.uint32], starts: Integers, lengths: Integers) -> NDArray[np.uint64]:
    """One for each run of ids, which depends on their order."""
    firsts = np.cumsum(lengths) - lengths
    within = np.arange(firsts[-1] + lengths[-1]) - np.repeat(firsts, lengths)
    terms = _WEIGHT_OF_PLACE.take(within)
    within += np.repeat(starts, lengths)
    terms *= ids.take(within) + np.uint32(1)
    return np.add.reduceat(terms, firsts)


def _largest(values: Integers, number: int) -> Integers:
    """The rows of the largest values, in row order. Ties go to the earlier, on every machine."""
    if len(values) <= number:
        return np.arange(len(values))
    least = np.partition(values, -number)[-number]
    chosen = values > least
    chosen[np.flatnonzero(values == least)[: number - np.count_nonzero(chosen)]] = True
    return np.flatnonzero(chosen)
