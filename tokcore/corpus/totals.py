"""What counting gives, in a form that merges: the whole is the merge of its shards."""

import heapq
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import reduce
from itertools import islice
from operator import add
from typing import NamedTuple, Self, TypeVar

from tokcore.chat.request import Uncounted
from tokcore.corpus.costly_words import WordCounts
from tokcore.corpus.histogram import Histogram
from tokcore.corpus.request_lengths import Requests
from tokcore.corpus.text_size import TextSize
from tokcore.errors import TokcoreError
from tokcore.tokenizer import Loss

Part = TypeVar("Part")

MAX_GROUPS = 2000
LONGEST_KEPT = 100
SKIPPED_KEPT = 10
UNCOUNTED_KEPT = 100
_OTHER_PARTS = Uncounted("other parts", "of reasons that are too many to list")
_MARKERS_KEPT = 3
WORDS_KEPT = 2**18
"""Distinct words for each tokenizer. Memory would otherwise grow with the corpus."""


@dataclass(frozen=True, eq=False)
class TokenizerTally:
    """One tokenizer's count of one group of documents."""

    requests: Requests
    tokens: Histogram
    """Uses by token id."""
    words: WordCounts
    loss: Loss
    size: TextSize
    framing: int
    """Tokens that a chat template adds to the messages' text."""
    incomplete: int = 0
    """Requests with a part that the count leaves out."""
    estimated: int = 0

    @classmethod
    def merged(cls, parts: Sequence[Self], words_kept: int) -> Self:
        if len(parts) == 1:
            return parts[0]
        return cls(
            Requests.merged([part.requests for part in parts]),
            Histogram.merged([part.tokens for part in parts]),
            WordCounts.merged([part.words for part in parts], words_kept),
            reduce(add, (part.loss for part in parts)),
            TextSize(*map(sum, zip(*(part.size for part in parts), strict=True))),
            sum(part.framing for part in parts),
            sum(part.incomplete for part in parts),
            sum(part.estimated for part in parts),
        )


class Long(NamedTuple):
    tokens: int
    place: str
    id: str | None
    group: str | None
    added_tokens: int

    @property
    def in_window(self) -> int:
        return self.tokens + self.added_tokens


@dataclass(frozen=True, eq=False)
class Tally:
    """Lists have one entry for each tokenizer."""

    groups: dict[str, list[TokenizerTally]]
    """An ungrouped corpus is one group, named by the empty string."""
    longest: list[list[Long]]
    readings: Counter[tuple[str, str | None]] = field(default_factory=Counter)
    """Documents by the format and field that they were read from."""
    chats: int = 0
    uncounted: Counter[Uncounted] = field(default_factory=Counter)
    skipped: int = 0
    first_skipped: Sequence[str] = ()
    typed_markers: Sequence[str] = ()
    """The first special tokens that are typed in the texts."""
    trace_steps: int = 0

    @classmethod
    def merged(cls, parts: Sequence[Self]) -> Self:
        """Parts come in the corpus's order, so that ties fall alike however it was counted."""
        found = _gathered(part.groups for part in parts)
        check_groups(len(found))
        words_kept = WORDS_KEPT // max(len(found), 1)
        return cls(
            groups={
                group: [
                    TokenizerTally.merged(column, words_kept) for column in zip(*rows, strict=True)
                ]
                for group, rows in found.items()
            },
            longest=[
                heapq.nlargest(LONGEST_KEPT, (one for each in lists for one in each), _in_window)
                for lists in zip(*(part.longest for part in parts), strict=True)
            ],
            readings=sum((part.readings for part in parts), Counter()),
            chats=sum(part.chats for part in parts),
            uncounted=_bounded(sum((part.uncounted for part in parts), Counter())),
            skipped=sum(part.skipped for part in parts),
            first_skipped=[why for part in parts for why in part.first_skipped][:SKIPPED_KEPT],
            typed_markers=first_markers(each for part in parts for each in part.typed_markers),
            trace_steps=sum(part.trace_steps for part in parts),
        )

    @property
    def documents(self) -> int:
        return self.readings.total()

    def totals(self) -> list[TokenizerTally]:
        columns = zip(*self.groups.values(), strict=True)
        return [TokenizerTally.merged(column, WORDS_KEPT) for column in columns]


def check_groups(number: int) -> None:
    if number > MAX_GROUPS:
        raise TokcoreError(
            f"There are more than {MAX_GROUPS:,} groups. Group by a field with fewer values, "
            "or export the count of each document."
        )


def first_markers(markers: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(markers))[:_MARKERS_KEPT]


def _bounded(uncounted: Counter[Uncounted]) -> Counter[Uncounted]:
    """The reasons quote a record's own keys, of which there can be any number."""
    kept = Counter(dict(islice(uncounted.items(), UNCOUNTED_KEPT)))
    return kept + Counter({_OTHER_PARTS: uncounted.total() - kept.total()})


def _gathered(mappings: Iterable[Mapping[str, Part]]) -> dict[str, list[Part]]:
    found: dict[str, list[Part]] = {}
    for mapping in mappings:
        for name, part in mapping.items():
            found.setdefault(name, []).append(part)
    return found


def _in_window(document: Long) -> int:
    return document.in_window
