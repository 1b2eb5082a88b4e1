"""A model's rates at the time of a request, and what a usage costs at those rates."""

from __future__ import annotations

from datetime import UTC, datetime, time
from decimal import Decimal
from functools import lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

from tokcore.catalog.models import Model
from tokcore.chat.request import Request
from tokcore.corpus.logs.usage import CACHE_READ, CACHE_WRITE, INPUT, OUTPUT, Usage

if TYPE_CHECKING:
    from genai_prices.types import ModelPrice

Context = tuple[tuple[str, str], ...]
"""What selects a variant of a price in `genai-prices`, such as batch processing."""

HOUR = 3600
_BATCH = ("processing", "batch")
_HALF_PRICE_BATCHES = ("openai", "azure", "anthropic", "google", "aws", "mistral", "groq")
_PLAIN_TIERS = (None, "default", "standard", "auto", "on_demand")
_PLAIN_UNITS = (INPUT, OUTPUT, CACHE_READ, CACHE_WRITE)
_SECONDS_A_PERIOD = 900
"""Off-peak rates begin and end on a quarter of an hour."""


class TokenRates(NamedTuple):
    """Dollars a token. Where no cache rate is listed, it is the input rate."""

    input: float
    output: float
    cache_read: float
    cache_write: float
    hour_cache_write: float = 0

    def kept_for(self, seconds: int) -> TokenRates:
        """Claude charges more for a cache write that lasts an hour."""
        is_long = seconds >= HOUR and self.hour_cache_write
        return self._replace(cache_write=self.hour_cache_write) if is_long else self


class RequestCost(NamedTuple):
    total: float
    output: float


class Tariff:
    def __init__(self, prices: ModelPrice) -> None:
        self._prices = prices
        listed = {key: rate for key, rate in vars(prices).items() if rate is not None}
        self._listed = listed
        self._per_request = float(listed.get("requests_kcount", 0)) / 1000
        tiers = (tier for rate in listed.values() for tier in getattr(rate, "tiers", ()))
        starts = sorted({0, *(tier.start for tier in tiers)}, reverse=True)
        self._tiers = [(start, self._rates_above(start)) for start in starts]

    def rates(self, input_tokens: int) -> TokenRates:
        """A long prompt can raise every rate of its request."""
        return next(rates for start, rates in self._tiers if input_tokens > start or not start)

    def cost(self, usage: Usage) -> RequestCost | None:
        """None if the usage contradicts itself. Only rare units need the slow `calc_price`."""
        if any(map(self._has_own_rate, usage.keys() - _PLAIN_UNITS)):
            from genai_prices import Usage as ListedUsage

            try:
                price = self._prices.calc_price(ListedUsage(**usage))
            except ValueError:
                return None
            return RequestCost(float(price["total_price"]), float(price["output_price"]))
        sent, received, read, written = (usage.get(unit, 0) for unit in _PLAIN_UNITS)
        rates = self.rates(sent)
        cached = read * rates.cache_read + written * rates.cache_write
        output = received * rates.output
        total = (sent - read - written) * rates.input + cached + output
        return RequestCost(total + self._per_request, output)

    def _has_own_rate(self, unit: str) -> bool:
        return not unit.endswith("_tokens") or f"{unit[:-6]}mtok" in self._listed

    def _rates_above(self, tokens: int) -> TokenRates:
        def rate(key: str, otherwise: float = 0) -> float:
            if (price := self._listed.get(key)) is None:
                return otherwise
            reached = [tier.price for tier in getattr(price, "tiers", ()) if tier.start <= tokens]
            return float(reached[-1] if reached else _base(price)) / 1e6

        plain = rate("input_mtok")
        read, write = rate("cache_read_mtok", plain), rate("cache_write_mtok", plain)
        return TokenRates(plain, rate("output_mtok"), read, write, rate("cache_write_1h_mtok"))


def tariff_for(model: Model, request: Request | None = None) -> Tariff | None:
    """The rates of the request's date and service tier; today's for a request without a time."""
    if not model.price.input_rates and not str(model.price.model).endswith(":free"):
        return None
    moment = request.time if request and request.time else _today()
    period = int(moment.timestamp() // _SECONDS_A_PERIOD)
    return _tariff(model, period, _context(request) if request else ())


def _today() -> datetime:
    return datetime.combine(datetime.now(UTC), time(12), UTC)


def _context(request: Request) -> Context:
    usage = request.usage or {}
    tier = request.service_tier or usage.get("serviceTier")
    if request.batch or tier == "batch":
        return (_BATCH,)
    if usage.get("speed") == "fast":
        return (("speed", "fast"),)
    return () if tier in _PLAIN_TIERS else (("service_tier", str(tier).lower()),)


@lru_cache(maxsize=4096)
def _tariff(model: Model, period: int, context: Context) -> Tariff | None:
    from genai_prices.types import ModelPrice

    if not (listing := _listing(model)):
        return None
    provider, info = listing
    moment = datetime.fromtimestamp(period * _SECONDS_A_PERIOD, UTC)
    standard, prices = info.get_prices(moment), info.get_prices(moment, dict(context))
    if not context or prices != standard:
        return Tariff(prices)
    # The list has no history of batch and tier rates: earlier dates get today's discount.
    usual, special = info.get_prices(_today()), info.get_prices(_today(), dict(context))
    if usual == special and _BATCH in context and provider.id in _HALF_PRICE_BATCHES:
        factors = {key: Decimal("0.5") for key in vars(standard) if key.endswith("_mtok")}
    else:
        factors = {
            key: _base(getattr(special, key)) / _base(rate)
            for key, rate in vars(usual).items()
            if rate is not None and _base(rate)
        }
    rates = vars(standard).items()
    return Tariff(ModelPrice(**{key: _scaled(rate, factors.get(key)) for key, rate in rates}))


_listing = lru_cache(maxsize=256)(Model.listing)


def _base(rate: Any) -> Decimal:
    return Decimal(getattr(rate, "base", rate))


def _scaled(rate: Any, factor: Decimal | None) -> Any:
    from genai_prices.types import Tier, TieredPrices

    if rate is None or factor is None:
        return rate
    if isinstance(rate, TieredPrices):
        tiers = [Tier(tier.start, tier.price * factor) for tier in rate.tiers]
        return TieredPrices(rate.base * factor, tiers)
    return rate * factor
