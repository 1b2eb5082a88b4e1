"""Replays a log against each provider's prompt cache."""

import heapq
from collections import defaultdict
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

from tokcore.catalog.prices import Price
from tokcore.corpus.logs.cache_rules import CacheRule
from tokcore.corpus.logs.prefix_breaks import Parting, ToolOrders, parting_at
from tokcore.corpus.logs.prefixes import Match, PrefixTree, Prompt
from tokcore.corpus.logs.report import Caching, ModelCaching, PrefixBreak
from tokcore.corpus.logs.tariffs import HOUR, TokenRates
from tokcore.corpus.logs.usage import CACHE_READ, CACHE_WRITE, HOUR_CACHE_WRITE, INPUT, Usage

SORTED_CHARACTERS = 2**24
"""Requests are put in order of time within this much text."""
_BYTES_A_TOKEN, _BYTES_A_SEGMENT = 4, 100
_BREAKS_LISTED = 5
_LEAST_GAIN = 0.05
"""A smaller share of a request comes from rounding, or is not worth a change."""


class Sent(NamedTuple):
    """One request to one model."""

    model: str
    rule: CacheRule
    prompt: Prompt
    tokens: int
    """Its input tokens: as billed where they are known to be the prompt's, else as counted."""
    counted: int
    """The sum of its segments' tokens."""
    rates: TokenRates | None


@dataclass
class _Reuse:
    requests: int = 0
    read: float = 0
    written: float = 0
    saving: float | None = None

    def add(self, read: float, written: float, rates: TokenRates | None) -> None:
        self.requests += read > 0
        self.read += read
        self.written += written
        if (saving := _saving(read, written, rates)) is not None:
            self.saving = (self.saving or 0) + saving

    def priced(self, price: Price) -> float | None:
        """Requests that name no model are priced on the chosen one."""
        if self.saving is not None or not price.cache_read_rates or not price.input_price:
            return self.saving
        read, write = price.cache_read_rates, price.cache_write_rates or price.input_rates
        per_million = TokenRates(price.input_price, 0, read[0][1], write[0][1])
        return (_saving(self.read, self.written, per_million) or 0) / 1e6


class CacheReplay:
    def __init__(self) -> None:
        self._as_sent, self._repaired = PrefixTree(), PrefixTree(skip_changes=True)
        self._tool_orders = ToolOrders()
        self._waiting: list[tuple[float, int, int, Sent]] = []
        self._waiting_characters, self._numbers = 0, count()
        self._inputs: defaultdict[tuple[str, CacheRule], int] = defaultdict(int)
        self._reusable: defaultdict[str, _Reuse] = defaultdict(_Reuse)
        self._breaks: dict[str, tuple[Parting, _Reuse]] = {}
        self._really, self._billed_input, self._timed = _Reuse(), 0, False
        self._complete = True

    def add_usage(self, usage: Usage, rates: TokenRates | None) -> None:
        self._billed_input += usage.get(INPUT, 0)
        long = usage.get(HOUR_CACHE_WRITE, 0)
        self._really.add(usage.get(CACHE_READ, 0), usage.get(CACHE_WRITE, 0) - long, rates)
        self._really.add(0, long, rates and rates.kept_for(HOUR))

    def add(self, sent: Sent) -> None:
        self._inputs[sent.model, sent.rule] += sent.tokens
        self._timed |= sent.prompt.time is not None
        if sent.tokens < sent.rule.least:
            return
        if sent.prompt.time is None:
            self._replay(sent)
            return
        size = _BYTES_A_TOKEN * sent.counted + _BYTES_A_SEGMENT * len(sent.prompt.segments)
        heapq.heappush(self._waiting, (sent.prompt.time, next(self._numbers), size, sent))
        self._waiting_characters += size
        self.flush(SORTED_CHARACTERS)

    def flush(self, down_to: int = 0) -> None:
        while self._waiting_characters > down_to:
            *_, size, sent = heapq.heappop(self._waiting)
            self._waiting_characters -= size
            self._replay(sent)

    def finish(self) -> None:
        """Replay what is waiting, and free the prompts."""
        self.flush()
        self._complete = self._as_sent.complete
        del self._as_sent, self._repaired

    def report(self, chosen: Price) -> Caching | None:
        if not (total := sum(self._inputs.values())):
            return None
        models = [
            ModelCaching(
                model=model,
                input_tokens=tokens,
                reusable_tokens=round((reuse := self._reusable.get(model, _Reuse())).read),
                saving=reuse.priced(chosen) if reuse.read else 0,
                least_tokens=rule.least,
                step=rule.step,
                lifetime_seconds=rule.seconds,
                published=rule.published,
            )
            for (model, rule), tokens in self._inputs.items()
        ]
        breaks = [
            PrefixBreak(
                **parting._asdict(),
                requests=gain.requests,
                tokens=round(gain.read),
                saving=gain.priced(chosen),
            )
            for parting, gain in self._breaks.values()
        ]
        reusable = sum(row.reusable_tokens for row in models)
        savings = [row.saving for row in models if row.saving is not None and row.reusable_tokens]
        return Caching(
            input_tokens=total,
            reusable_tokens=reusable,
            reusable_share=reusable / total,
            saving=sum(savings) if savings or not reusable else None,
            cached_tokens=round(self._really.read) if self._billed_input else None,
            cached_share=self._really.read / self._billed_input if self._billed_input else None,
            cached_saving=self._really.saving,
            timed=self._timed,
            complete=self._complete,
            models=tuple(sorted(models, key=lambda row: -row.input_tokens)),
            breaks=tuple(sorted(breaks, key=lambda row: -row.tokens)[:_BREAKS_LISTED]),
        )

    def _replay(self, sent: Sent) -> None:
        read, written = _reused(self._as_sent.add(sent.prompt), sent)
        self._reusable[sent.model].add(read, written, sent.rates)
        in_order, reordered = self._tool_orders.sort(sent.prompt)
        repaired = self._repaired.add(in_order)
        could_read, would_write = _reused(repaired, sent)
        if could_read - read <= _LEAST_GAIN * sent.tokens:
            return
        partings = [parting_at(change, sent.prompt.place) for change in repaired.changes]
        causes = {each.cause: each for each in filter(None, [reordered, *partings])}
        for cause, parting in causes.items():
            gain = self._breaks.setdefault(cause, (parting, _Reuse()))[1]
            more_read, more_written = could_read - read, max(would_write - written, 0)
            gain.add(more_read / len(causes), more_written / len(causes), sent.rates)


def _reused(match: Match, sent: Sent) -> tuple[int, int]:
    """The tokens read from the cache, and those of them that are read for the first time."""
    counted = max(sent.counted, 1)
    read = sent.rule.reusable(match.tokens * sent.tokens // counted)
    return read, read and min(match.first_reads * sent.tokens // counted, read)


def _saving(read: float, written: float, rates: TokenRates | None) -> float | None:
    if not rates or rates.cache_read == rates.input:
        return None
    return read * (rates.input - rates.cache_read) - written * (rates.cache_write - rates.input)
