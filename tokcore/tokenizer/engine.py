"""What a Tokenizer needs from the library that does the encoding."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain, pairwise
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

Ids = NDArray[np.uint32]
Offsets = NDArray[np.int64]

PROBE_EDGE = "|"
"""Put around a character to see what becomes of it; no normalizer changes or joins it."""


@dataclass(frozen=True, eq=False)
class Batch:
    """The ids of many texts, end to end. Iterating gives each text's."""

    ids: Ids
    lengths: Offsets

    @classmethod
    def of_lists(cls, lists: Sequence[Sequence[int]]) -> Self:
        lengths = np.fromiter(map(len, lists), np.int64, len(lists))
        return cls(np.fromiter(chain.from_iterable(lists), np.uint32, int(lengths.sum())), lengths)

    @classmethod
    def of_arrays(cls, arrays: Sequence[NDArray[np.integer]]) -> Self:
        ids = np.concatenate([np.empty(0, np.uint32), *arrays], dtype=np.uint32, casting="unsafe")
        return cls(ids, np.fromiter(map(len, arrays), np.int64, len(arrays)))

    @classmethod
    def interleaved(cls, from_first: NDArray[np.bool_], first: "Batch", second: "Batch") -> Self:
        lengths = np.empty(len(from_first), dtype=np.int64)
        lengths[from_first], lengths[~from_first] = first.lengths, second.lengths
        ids, in_first = np.empty(lengths.sum(), dtype=np.uint32), np.repeat(from_first, lengths)
        ids[in_first], ids[~in_first] = first.ids, second.ids
        return cls(ids, lengths)

    @property
    def bounds(self) -> Offsets:
        """Text n has `ids[bounds[n]:bounds[n + 1]]`."""
        return np.concatenate([[0], np.cumsum(self.lengths)])

    def __len__(self) -> int:
        return len(self.lengths)

    def __iter__(self) -> Iterator[Ids]:
        return (self.ids[start:end] for start, end in pairwise(self.bounds.tolist()))


class Spans(NamedTuple):
    """Tokens with their places in a text, in characters."""

    ids: Ids
    starts: Offsets
    ends: Offsets

    @classmethod
    def of_pairs(cls, ids: Sequence[int], offsets: Sequence[tuple[int, int]]) -> Self:
        flat = np.fromiter(chain.from_iterable(offsets), np.int64, 2 * len(ids))
        return cls(np.array(ids, dtype=np.uint32), flat[::2], flat[1::2])

    @classmethod
    def joined(cls, parts: Sequence[tuple[int, "Spans"]]) -> Self:
        """From consecutive parts of a text, each with the place where it starts."""
        parts = parts or [(0, cls.of_pairs([], []))]
        return cls(
            np.concatenate([part.ids for _, part in parts]),
            np.concatenate([part.starts + start for start, part in parts]),
            np.concatenate([part.ends + start for start, part in parts]),
        )


class Engine(ABC):
    """Texts are well formed. With `special`, a typed marker is its special token."""

    lossless = False
    """Whether every text comes back whole, so that there is no loss to look for."""

    @abstractmethod
    def encode_batch(self, texts: Sequence[str], special: bool) -> Batch: ...

    @abstractmethod
    def spans(self, text: str, special: bool) -> Spans: ...

    @abstractmethod
    def decode(self, ids: list[int]) -> str: ...

    @abstractmethod
    def normalise(self, characters: str) -> list[str]:
        """What each character has become when the model sees it; empty if it is dropped."""

    def spans_batch(self, texts: Sequence[str]) -> list[Spans]:
        return [self.spans(text, False) for text in texts]

    def places_of(self, token: int, texts: Sequence[str], batch: Batch) -> tuple[Offsets, Offsets]:
        """Where a token starts and ends in the texts, joined end to end. `batch` has their ids."""
        holders = np.searchsorted(batch.bounds, np.flatnonzero(batch.ids == token), "right") - 1
        rows = np.unique(holders).tolist()
        starts = [0, *accumulate(map(len, texts))]
        parts = self.spans_batch([texts[row] for row in rows])
        spans = Spans.joined([(starts[row], part) for row, part in zip(rows, parts, strict=True)])
        return spans.starts[spans.ids == token], spans.ends[spans.ids == token]
