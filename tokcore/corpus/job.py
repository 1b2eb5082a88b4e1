"""The count of one shard. Threads and a cluster's workers all run this."""

import threading
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np

from tokcore.catalog import load_counters
from tokcore.chat.framing import Framer, framing_of
from tokcore.chat.segments import FramedRequest
from tokcore.corpus.chats import frame_chats
from tokcore.corpus.group_count import Group, count_group
from tokcore.corpus.histogram import Integers
from tokcore.corpus.totals import (
    LONGEST_KEPT,
    SKIPPED_KEPT,
    Long,
    Tally,
    TokenizerTally,
    check_groups,
    first_markers,
)
from tokcore.documents.shard import NO_LABEL, Shard
from tokcore.tokenizer import Markers, SourceFiles, TokenCounter, Tokenizer
from tokcore.util.lazy import lazy


@dataclass(frozen=True, eq=False)
class ShardCount:
    """Lists have an entry for each tokenizer, and arrays one for each of `rows`."""

    tally: Tally
    rows: Integers
    """The shard's documents that were counted: all except chats that a template rejected."""
    characters: Integers
    tokens: list[Integers]
    framed: list[dict[int, FramedRequest]]
    """The requests, by their position in `rows`."""

    def is_of_log(self, shard: Shard) -> bool:
        """Whether any document is a request or names a model."""
        return bool(self.framed[0]) or shard.models.count(NO_LABEL) < len(shard.models)


class Job:
    """It can be sent to another process, where it loads its tokenizers at the first count."""

    def __init__(
        self,
        tokenizers: Sequence[TokenCounter | SourceFiles],
        skip_bad: bool,
        is_large: bool = False,
        markers: Markers = "text",
    ) -> None:
        self._sources = tokenizers
        self.skip_bad = skip_bad
        self._is_large = is_large
        self._markers = markers
        self._of_thread = threading.local()

    def __reduce__(self) -> tuple[object, ...]:
        sources = [
            each.source if isinstance(each, TokenCounter) else each for each in self._sources
        ]
        return Job, (sources, self.skip_bad, self._is_large, self._markers)

    @lazy
    def tokenizers(self) -> list[TokenCounter]:
        counters = load_counters(self._sources)
        for each in counters:
            if self._is_large and isinstance(each, Tokenizer):
                each.expect_much_text()
        return counters

    def _framers(self) -> list[Framer]:
        """A thread keeps its own for the whole job, so that a repeated history is encoded once."""
        if not hasattr(self._of_thread, "framers"):
            self._of_thread.framers = [Framer(each, self._markers) for each in self.tokenizers]
        framers: list[Framer] = self._of_thread.framers
        return framers

    def count(self, shard: Shard) -> ShardCount:
        found = frame_chats(shard, self.tokenizers, self._framers(), self.skip_bad)
        rows = [row for row in range(len(shard.documents)) if row not in found.refused]
        characters = np.zeros(len(shard.documents), np.int64)
        tokens = [characters.copy() for _ in self.tokenizers]
        added = [
            _added(*each, len(characters))
            for each in zip(self.tokenizers, found.framed, strict=True)
        ]
        usages: dict[str, list[TokenizerTally]] = {}
        typed: list[str] = []
        for name, members in _grouped(shard, rows).items():
            group = Group(shard, members, found.chats)
            characters[members] = group.characters
            typed += (
                each for one in self.tokenizers for each in one.markers_among(group.all_texts)
            )
            for at, lengths in enumerate(tokens):
                usage, lengths[members] = count_group(
                    self.tokenizers[at], group, found.framed[at], added[at][members], self._markers
                )
                usages.setdefault(name, []).append(usage)
        counted = np.array(rows, np.int64)
        readings: Counter[tuple[str, str | None]] = Counter()
        for reading, run in groupby(map(shard.readings.__getitem__, rows)):
            readings[reading.format, reading.field] += len(list(run))
        skipped = [*shard.skipped, *found.refused.values()]
        tally = Tally(
            usages,
            [_longest(shard, counted, *each) for each in zip(tokens, added, strict=True)],
            readings,
            len(found.chats),
            found.uncounted,
            len(skipped),
            skipped[:SKIPPED_KEPT],
            first_markers(typed),
            shard.trace_steps,
        )
        places = np.searchsorted(counted, list(found.chats)).tolist()
        framed = [
            {
                place: replace(each[row], text=None, ids=[])
                for place, row in zip(places, found.chats, strict=True)
            }
            for each in found.framed
        ]
        of_counted = [each[counted] for each in tokens]
        return ShardCount(tally, counted, characters[counted], of_counted, framed)


def _added(tokenizer: TokenCounter, framed: dict[int, FramedRequest], documents: int) -> Integers:
    """The tokens that the model adds to each document. A chat's framing already has them."""
    added = np.full(documents, tokenizer.framing_length, np.int64)
    if framed and framing_of(tokenizer):
        added[list(framed)] = 0
    return added


def _grouped(shard: Shard, rows: list[int]) -> dict[str, list[int]]:
    if not shard.groups:
        return {"": rows} if rows else {}
    groups: defaultdict[str, list[int]] = defaultdict(list)
    for row in rows:
        groups[shard.groups[row]].append(row)
    check_groups(len(groups))
    return groups


def _longest(shard: Shard, rows: Integers, lengths: Integers, added: Integers) -> list[Long]:
    longest = rows[np.argsort(-(lengths + added)[rows], kind="stable")[:LONGEST_KEPT]].tolist()
    return [
        Long(
            int(lengths[row]),
            shard.place(row),
            shard.ids[row],
            shard.groups[row] if shard.groups else None,
            int(added[row]),
        )
        for row in longest
    ]
