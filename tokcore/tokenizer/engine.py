"""What a Tokenizer needs from the library that does the encoding."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain, pairwise
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from tokcore.tokenizer.fast.route import FastRoute

Ids = NDArray[np.uint32]
Offsets = NDArray[np.int64]

PROBE_EDGE = "|"
"""Put around a character to see what becomes of it; no normalizer changes or joins it."""
TEXT_GAP = " "


@dataclass(frozen=True, eq=False)
class Batch:
    """The ids of many texts, concatenated. Iterating gives each text's."""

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
    def joined(cls, batches: Sequence[Self]) -> Self:
        if len(batches) == 1:
            return batches[0]
        ids, lengths = zip(*((batch.ids, batch.lengths) for batch in batches), strict=True)
        return cls(np.concatenate(ids), np.concatenate(lengths))

    @classmethod
    def separated(cls, ids: Ids, separator_id: int, texts: int) -> Self:
        """From the ids of texts that were joined by a separator token."""
        if texts < 2:
            return cls(ids, np.full(texts, len(ids), np.int64))
        separates = ids == separator_id
        lengths = np.diff(np.flatnonzero(separates), prepend=-1, append=len(ids)) - 1
        return cls(ids[~separates], lengths)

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

    def rows(self, first: int, end: int) -> Self:
        """The batch of some consecutive texts."""
        start, lengths = self.lengths[:first].sum(), self.lengths[first:end]
        return type(self)(self.ids[start : start + lengths.sum()], lengths)

    def __len__(self) -> int:
        return len(self.lengths)

    def __iter__(self) -> Iterator[Ids]:
        return (self.ids[start:end] for start, end in pairwise(self.bounds.tolist()))


class Spans(NamedTuple):
    """Tokens with their offsets in a text, in characters."""

    ids: Ids
    starts: Offsets
    ends: Offsets

    @classmethod
    def of_pairs(cls, ids: Sequence[int], offsets: Sequence[tuple[int, int]]) -> Self:
        flat = np.fromiter(chain.from_iterable(offsets), np.int64, 2 * len(ids))
        return cls(np.array(ids, dtype=np.uint32), flat[::2], flat[1::2])

    @classmethod
    def joined(cls, parts: Sequence[tuple[int, "Spans"]]) -> Self:
        """From consecutive parts of a text, each with its offset."""
        parts = parts or [(0, cls.of_pairs([], []))]
        return cls(
            np.concatenate([part.ids for _, part in parts]),
            np.concatenate([part.starts + start for start, part in parts]),
            np.concatenate([part.ends + start for start, part in parts]),
        )


class Engine(ABC):
    """Texts are well formed. With `special`, special tokens in a text are recognised."""

    lossless = False
    """Whether every text round-trips, so that loss need not be measured."""
    keeps_characters = False
    """Whether no character is ever unknown or dropped, though it may be normalised."""
    fast_route: "FastRoute | None" = None

    @abstractmethod
    def encode_batch(self, texts: Sequence[str], special: bool) -> Batch: ...

    @abstractmethod
    def spans(self, text: str, special: bool) -> Spans: ...

    @abstractmethod
    def decode(self, ids: list[int]) -> str: ...

    @abstractmethod
    def normalise(self, characters: str) -> list[str]:
        """What each character has become when the model sees it; empty if it is dropped."""

    def start_fast_route(self) -> None:
        """Much text is coming, so set up a faster library at the first call, if there is one."""
        if self.fast_route:
            self.fast_route.start_now()

    def spans_batch(self, texts: Sequence[str]) -> list[Spans]:
        return [self.spans(text, False) for text in texts]

    def spelt_characters(self, points: Ids, ids: Ids, kept: int) -> int | None:
        """How many `kept` characters are in known tokens; None if that needs offsets."""
        return None

    def joined_spans(self, texts: Sequence[str], batch: Batch) -> Spans:
        """The spans in `TEXT_GAP.join(texts)`. `batch` has the texts' ids."""
        starts = accumulate((len(text) + len(TEXT_GAP) for text in texts), initial=0)
        return Spans.joined(list(zip(starts, self.spans_batch(texts), strict=False)))


def text_groups(texts: Sequence[str], characters: int) -> Iterator[Sequence[str]]:
    """Consecutive texts, about this many characters at a time. Always at least one group."""
    if sum(map(len, texts)) <= characters:
        yield texts
        return
    ends = np.cumsum(np.fromiter(map(len, texts), np.int64, len(texts))) // characters
    for start, end in pairwise([0, *(np.flatnonzero(np.diff(ends)) + 1).tolist(), len(texts)]):
        yield texts[start:end]
