"""Whether a tokenizer and its model can serve a use case within its limits."""

from collections.abc import Sequence
from typing import Literal

from tokcore.analysis.cost import in_window, total_cost
from tokcore.analysis.needs import Needs
from tokcore.analysis.phrases import changes
from tokcore.analysis.report import Alternative, Candidate, ConstraintCheck, TokenCount
from tokcore.catalog.prices import Price
from tokcore.util.wording import rough_percent

_ALTERNATIVES_EACH = 3


def judge(count: TokenCount, price: Price, needs: Needs) -> Candidate:
    request = count.tokens + needs.reply
    checks = []
    if needs.context is not None:
        checks.append(_check("context", needs.context, in_window(count, needs)))
    # Once a model is being chosen, one that cannot hold the request is no choice.
    choosing_model = needs.context is not None or needs.budget is not None
    if price.window and choosing_model and needs.use_case != "training":
        checks.append(_check("model window", price.window, in_window(count, needs)))
    if needs.budget is not None:
        checks.append(_check("budget", needs.budget, total_cost(count.tokens, price, needs)))
    if needs.latency is not None:
        speed = needs.tokens_per_second
        checks.append(_check("latency", needs.latency, request / speed if speed else None))
    return Candidate(tokenizer=count.tokenizer, ruled_out=ruled_out(count, needs), checks=checks)


def ruled_out(count: TokenCount, needs: Needs) -> str | None:
    if count.lossy:
        return f"it loses {rough_percent(count.loss)} of the characters"
    if needs.use_case == "generation" and not count.round_trips:
        lost = changes(count.normalisation or ["other"])
        return f"it cannot give back {lost}, so a model could not write this text"
    return None if count.tokens else "it gives no tokens"


def alternatives(
    count: TokenCount, chosen: Price, offered: Sequence[Price], needs: Needs
) -> list[Alternative]:
    """The same provider's other text models that fit, spread over their range of prices."""
    fitting = [
        Alternative(tokenizer=count.tokenizer, price=price, total_cost=cost)
        for price in offered
        if price.provider == chosen.provider
        and price.model != chosen.model
        and price.output_rates
        and price.window
        and price.current
        and (cost := total_cost(count.tokens, price, needs)) is not None
        and judge(count, price, needs).fits
    ]
    fitting.sort(key=lambda each: each.total_cost)
    last = len(fitting) - 1
    spread = {round(last * step / (_ALTERNATIVES_EACH - 1)) for step in range(_ALTERNATIVES_EACH)}
    return [each for place, each in enumerate(fitting) if place in spread]


def _check(
    constraint: Literal["context", "model window", "budget", "latency"],
    limit: float,
    value: float | None,
) -> ConstraintCheck:
    if value is None:
        return ConstraintCheck(constraint=constraint, limit=limit, value=None, status="unknown")
    return ConstraintCheck(
        constraint=constraint,
        limit=limit,
        value=value,
        status="met" if value <= limit else "missed",
    )
