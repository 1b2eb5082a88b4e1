"""The spans of a text that two tokenizers split differently."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tokcore.compare.splits import runs_differ
from tokcore.compare.token_pairs import spell_alike
from tokcore.tokenizer import Split, Tokenizer
from tokcore.vocabulary.categories import Rows
from tokcore.vocabulary.token_text import readable


class Difference(NamedTuple):
    base: tuple[str, ...]
    other: tuple[str, ...]
    times: int


@dataclass(frozen=True, eq=False)
class _Side:
    tokenizer: Tokenizer
    split: Split
    bounds: Rows
    """Span n has the tokens from `bounds[n]` up to `bounds[n + 1]`."""

    def ids(self, spans: Rows) -> list[tuple[int, ...]]:
        ids = self.split.ids.tolist()
        pairs = zip(self.bounds[spans].tolist(), self.bounds[spans + 1].tolist(), strict=True)
        return [tuple(ids[first:last]) for first, last in pairs]

    def tokens(self, ids: tuple[int, ...]) -> tuple[str, ...]:
        rows = self.tokenizer.vocabulary.rows_of(ids).tolist()
        return tuple(readable(self.tokenizer, rows))


class Alignment:
    """The text, divided into spans at every offset where both tokenizers cut it."""

    def __init__(self, base: Tokenizer, other: Tokenizer, splits: tuple[Split, Split]) -> None:
        length = len(splits[0].text)
        cuts = np.intersect1d(_cuts(splits[0]), _cuts(splits[1]))
        self._edges = np.concatenate([[0], cuts[(cuts > 0) & (cuts < length)], [length]])
        self._base, self._other = (
            _Side(
                tokenizer,
                split,
                np.append(0, np.searchsorted(split.ends, self._edges[1:], "right")),
            )
            for tokenizer, split in zip((base, other), splits, strict=True)
        )
        ours, theirs = _comparable(self._base, self._other)
        self._differing = np.flatnonzero(
            runs_differ(ours, np.diff(self._base.bounds), theirs, np.diff(self._other.bounds))
        )

    def __len__(self) -> int:
        """The number of spans that are split differently."""
        return len(self._differing)

    @property
    def spans(self) -> list[tuple[int, int]]:
        """Those spans, as character offsets."""
        starts, ends = self._edges[self._differing], self._edges[self._differing + 1]
        return list(zip(starts.tolist(), ends.tolist(), strict=True))

    def differences(self, most: int) -> list[Difference]:
        """The most frequent first."""
        pairs = zip(self._base.ids(self._differing), self._other.ids(self._differing), strict=True)
        return [
            Difference(self._base.tokens(ours), self._other.tokens(theirs), times)
            for (ours, theirs), times in Counter(pairs).most_common(most)
        ]


def _cuts(split: Split) -> Rows:
    """The ends of tokens, except inside a character that continues in the next token."""
    return np.extract(
        np.append(split.starts[1:] >= split.ends[:-1], True)[: len(split)], split.ends
    )


def _comparable(base: _Side, other: _Side) -> list[Rows]:
    """Each token as a number that means the same on both sides."""
    # Families mark the start of a word in their own ways, which is no difference in the split.
    alike = spell_alike(base.tokenizer, other.tokenizer)
    numbers: dict[bytes, int] = {}
    sides = []
    for side in (base, other):
        vocabulary = side.tokenizer.vocabulary
        used, places = np.unique(vocabulary.rows_of(side.split.ids), return_inverse=True)
        token_bytes, keys = vocabulary.read_rows(used.tolist())
        keys = keys if alike else [data.strip(b" ") for data in token_bytes]
        numbered = [numbers.setdefault(key, len(numbers)) for key in keys]
        sides.append(np.array(numbered, dtype=np.intp)[places])
    return sides
