"""The count of one shard. Threads and a cluster's workers all run this."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import cast

import numpy as np

from tokcore.catalog import load_counters
from tokcore.corpus.chats import Framed, frame_chats, prompt_and_reply
from tokcore.corpus.costly_words import WordCounts, word_finder
from tokcore.corpus.histogram import Histogram, Integers
from tokcore.corpus.request_lengths import Requests
from tokcore.corpus.totals import (
    LONGEST_KEPT,
    SKIPPED_KEPT,
    Long,
    Tally,
    TokenizerTally,
    check_groups,
)
from tokcore.documents.shard import Shard
from tokcore.tokenizer import Batch, Loss, SourceFiles, TokenCounter, Tokenizer
from tokcore.util.lazy import lazy


@dataclass(frozen=True, eq=False)
class ShardCount:
    tally: Tally
    rows: Integers
    """The shard's documents that were counted: all, but for chats that a template refused."""
    characters: Integers
    tokens: list[Integers]
    """For each tokenizer, the length of each of those documents."""


class _Group:
    """Some of a shard's documents, as the texts to encode: a chat has several."""

    def __init__(self, shard: Shard, rows: list[int], has_chats: bool) -> None:
        self.rows = rows
        models = [shard.models[row] for row in rows]
        self.by_model = {model: np.array(places) for model, places in _places(models).items()}
        self.texts: list[str] = []
        self.reply_starts = self.ends = np.arange(1, len(rows) + 1)
        if has_chats:
            self.reply_starts = self.ends.copy()
            for at, row in enumerate(rows):
                each = shard.documents[row]
                prompt, reply = ([each], []) if isinstance(each, str) else prompt_and_reply(each)
                self.texts += prompt + reply
                self.reply_starts[at], self.ends[at] = len(self.texts) - len(reply), len(self.texts)
        else:
            self.texts = cast(list[str], [shard.documents[row] for row in rows])
        self.characters = self.sums(np.fromiter(map(len, self.texts), np.int64))[0]

    def sums(self, of_texts: Integers) -> tuple[Integers, Integers]:
        """Each document's sum, and its reply's."""
        running = np.concatenate([[0], np.cumsum(of_texts)])
        at_ends = running[self.ends]
        return np.diff(at_ends, prepend=0), at_ends - running[self.reply_starts]


class Job:
    """It can be sent to another process, where it loads its tokenizers at the first count."""

    def __init__(
        self,
        tokenizers: Sequence[TokenCounter | SourceFiles],
        skip_bad: bool,
        is_large: bool = False,
    ) -> None:
        self._sources = tokenizers
        self.skip_bad = skip_bad
        self._is_large = is_large

    def __reduce__(self) -> tuple[object, ...]:
        sources = [
            each.source if isinstance(each, TokenCounter) else each for each in self._sources
        ]
        return Job, (sources, self.skip_bad, self._is_large)

    @lazy
    def tokenizers(self) -> list[TokenCounter]:
        counters = load_counters(self._sources)
        for each in counters:
            if self._is_large and isinstance(each, Tokenizer):
                each.expect_much_text()
        return counters

    def count(self, shard: Shard) -> ShardCount:
        found = frame_chats(shard, self.tokenizers, self.skip_bad)
        rows = [row for row in range(len(shard.documents)) if row not in found.refused]
        characters = np.zeros(len(shard.documents), np.int64)
        tokens = [characters.copy() for _ in self.tokenizers]
        added = [
            _added(*each, len(characters))
            for each in zip(self.tokenizers, found.framed, strict=True)
        ]
        usages: dict[str, list[TokenizerTally]] = {}
        for name, members in _grouped(shard, rows).items():
            group = _Group(shard, members, bool(found.chats))
            characters[members] = group.characters
            for at, lengths in enumerate(tokens):
                usage, lengths[members] = _count(
                    self.tokenizers[at], group, found.framed[at], added[at][members]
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
        )
        return ShardCount(tally, counted, characters[counted], [each[counted] for each in tokens])


def _added(tokenizer: TokenCounter, framed: dict[int, Framed], documents: int) -> Integers:
    """The tokens that the model adds to each document. A chat's framing already has them."""
    added = np.full(documents, tokenizer.framing_length, np.int64)
    added[list(framed)] = 0
    return added


def _count(
    tokenizer: TokenCounter, group: _Group, framed: dict[int, Framed], added: Integers
) -> tuple[TokenizerTally, Integers]:
    if isinstance(tokenizer, Tokenizer):
        batch = tokenizer.encode_batch(group.texts)
        contents, replies = group.sums(batch.lengths)
        tokens = Histogram.of(batch.ids)
        words = word_finder(tokenizer).find(batch, tokens.values)
        loss = Loss() if tokenizer.keeps_characters else tokenizer.measure_loss(group.texts, batch)
    else:
        contents, replies = group.sums(tokenizer.count_batch(group.texts))
        tokens, words, loss = Histogram.of(contents[:0]), WordCounts.empty(), Loss()
    lengths = contents.copy()
    if framed:
        # A model sees the ids that its template gives, so those are the ones in use.
        ids = list(Batch(batch.ids, contents))
        for place, row in enumerate(group.rows):
            if (chat := framed.get(row)) and chat.whole:
                lengths[place], ids[place] = chat.tokens, chat.ids
            elif chat:
                lengths[place] += chat.tokens
                ids.append(chat.ids)
        tokens = Histogram.of(np.concatenate(ids))
        replies = np.minimum(replies, lengths)
    usage = TokenizerTally(
        requests={
            model: Requests.of(lengths[places], lengths[places] + added[places], replies[places])
            for model, places in group.by_model.items()
        },
        tokens=tokens,
        words=words,
        loss=loss,
        characters=int(group.characters.sum()),
        framing=int((lengths - contents).sum()),
    )
    return usage, lengths


def _grouped(shard: Shard, rows: list[int]) -> dict[str, list[int]]:
    if not shard.groups:
        return {"": rows} if rows else {}
    groups = _places([shard.groups[row] for row in rows])
    check_groups(len(groups))
    return {name: [rows[place] for place in places] for name, places in groups.items()}


def _places(labels: list[str]) -> dict[str, list[int]]:
    """Where each label occurs."""
    places: defaultdict[str, list[int]] = defaultdict(list)
    for place, label in enumerate(labels):
        places[label].append(place)
    return places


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
