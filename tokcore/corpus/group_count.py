"""One tokenizer's count of one group of a shard's documents."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from itertools import chain
from typing import cast

import numpy as np

from tokcore.chat.request import Request
from tokcore.chat.segments import FramedRequest
from tokcore.corpus.chats import overhead_tokens, reply_tokens
from tokcore.corpus.costly_words import WordCounts, word_finder
from tokcore.corpus.histogram import Histogram, Integers
from tokcore.corpus.request_lengths import Requests
from tokcore.corpus.text_size import TextSize
from tokcore.corpus.totals import TokenizerTally
from tokcore.documents.shard import Shard
from tokcore.tokenizer import Batch, Loss, Markers, TokenCounter, Tokenizer


class Group:
    """Some of a shard's documents, as plain texts and requests."""

    def __init__(self, shard: Shard, rows: list[int], chats: Mapping[int, Request]) -> None:
        self.chat_rows = [row for row in rows if row in chats] if chats else []
        self.is_chat = np.isin(rows, self.chat_rows) if chats else np.zeros(len(rows), np.bool_)
        text_rows = [row for row in rows if row not in chats] if chats else rows
        self.texts = cast(list[str], [shard.documents[row] for row in text_rows])
        self.said = [chats[row].texts() for row in self.chat_rows]
        self.characters = self.merge(
            np.fromiter(map(len, self.texts), np.int64), [sum(map(len, t)) for t in self.said]
        )
        # A log repeats its history, so each distinct text is measured once.
        uses, by_uses = Counter(chain.from_iterable(self.said)), defaultdict(list)
        for text, times in uses.items():
            by_uses[times].append(text)
        self.all_texts = [*self.texts, *uses]
        sizes = [times * np.array(TextSize.of(texts)) for times, texts in by_uses.items()]
        self.size = TextSize(*sum(sizes, np.array(TextSize.of(self.texts))).tolist())

    def merge(self, of_texts: Integers | int, of_chats: list[int]) -> Integers:
        """A number for each document, in order."""
        numbers = np.empty(len(self.is_chat), np.int64)
        numbers[~self.is_chat], numbers[self.is_chat] = of_texts, of_chats
        return numbers


def count_group(
    tokenizer: TokenCounter,
    group: Group,
    framed: Mapping[int, FramedRequest],
    added: Integers,
    markers: Markers,
) -> tuple[TokenizerTally, Integers]:
    """The tally, and each document's length. `added` is what the model puts around each."""
    chats = [framed[row] for row in group.chat_rows]
    if isinstance(tokenizer, Tokenizer):
        batch = tokenizer.encode_batch(group.texts, markers)
        of_texts, loss = batch.lengths, _loss(tokenizer, group, batch, markers)
        times = None
        if runs := [run for chat in chats for run in chat.ids]:
            distinct = dict(zip(map(id, runs), runs, strict=True))
            times = np.array([1] * len(group.texts) + [*Counter(map(id, runs)).values()])
            batch = Batch.joined([batch, Batch.of_arrays([*distinct.values()])])
        if times is None:
            tokens = Histogram.of(batch.ids)
        else:
            tokens = Histogram.weighted(batch.ids, np.repeat(times, batch.lengths))
        words = word_finder(tokenizer).find(batch, tokens, times)
    else:
        of_texts, loss = tokenizer.count_batch(group.texts, markers), Loss()
        tokens, words = Histogram.of(of_texts[:0]), WordCounts.empty()
    lengths = group.merge(of_texts, [chat.tokens for chat in chats])
    replies = group.merge(0, list(map(reply_tokens, chats)))
    tally = TokenizerTally(
        requests=Requests.of(lengths, lengths + added, replies),
        tokens=tokens,
        words=words,
        loss=loss,
        size=group.size,
        framing=sum(map(overhead_tokens, chats)),
        incomplete=sum(not chat.complete for chat in chats),
        estimated=sum(bool(chat.estimates) for chat in chats),
    )
    return tally, lengths


def _loss(tokenizer: Tokenizer, group: Group, batch: Batch, markers: Markers) -> Loss:
    if tokenizer.keeps_characters:
        return Loss()
    loss = tokenizer.measure_loss(group.texts, batch if markers == "text" else None)
    said = [text for texts in group.said for text in texts]
    return loss + tokenizer.measure_loss(said) if said else loss
