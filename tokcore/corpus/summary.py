"""From a tally to the report. Windows and prices come in only here, so they need no recount."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from tokcore.catalog.prices import ModelChoice, Price, prices_for
from tokcore.catalog.windows import parse_window
from tokcore.chat.request import Uncounted
from tokcore.corpus.chats import chat_counting
from tokcore.corpus.frequencies import FrequencyTable, TokenFrequencies
from tokcore.corpus.histogram import Histogram
from tokcore.corpus.logs.bill import Bill
from tokcore.corpus.logs.ledger import Ledger
from tokcore.corpus.measures import measures, ranks
from tokcore.corpus.report import (
    CorpusCount,
    CorpusReport,
    CostlyWord,
    GroupCount,
    LengthBin,
    LongDocument,
    Source,
)
from tokcore.corpus.totals import Long, Tally, TokenizerTally
from tokcore.tokenizer import Markers, TokenCounter, Tokenizer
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
    ledger: Ledger | None = None
    markers: Markers = "text"

    @lazy
    def totals(self) -> list[TokenizerTally]:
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
            for tokenizer, usage in zip(self.tokenizers, self.totals, strict=True)
            if isinstance(tokenizer, Tokenizer)
        )
        documents = self.tally.documents
        return TokenFrequencies(corpus=self.name, documents=documents, tables=tuple(tables))

    def report(self, window: int | str | None = None, models: Models | None = None) -> CorpusReport:
        """`window` is for all the tokenizers; without it, each has its model's."""
        tally, prices = self.tally, prices_with_window(self.tokenizers, models, window)
        bill = self.ledger.bill if self.ledger and self.ledger.names_models else Bill()
        counts = (
            CorpusCount(
                **_figures(tokenizer, usage, price, _WORDS_SHOWN),
                rank=rank,
                digest=tokenizer.digest,
                caveat=tokenizer.caveat,
                vocab_size=tokenizer.vocab_size if isinstance(tokenizer, Tokenizer) else None,
                price=price,
                chat_counting=chat_counting(tokenizer, usage.estimated) if tally.chats else None,
                histogram=_histogram(usage.requests.lengths),
                longest=_longest(longest, price.window),
            )
            for tokenizer, usage, price, longest, rank in zip(
                self.tokenizers,
                self.totals,
                prices,
                tally.longest,
                self._ranks(self.totals),
                strict=True,
            )
        )
        groups = (
            GroupCount(
                **_figures(tokenizer, usage, price, _WORDS_SHOWN_OF_GROUP),
                rank=rank,
                group=group,
                **bill.of_group(group),
            )
            for group in (sorted(tally.groups) if self.by is not None else ())
            for tokenizer, usage, price, rank in zip(
                self.tokenizers,
                tally.groups[group],
                prices,
                self._ranks(tally.groups[group]),
                strict=True,
            )
        )
        return CorpusReport(
            corpus=self.name,
            files=self.files,
            left_out=dict(self.left_out),
            documents=tally.documents,
            chats=tally.chats,
            uncounted={_described(each): chats for each, chats in tally.uncounted.items()},
            unsent=tuple(_described(each) for each in tally.uncounted if not each.missing),
            characters=self.totals[0].size.characters,
            sources=tuple(
                Source(format=format, field=field, documents=documents)
                for (format, field), documents in tally.readings.items()
            ),
            trace_steps=tally.trace_steps,
            skipped=tally.skipped,
            first_skipped=tuple(tally.first_skipped),
            counts=tuple(counts),
            logged=tuple(bill.rows(parse_window(window))),
            overflowing=tuple(bill.overflowing(parse_window(window))),
            days=tuple(bill.days()),
            **self._parts_and_caching(prices[0]),
            markers=self.markers,
            typed_markers=tuple(tally.typed_markers),
            by=self.by,
            groups=tuple(groups),
            frequencies=self.frequencies,
        )

    def _ranks(self, tallies: Sequence[TokenizerTally]) -> list[int | None]:
        return ranks(self.tokenizers, tallies, bool(self.tally.chats))

    def _parts_and_caching(self, price: Price) -> dict[str, Any]:
        if not self.ledger or not self.ledger.has_requests:
            return {}
        # A log is priced on its own models or not at all.
        price = Price() if self.ledger.names_models else price
        requests = self.totals[0].requests
        parts = self.ledger.parts.rows(requests.cost(price), requests.cost(price, False))
        return {"parts": tuple(parts), "caching": self.ledger.caching.report(price)}


def prices_with_window(
    tokenizers: Sequence[TokenCounter], models: Models | None, window: int | str | None
) -> list[Price]:
    changes = {"window": tokens} if (tokens := parse_window(window)) else {}
    return [price.model_copy(update=changes) for price in prices_for(tokenizers, models)]


def _described(uncounted: Uncounted) -> str:
    return f"{uncounted.part}, because {uncounted.reason}"


def _figures(
    tokenizer: TokenCounter, usage: TokenizerTally, price: Price, words: int
) -> dict[str, Any]:
    """The fields of DocumentCounts."""
    requests = usage.requests
    lengths, loss, characters = requests.lengths, usage.loss, usage.size.characters
    excess = requests.framed.excess_over(price.window) if price.window else None
    return {
        "tokenizer": tokenizer.name,
        "documents": lengths.number,
        "tokens": lengths.total,
        "tokens_per_100_chars": 100 * lengths.total / characters if characters else None,
        **measures(tokenizer, usage),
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
        "overflow_cost": requests.overflow_cost(price),
        "incomplete_documents": usage.incomplete,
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


def _spell(tokenizer: Tokenizer, ids: list[int]) -> str:
    return b"".join(tokenizer.bytes_of(ids)).decode(errors="replace")


def _histogram(lengths: Histogram) -> tuple[LengthBin, ...]:
    """Four bins for each doubling. They end at powers of two, as most windows do."""
    tops = sorted({*range(4), *(step << power for power in range(40) for step in range(4, 8))})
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
