"""Which models a tokenizer serves, with their context windows and prices in US dollars."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import Field

from tokcore.catalog.families import family_named, family_of, family_of_model
from tokcore.catalog.names import title
from tokcore.catalog.price_list import Row, price_list
from tokcore.catalog.price_lookup import find_row, find_window, rows_for
from tokcore.errors import TokcoreError
from tokcore.report import Frozen

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray

    from tokcore.tokenizer import TokenCounter

OWN_PRICE = "your own price"

# transformers writes 1e30 where a model has no stated limit.
_LONGEST_WINDOW = 10**8

Dollars = Annotated[float, Field(ge=0, le=1e12, allow_inf_nan=False)]
Rates = tuple[tuple[int, float], ...]


class ModelChoice(Frozen):
    """What a user chose for one tokenizer. Whatever is left out takes its default."""

    model: str | None = None
    """`provider/model`, or a model's id alone."""
    input_price: Dollars | None = None
    """The user's own price for a million input tokens."""
    output_price: Dollars | None = None
    """The user's own price for a million output tokens."""
    window: Annotated[int, Field(gt=0, le=_LONGEST_WINDOW)] | None = None

    @property
    def has_price(self) -> bool:
        return self.input_price is not None or self.output_price is not None

    @property
    def has_both_prices(self) -> bool:
        """If so, no default model is assumed. With one price, the model supplies the other."""
        return self.input_price is not None and self.output_price is not None


class Price(Frozen):
    """One provider's terms for one model. What is not known is None, never zero."""

    provider: str | None = None
    provider_name: str | None = None
    model: str | None = None
    window: int | None = None
    """The context window, in tokens."""
    current: bool = True
    """False if it is deprecated, or if the list took its price from another provider."""
    input_rates: Rates = ()
    """Dollars per million tokens. Each applies to requests longer than its threshold."""
    output_rates: Rates = ()
    cache_read_rates: Rates = ()
    cache_write_rates: Rates = ()
    per_request: float = 0.0
    source: str | None = None
    """Where the price comes from, with its date."""
    own_input_price: bool = False
    """Whether the user gave the input price."""

    @property
    def key(self) -> str | None:
        """What `ModelChoice.model` takes."""
        return f"{self.provider}/{self.model}" if self.model else None

    @property
    def label(self) -> str:
        if self.model:
            return f"{self.model} ({self.provider_name})"
        return self.source or "no priced model"

    @property
    def input_price(self) -> float | None:
        """Dollars per million input tokens, in a short request."""
        return self.input_rates[0][1] if self.input_rates else None

    @property
    def output_price(self) -> float | None:
        return self.output_rates[0][1] if self.output_rates else None

    def cost(self, input_tokens: ArrayLike = 0, output_tokens: ArrayLike = 0) -> float | None:
        """Dollars for one request or, given arrays, for all of them; None if a rate is unknown."""
        costs = self.costs(input_tokens, output_tokens)
        return None if costs is None else float(costs.sum())

    def costs(self, input_tokens: ArrayLike, output_tokens: ArrayLike) -> NDArray[Any] | None:
        """Dollars for each request."""
        import numpy as np

        inputs, outputs = np.broadcast_arrays(input_tokens, output_tokens)
        if not self.input_rates and not self.output_rates:
            return None
        costs = np.full(inputs.shape, self.per_request, float)
        for tokens, rates in (inputs, self.input_rates), (outputs, self.output_rates):
            if tokens.any():
                if not rates:
                    return None
                thresholds, dollars = np.array(rates).T
                costs += tokens * dollars[np.searchsorted(thresholds[1:], inputs)] / 1e6
        return costs


def offers(tokenizer: TokenCounter) -> tuple[Price, ...]:
    """Every listed model known to use this tokenizer, its default first."""
    origin = tokenizer.source.origin
    return _offers(origin.name, price_list()["day"]) if origin else ()


def all_offers() -> tuple[Price, ...]:
    """Every listed model with an input price, for a tokenizer whose models we cannot know."""
    return _offers(None, price_list()["day"])


def price_of_model(name: str, url: str | None = None) -> Price:
    """The terms for a model's name in any form. `url` is the request's, which names the host."""
    row = find_row(name, url)
    price = _as_price(row) if row else Price()
    return price if price.window else price.model_copy(update={"window": find_window(name)})


def price_with(tokenizer: TokenCounter, model: str) -> Price | None:
    """A model's terms, if it is known to use this tokenizer."""
    family = family_of(tokenizer)
    if family and family.can_count(family_of_model(model)):
        return price_of_model(model)
    return find_offer(offers(tokenizer), model)


def price_for(tokenizer: TokenCounter, choice: ModelChoice | None = None) -> Price:
    """The chosen or default model's terms, overridden by the user's own figures."""
    choice = choice or ModelChoice()
    price = _chosen(tokenizer, choice.model) if choice.model else _default(tokenizer)
    changes: dict[str, object] = {"window": choice.window or price.window or _stated(tokenizer)}
    if choice.has_price:
        if choice.has_both_prices and not choice.model:
            price = Price()
        changes["own_input_price"] = choice.input_price is not None
        changes["source"] = _own_source(choice, price)
        for field, own in ("input", choice.input_price), ("output", choice.output_price):
            if own is not None:
                changes[f"{field}_rates"] = ((0, own),)
    return price.model_copy(update=changes)


def prices_for(
    tokenizers: Sequence[TokenCounter], choices: Mapping[str, ModelChoice | str] | None = None
) -> list[Price]:
    """One price for each tokenizer. `choices` is keyed by name; a string names a model."""
    chosen = {
        name: ModelChoice(model=choice) if isinstance(choice, str) else choice
        for name, choice in (choices or {}).items()
    }
    names = [tokenizer.name for tokenizer in tokenizers]
    if strays := [name for name in chosen if name not in names]:
        raise TokcoreError(
            f"A model or price is given for {strays[0]!r}, but the tokenizers are "
            f"{', '.join(names)}."
        )
    return [price_for(tokenizer, chosen.get(tokenizer.name)) for tokenizer in tokenizers]


def find_offer(listed: Sequence[Price], model: str) -> Price | None:
    """The offer that `provider/model` names, else the first with that model id."""
    wanted = model.strip().lower()
    by_key = (price for price in listed if str(price.key).lower() == wanted)
    by_model = (price for price in listed if str(price.model).lower() == wanted)
    return next(by_key, None) or next(by_model, None)


def format_money(dollars: float | None) -> str:
    """Cents from a dollar up, and three significant digits below it."""
    import numpy as np

    if dollars is None:
        return "unknown"
    if dollars >= 1 or dollars == round(dollars, 2):
        return f"${dollars:,.2f}"
    digits = np.format_float_positional(dollars, precision=3, fractional=False, trim="-")
    return f"${float(digits):.2f}" if len(digits) < 4 else f"${digits}"


def _own_source(choice: ModelChoice, listed: Price) -> str:
    if choice.output_price is None and listed.output_rates:
        return f"{OWN_PRICE} for input, and {listed.source} for output"
    if choice.input_price is None and listed.input_rates:
        return f"{OWN_PRICE} for output, and {listed.source} for input"
    return OWN_PRICE


def _as_price(row: Row) -> Price:
    fields = {name: value for name, value in row.items() if name != "match"}
    return Price(**fields, source=price_list()["source"])


@lru_cache(maxsize=64)
def _offers(origin: str | None, day: str) -> tuple[Price, ...]:
    return tuple(map(_as_price, rows_for(origin)))


def _default(tokenizer: TokenCounter) -> Price:
    family, asked = family_of(tokenizer), re.sub(r" \(\d+\)$", "", tokenizer.name)
    if family and family_named(asked) is not family and family_of_model(asked) is family:
        return price_of_model(asked)
    if family:
        return price_of_model(family.default) if family.default else Price()
    return next(iter(offers(tokenizer)), Price())


def _chosen(tokenizer: TokenCounter, model: str) -> Price:
    from difflib import get_close_matches

    listed = offers(tokenizer) or all_offers()
    price = find_offer(listed, model) or (
        price_with(tokenizer, model) if offers(tokenizer) else price_of_model(model)
    )
    if price and (price.model or price.window):
        return price
    keys = [str(price.key) for price in listed]
    close = get_close_matches(model, keys, cutoff=0.3) or keys[:3]
    raise TokcoreError(
        f"No listed model {model!r} is known to use {title(tokenizer.name)}. "
        f"Try {', '.join(close)}, or give your own price."
    )


def _stated(tokenizer: TokenCounter) -> int | None:
    length = tokenizer.config.get("model_max_length")
    return (
        int(length) if isinstance(length, int | float) and 0 < length <= _LONGEST_WINDOW else None
    )
