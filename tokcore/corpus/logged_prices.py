"""What a log costs on the models that it names, each counted with its own tokenizer."""

from collections.abc import Sequence
from typing import Any

from tokcore.catalog.models import resolve_model
from tokcore.catalog.prices import Price, price_of_model, price_with
from tokcore.corpus.report import LoggedModel
from tokcore.corpus.totals import TokenizerTally
from tokcore.documents.shard import NO_LABEL
from tokcore.tokenizer import TokenCounter


class LoggedPrices:
    """`totals` and `usages` have one entry for each tokenizer."""

    def __init__(
        self, tokenizers: Sequence[TokenCounter], totals: list[TokenizerTally], chats: bool
    ) -> None:
        self._tokenizers, self._totals = tokenizers, totals
        named = [model for model in totals[0].requests if model != NO_LABEL]
        # Among plain texts, a column named `model` may as well hold cars.
        is_log = named and (chats or any(price_of_model(model).model for model in named))
        self._terms = {model: self._look_up(model) for model in totals[0].requests if is_log}

    def rows(self, window: int | None) -> list[LoggedModel]:
        """The costliest first, then those whose cost is unknown."""
        rows = [self._row(model, window) for model in sorted(self._terms)]
        return sorted(rows, key=lambda row: (row.cost is None, -(row.cost or row.documents)))

    def costs_of(self, usages: list[TokenizerTally]) -> dict[str, Any]:
        """The fields of a GroupCount, for one group."""
        costs = [
            usages[terms[0]].requests[model].cost(terms[1]) if terms else None
            for model in sorted(usages[0].requests)
            for terms in [self._terms.get(model)]
        ]
        known = [cost for cost in costs if cost is not None]
        least = sum(known) if known else None
        return {"logged_cost": None if None in costs else least, "least_logged_cost": least}

    def _look_up(self, model: str) -> tuple[int, Price] | None:
        """Which of the tokenizers a model uses, and its price."""
        found = ((at, price_with(each, model)) for at, each in enumerate(self._tokenizers))
        return next(((at, price) for at, price in found if price and price.input_rates), None)

    def _row(self, model: str, window: int | None) -> LoggedModel:
        documents = self._totals[0].requests[model].lengths.number
        if not (terms := self._terms[model]):
            why = self._why(model)
            return LoggedModel(model=model, documents=documents, window=window, why_unknown=why)
        at, price = terms
        requests, window = self._totals[at].requests[model], window or price.window
        cost = requests.cost(price)
        return LoggedModel(
            model=model,
            documents=documents,
            tokenizer=self._tokenizers[at].name,
            price=price,
            tokens=requests.lengths.total,
            reply_tokens=requests.replies.number,
            window=window,
            overflowing_documents=requests.framed.excess_over(window).number if window else None,
            cost=cost,
            why_unknown="no price is listed for its output" if cost is None else None,
        )

    def _why(self, model: str) -> str:
        if model == NO_LABEL:
            return "no model is named"
        resolved = resolve_model(model)
        if not resolved.family and resolved.price.model:
            return "its tokenizer is not known"
        if not resolved.family or not resolved.price.input_rates:
            return "no price is listed for it"
        return f"add the tokenizer {resolved.family.title} to count it"
