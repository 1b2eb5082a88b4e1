"""The sums of a log's charges: by model, day and group."""

import heapq
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import UTC, date, datetime
from typing import Any

from tokcore.catalog.models import Model
from tokcore.corpus.logs.charges import Charge
from tokcore.corpus.logs.report import DailyCost, LoggedModel, OverflowingRequest
from tokcore.corpus.logs.usage import CACHE_READ, INPUT, OUTPUT, REASONING
from tokcore.corpus.totals import LONGEST_KEPT


@dataclass
class _Sum:
    documents: int = 0
    priced: int = 0
    dollars: float = 0

    def add(self, charge: Charge, times: int) -> None:
        self.documents += times
        if charge.cost:
            self.priced += times
            self.dollars += charge.cost.total * times

    @property
    def cost(self) -> float | None:
        return self.dollars if self.priced else None


@dataclass
class _Account:
    model: Model
    total: _Sum = field(default_factory=_Sum)
    by_length: defaultdict[int, _Sum] = field(default_factory=lambda: defaultdict(_Sum))
    """By tokens in the window, so that the report can take any window."""
    usage: Counter[str] = field(default_factory=Counter)
    bases: Counter[str | None] = field(default_factory=Counter)
    longest: list[tuple[int, int, str, str | None, float | None]] = field(default_factory=list)
    """A heap of tokens, order, place, id and cost."""
    tokenizer: str | None = None
    why_unknown: str | None = None

    def add(self, charge: Charge, times: int) -> None:
        self.total.add(charge, times)
        if charge.in_window is not None:
            self.by_length[charge.in_window].add(charge, times)
        for unit, tokens in (charge.usage or {}).items():
            self.usage[unit] += tokens * times
        self.bases[charge.basis if charge.cost else None] += times
        self.tokenizer = charge.own.tokenizer.name if charge.own else self.tokenizer
        self.why_unknown = self.why_unknown or charge.why_unknown

    def row(self, window: int | None) -> LoggedModel:
        window, is_measured = window or self.model.window, bool(self.usage)
        over = [each for length, each in self.by_length.items() if window and length > window]
        can_overflow = window and self.by_length
        return LoggedModel(
            model=self.model.name,
            documents=self.total.documents,
            tokenizer=self.tokenizer,
            price=self.model.price if self.model.price.model else None,
            tokens=self.usage[INPUT] + self.usage[OUTPUT] if is_measured else None,
            reply_tokens=self.usage[OUTPUT] if is_measured else None,
            window=window,
            overflowing_documents=sum(each.documents for each in over) if can_overflow else None,
            cost=self.total.cost,
            why_unknown=self.why_unknown,
            billed_documents=self.bases["billed"],
            failed_documents=self.bases["failed"],
            replayed_documents=self.bases["replayed"],
            unpriced_documents=self.bases[None],
            at_least=bool(self.bases["at least"]),
            cached_tokens=self.usage[CACHE_READ],
            reasoning_tokens=self.usage[REASONING],
            overflow_cost=sum(e.dollars for e in over) if window and self.total.priced else None,
        )


class Bill:
    def __init__(self) -> None:
        self._accounts: dict[tuple[str, str | None], _Account] = {}
        self._days: defaultdict[date, _Sum] = defaultdict(_Sum)
        self._groups: defaultdict[str, _Sum] = defaultdict(_Sum)

    def add(self, charge: Charge, group: str, time: datetime | None, times: int = 1) -> None:
        key = charge.model.name, charge.model.price.provider
        account = self._accounts.get(key) or self._accounts.setdefault(key, _Account(charge.model))
        account.add(charge, times)
        self._groups[group].add(charge, times)
        if time and charge.cost:
            self._days[time.astimezone(UTC).date()].add(charge, times)

    def note_length(self, charge: Charge, place: str, own_id: str | None) -> None:
        """Of a request that was just added, in case it is among its model's longest."""
        if charge.in_window is not None:
            account = self._accounts[charge.model.name, charge.model.price.provider]
            order, cost = -account.total.documents, charge.cost.total if charge.cost else None
            push = heapq.heappush if len(account.longest) < LONGEST_KEPT else heapq.heappushpop
            push(account.longest, (charge.in_window, order, place, own_id, cost))

    def overflowing(self, window: int | None) -> list[OverflowingRequest]:
        """The longest first."""
        found = (
            OverflowingRequest(
                place=place, id=own_id, model=each.model.name, tokens=tokens, window=own, cost=cost
            )
            for each in self._accounts.values()
            for tokens, _, place, own_id, cost in sorted(each.longest, reverse=True)
            if (own := window or each.model.window) and tokens > own
        )
        return heapq.nlargest(LONGEST_KEPT, found, lambda request: request.tokens)

    @property
    def models(self) -> list[Model]:
        return [account.model for account in self._accounts.values()]

    def rows(self, window: int | None) -> list[LoggedModel]:
        """The most expensive first, then those whose cost is unknown."""
        rows = [account.row(window) for account in self._accounts.values()]
        rows.sort(key=lambda row: (row.cost is None, -(row.cost or 0), -row.documents, row.model))
        return rows

    def days(self) -> list[DailyCost]:
        return [
            DailyCost(day=day, documents=each.documents, cost=each.dollars)
            for day, each in sorted(self._days.items())
        ]

    def of_group(self, group: str) -> dict[str, Any]:
        """The fields of a GroupCount."""
        total = self._groups.get(group, _Sum())
        whole = total.cost if total.priced == total.documents else None
        return {"logged_cost": whole, "least_logged_cost": total.cost}
