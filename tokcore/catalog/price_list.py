"""The `genai-prices` list as plain rows, kept on disk: importing it takes most of a second."""

from __future__ import annotations

import re
from contextlib import suppress
from datetime import UTC, date, datetime, time
from functools import lru_cache
from importlib.metadata import version
from typing import TYPE_CHECKING, Any, TypedDict

import orjson

from tokcore.errors import TokcoreError
from tokcore.util.home import cache_folder
from tokcore.util.output import write_file

if TYPE_CHECKING:
    from genai_prices.types import ModelInfo, Provider

# The package carries no release date, but its entries say when they were checked.
_CHECKED_ON = re.compile(r"(?:verified|checked|as of)[^.\d]{0,30}(\d{4}-\d\d-\d\d)", re.IGNORECASE)
_COPIED = "Imported from OpenRouter"
_LAYOUT = 2
"""Part of the cached file's name; raise it when the rows change."""

Row = dict[str, Any]
"""The fields of a `Price`, and `match`: the clause that says which names are this model's."""
Clause = list[Any]
"""A kind and its operand, such as `["or_", [["equals", "o3"], ["starts_with", "o3-2025"]]]`."""


class ListedProvider(TypedDict):
    name: str
    api_pattern: str
    model_match: Clause | None
    """Which model names are the provider's own."""
    fallbacks: list[str]
    """The providers whose prices it charges for models that it does not list."""
    rows: list[Row]


class PriceList(TypedDict):
    day: str
    """The day on which these prices are in force: the list announces changes ahead."""
    source: str
    providers: dict[str, ListedProvider]


def price_list() -> PriceList:
    return _price_list_on(datetime.now(UTC).date())


@lru_cache(maxsize=1)
def _price_list_on(day: date) -> PriceList:
    release = version("genai-prices")
    path = cache_folder() / f"genai-prices-{release}-{_LAYOUT}.json"
    with suppress(OSError, ValueError, KeyError, TypeError):
        kept: PriceList = orjson.loads(path.read_bytes())
        if kept["day"] == day.isoformat():
            return kept
    fresh = _read_package(release, day)
    with suppress(TokcoreError):
        write_file(path, orjson.dumps(fresh))
    return fresh


def _read_package(release: str, day: date) -> PriceList:
    from genai_prices.data import providers

    models = [model for provider in providers for model in provider.models]
    comments = " ".join(model.price_comments or "" for model in models)
    checked = max(_CHECKED_ON.findall(comments), default=None)
    # Noon UTC is outside the providers' off-peak discounts.
    moment = datetime.combine(day, time(12), UTC)
    return {
        "day": day.isoformat(),
        "source": f"genai-prices {release}" + (f", last checked {checked}" if checked else ""),
        "providers": {
            provider.id: {
                "name": provider.name,
                "api_pattern": provider.api_pattern,
                "model_match": _clause(provider.model_match) if provider.model_match else None,
                "fallbacks": provider.fallback_model_providers or [],
                "rows": [_row(provider, model, moment) for model in provider.models],
            }
            for provider in providers
        },
    }


def _row(provider: Provider, model: ModelInfo, moment: datetime) -> Row:
    prices = model.get_prices(moment)
    return {
        "provider": provider.id,
        "provider_name": provider.name,
        "model": model.id,
        "window": model.context_window,
        "current": not model.deprecated and _COPIED not in (model.price_comments or ""),
        "input_rates": _rates(prices.input_mtok),
        "output_rates": _rates(prices.output_mtok),
        "cache_read_rates": _rates(prices.cache_read_mtok),
        "cache_write_rates": _rates(prices.cache_write_mtok),
        "match": _clause(model.match),
        "per_request": sum(rate for _, rate in _rates(prices.requests_kcount)[:1]) / 1000,
    }


def _clause(logic: Any) -> Clause:
    ((kind, operand),) = vars(logic).items()
    return [kind, list(map(_clause, operand)) if isinstance(operand, list) else operand]


def _rates(price: Any) -> list[tuple[int, float]]:
    if price is None:
        return []
    tiers = [(tier.start, float(tier.price)) for tier in getattr(price, "tiers", ())]
    return [(0, float(getattr(price, "base", price))), *tiers]
