"""Whether a tokenizer and its model can serve a use case within its limits."""

from collections.abc import Iterator
from typing import Literal

from tokcore.analysis.cost import in_window, total_cost
from tokcore.analysis.needs import Needs
from tokcore.analysis.phrases import changes
from tokcore.analysis.report import Alternative, Candidate, ConstraintCheck, TokenCount
from tokcore.catalog.current_models import default_models
from tokcore.catalog.families import family_of
from tokcore.catalog.prices import Price
from tokcore.tokenizer import TokenCounter
from tokcore.util.wording import rough_percent


def judge(count: TokenCount, price: Price, needs: Needs) -> Candidate:
    request = count.tokens + needs.reply
    checks = []
    if needs.context is not None:
        checks.append(_check("context", needs.context, in_window(count, needs)))
    # Once a model is being chosen, its window must hold the request.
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
        return f"it changes {lost}, so a model could not write this text exactly"
    return None if count.tokens else "it gives no tokens"


def alternatives(
    tokenizer: TokenCounter, count: TokenCount, chosen: Price, needs: Needs
) -> Iterator[Alternative]:
    """The other models in the table of models that use this tokenizer, and that fit."""
    family = family_of(tokenizer)
    for model in default_models():
        price = model.price
        if family and model.family is family and price.key != chosen.key:
            cost = total_cost(count.tokens, price, needs)
            if cost is not None and judge(count, price, needs).fits:
                yield Alternative(tokenizer=count.tokenizer, price=price, total_cost=cost)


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
