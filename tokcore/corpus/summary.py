"""From a tally to the report. Windows and prices come in only here, so they need no recount."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from tokcore.catalog.prices import ModelChoice, Price, prices_for
from tokcore.catalog.windows import parse_window
from tokcore.corpus.chats import chat_counting
from tokcore.corpus.frequencies import FrequencyTable, TokenFrequencies
from tokcore.corpus.histogram import Histogram
from tokcore.corpus.logged_prices import LoggedPrices
from tokcore.corpus.report import (
    CorpusCount,
    CorpusReport,
    CostlyWord,
    GroupCount,
    LengthBin,
    LongDocument,
    Source,
)
from tokcore.corpus.request_lengths import Requests
from tokcore.corpus.totals import Long, Tally, TokenizerTally
from tokcore.tokenizer import TokenCounter, Tokenizer
from tokcore.util.lazy import lazy

Models = Mapping[str, ModelChoice | str]

_WORDS_SHOWN, _WORDS_SHOWN_OF_GROUP, _LONGEST_SHOWN = 20, 3, 10


@dataclass(frozen=True, eq=False)
class CountedCorpus:
    name: str
    files: int
    tokenizers: Sequence[TokenCounter]
    by: str | None
    tally: Tally
    left_out: tuple[tuple[str, int], ...] = ()

    @lazy
    def _totals(self) -> list[TokenizerTally]:
        return self.tally.totals()

    @lazy
    def frequencies(self) -> TokenFrequencies:
        tables = (
            FrequencyTable.model_construct(
                tokenizer=tokenizer.name,
                digest=tokenizer.digest,
                ids=tuple(usage.tokens.values.tolist()),
                counts=tuple(usage.tokens.counts.tolist()),
            )
            for tokenizer, usage in zip(self.tokenizers, self._totals, strict=True)
            if isinstance(tokenizer, Tokenizer)
        )
        documents = self.tally.documents
        return TokenFrequencies(corpus=self.name, documents=documents, tables=tuple(tables))

    def report(self, window: int | str | None = None, models: Models | None = None) -> CorpusReport:
        """`window` is for all the tokenizers; without it, each has its model's."""
        tally, prices = self.tally, prices_for(self.tokenizers, models)
        if tokens := parse_window(window):
            prices = [price.model_copy(update={"window": tokens}) for price in prices]
        logged = LoggedPrices(self.tokenizers, self._totals, bool(tally.chats))
        counts = (
            CorpusCount(
                **_figures(tokenizer, usage, price, _WORDS_SHOWN),
                digest=tokenizer.digest,
                caveat=tokenizer.caveat,
                vocab_size=tokenizer.vocab_size if isinstance(tokenizer, Tokenizer) else None,
                price=price,
                chat_counting=chat_counting(tokenizer) if tally.chats else None,
                histogram=_histogram(_all_requests(usage).lengths),
                longest=_longest(longest, price.window),
            )
            for tokenizer, usage, price, longest in zip(
                self.tokenizers, self._totals, prices, tally.longest, strict=True
            )
        )
        groups = (
            GroupCount(
                **_figures(tokenizer, usage, price, _WORDS_SHOWN_OF_GROUP),
                group=group,
                **logged.costs_of(tally.groups[group]),
            )
            for group in (sorted(tally.groups) if self.by is not None else ())
            for tokenizer, usage, price in zip(
                self.tokenizers, tally.groups[group], prices, strict=True
            )
        )
        return CorpusReport(
            corpus=self.name,
            files=self.files,
            left_out=dict(self.left_out),
            documents=tally.documents,
            chats=tally.chats,
            uncounted=tally.uncounted,
            characters=self._totals[0].characters,
            sources=tuple(
                Source(format=format, field=field, documents=documents)
                for (format, field), documents in tally.readings.items()
            ),
            skipped=tally.skipped,
            first_skipped=tuple(tally.first_skipped),
            counts=tuple(counts),
            logged=tuple(logged.rows(tokens)),
            by=self.by,
            groups=tuple(groups),
            frequencies=self.frequencies,
        )


def _figures(
    tokenizer: TokenCounter, usage: TokenizerTally, price: Price, words: int
) -> dict[str, Any]:
    """The fields of DocumentCounts."""
    requests = _all_requests(usage)
    lengths, loss = requests.lengths, usage.loss
    excess = requests.framed.excess_over(price.window) if price.window else None
    return {
        "tokenizer": tokenizer.name,
        "documents": lengths.number,
        "tokens": lengths.total,
        "tokens_per_100_chars": 100 * lengths.total / usage.characters
        if usage.characters
        else None,
        "framing_tokens": usage.framing,
        "reply_tokens": requests.replies.number,
        "min": lengths.percentile(0),
        "mean": lengths.total / lengths.number,
        "median": lengths.percentile(50),
        "p95": lengths.percentile(95),
        "p99": lengths.percentile(99),
        "max": lengths.percentile(100),
        "window": price.window,
        "overflowing_documents": excess.number if excess else None,
        "cut_tokens": excess.total if excess else None,
        "cost": requests.cost(price),
        "unknown_tokens": loss.unknown_tokens,
        "unknown_characters": loss.unknown_characters,
        "dropped_characters": loss.dropped_characters,
        "loss": loss.share,
        "lossy": loss.lossy,
    } | (_vocabulary_figures(tokenizer, usage, words) if isinstance(tokenizer, Tokenizer) else {})


def _vocabulary_figures(tokenizer: Tokenizer, usage: TokenizerTally, words: int) -> dict[str, Any]:
    return {
        "vocabulary_used": len(usage.tokens.values),
        "vocabulary_share": len(usage.tokens.values) / tokenizer.vocab_size,
        "costliest_words": [
            CostlyWord(
                word=_spell(tokenizer, ids), tokens_each=len(ids), uses=uses, tokens=uses * len(ids)
            )
            for ids, uses in usage.words.costliest(words)
        ],
        "words_exact": usage.words.complete,
    }


def _all_requests(usage: TokenizerTally) -> Requests:
    return Requests.merged(list(usage.requests.values()))


def _spell(tokenizer: Tokenizer, ids: list[int]) -> str:
    return b"".join(tokenizer.bytes_of(ids)).decode(errors="replace")


def _histogram(lengths: Histogram) -> tuple[LengthBin, ...]:
    """Two bins for each doubling. They end at powers of two, as most windows do."""
    tops = sorted({0, 1, *(step << power for power in range(40) for step in (2, 3))})
    bins = np.searchsorted(tops, lengths.values)
    documents = np.bincount(bins, lengths.counts).astype(np.int64).tolist()
    return tuple(
        LengthBin(least=below + 1, most=top, documents=number)
        for (below, top), number in zip(pairwise([-1, *tops]), documents, strict=False)
    )[bins[0] :]


def _longest(documents: list[Long], window: int | None) -> tuple[LongDocument, ...]:
    return tuple(
        LongDocument(**document._asdict())
        for rank, document in enumerate(documents)
        if rank < _LONGEST_SHOWN or (window and document.in_window > window)
    )
