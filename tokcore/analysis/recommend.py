"""Section 5: which tokenizer to use, and why."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from tokcore.analysis.constraints import alternatives, judge
from tokcore.analysis.cost import in_window
from tokcore.analysis.measure import Measurements
from tokcore.analysis.needs import USE_CASES, Needs
from tokcore.analysis.phrases import changes
from tokcore.analysis.report import (
    Alternative,
    Candidate,
    Cost,
    CostRow,
    CustomTokenizer,
    Recommendation,
    TokenCount,
)
from tokcore.analysis.tips import saving_tips
from tokcore.catalog.prices import format_money
from tokcore.tokenizer import TokenCounter
from tokcore.util.wording import counted, listed, rough_percent

_LIMITS = {
    "context": "context limit",
    "model window": "model's window",
    "budget": "budget",
    "latency": "latency limit",
}


@dataclass(frozen=True)
class _Contender:
    count: TokenCount
    cost: CostRow
    candidate: Candidate

    @property
    def title(self) -> str:
        return self.count.title

    @property
    def dollars(self) -> float:
        return float("inf") if self.cost.total_cost is None else self.cost.total_cost

    @property
    def overflows(self) -> bool:
        return (self.cost.share_of_window or 0) > 1

    @property
    def with_model(self) -> str:
        return f"the {self.title} tokenizer with {self.cost.price.label}"


def recommend(
    tokenizers: Sequence[TokenCounter],
    measured: Measurements,
    cost: Cost,
    needs: Needs,
    custom: CustomTokenizer,
) -> Recommendation:
    entries = [
        _Contender(count, row, judge(count, row.price, needs))
        for count, row in zip(measured.counts, cost.rows, strict=True)
    ]
    by_money, empty = needs.budget is not None, not measured.profile.characters

    def score(entry: _Contender) -> float:
        return entry.dollars if by_money else entry.count.tokens

    fitting = sorted((entry for entry in entries if entry.candidate.fits), key=score)
    if needs.use_case != "training":
        fitting = [entry for entry in fitting if not entry.overflows] or fitting
    best = [entry for entry in fitting if score(entry) == score(fitting[0])]
    others = [
        alternative
        for tokenizer, entry in zip(tokenizers, entries, strict=True)
        if by_money
        for alternative in alternatives(tokenizer, entry.count, entry.cost.price, needs)
    ]
    others.sort(key=lambda each: each.total_cost)
    if empty:
        summary = "There is no text, so there is nothing to recommend."
    elif best:
        if len(entries) > 1:
            summary = _why(best, fitting[len(best) :], needs) + _normalising(best)
        else:
            summary = _only_candidate(best[0], needs) + _normalising(best)
        if others and others[0].total_cost < best[0].dollars:
            summary += f" Another model costs less: {_offer(others[0])}."
    else:
        summary = _why_none(entries, others, needs)
    return Recommendation(
        tokenizer=best[0].count.tokenizer if best else None,
        tied=[entry.count.tokenizer for entry in best] if len(best) > 1 else [],
        ranked_by="money" if by_money else "tokens",
        summary=summary,
        caveats=[] if empty else list(_caveats(entries, best, needs)),
        tips=tuple(saving_tips(measured, (best or entries)[0].count, needs)),
        candidates=[entry.candidate for entry in entries],
        alternatives=others,
        custom=custom,
    )


def _why(best: Sequence[_Contender], behind: Sequence[_Contender], needs: Needs) -> str:
    first, use = best[0], USE_CASES[needs.use_case]
    tokens = counted(first.count.tokens, "token")
    if len(best) > 1:
        level = tokens if needs.budget is None else _money(first, needs)
        return f"For {use}, {listed(entry.title for entry in best)} are tied at {level}."
    if needs.budget is not None:
        rival = f" {behind[0].title} costs {format_money(behind[0].dollars)}." if behind else ""
        return (
            f"For {use}, use {first.with_model}: {_money(first, needs)}, within the budget of "
            f"{format_money(needs.budget)}.{rival}"
        )
    advice = f"For {use}, use the {first.title} tokenizer: it needs {tokens}"
    if not behind:
        return f"{advice}, and the others are ruled out or miss a limit."
    fewer = rough_percent(1 - first.count.tokens / behind[0].count.tokens)
    return f"{advice}, {fewer} fewer than {behind[0].title}."


def _only_candidate(entry: _Contender, needs: Needs) -> str:
    facts = [f"needs {counted(entry.count.tokens, 'token')}"]
    if needs.budget is not None:
        facts.append(f"costs {_money(entry, needs)} with {entry.cost.price.label}")
    if entry.candidate.checks:
        facts.append("meets your limits")
    return f"{entry.title} {listed(facts)}. Add another tokenizer to compare it with."


def _money(entry: _Contender, needs: Needs) -> str:
    return f"{format_money(entry.cost.total_cost)} for {counted(needs.requests, 'request')}"


def _normalising(best: Sequence[_Contender]) -> str:
    return "".join(
        f" Note that {entry.title} changes {changes(entry.count.normalisation)}."
        for entry in best
        if entry.count.normalisation
    )


def _why_none(entries: Sequence[_Contender], others: Sequence[Alternative], needs: Needs) -> str:
    usable = [entry for entry in entries if not entry.candidate.ruled_out]
    if not usable:
        use = USE_CASES[needs.use_case]
        return f"None fits: each tokenizer loses or changes too much of the text for {use}."

    def failed(entry: _Contender, status: str) -> list[str]:
        return [check.constraint for check in entry.candidate.checks if check.status == status]

    def distance(entry: _Contender) -> tuple[int, float, int]:
        unmet = len(failed(entry, "missed") + failed(entry, "unknown"))
        return unmet, 0 if needs.budget is None else entry.dollars, entry.count.tokens

    closest = min(usable, key=distance)
    problems = []
    if missed := failed(closest, "missed"):
        problems.append(f"is over the {listed(map(_LIMITS.__getitem__, missed))}")
    if unknown := failed(closest, "unknown"):
        problems.append(
            f"cannot be checked against the {listed(map(_LIMITS.__getitem__, unknown))}"
        )
    summary = f"None fits. The closest is {closest.title}, which {listed(problems)}."
    if others:
        summary += f" Another model would fit: {_offer(others[0])}."
    return summary


def _offer(other: Alternative) -> str:
    money = format_money(other.total_cost)
    return f"{other.price.label} on the {other.title} tokenizer, at {money}"


def _caveats(
    entries: Sequence[_Contender], best: Sequence[_Contender], needs: Needs
) -> Iterator[str]:
    usable = [entry for entry in entries if not entry.candidate.ruled_out]
    for entry in entries:
        if entry.candidate.ruled_out:
            yield f"{entry.title} is ruled out: {entry.candidate.ruled_out}."
    eligible = [entry for entry in entries if entry.candidate.fits]
    if needs.use_case != "training":
        roomy = [entry for entry in eligible if not entry.overflows]
        for entry in eligible if roomy else best:
            if entry.overflows:
                yield _overflow_advice(entry, needs)
        eligible = roomy or eligible
    if needs.budget is not None:
        if unpriced := [entry.title for entry in usable if entry.cost.total_cost is None]:
            yield (
                f"No price for {USE_CASES[needs.use_case]} is known for {listed(unpriced)}. "
                "Enter your own price to check it against the budget."
            )
    elif best:
        cheapest = min(eligible, key=lambda entry: entry.dollars)
        if cheapest.dollars < best[0].dollars < float("inf"):
            yield (
                f"This ranking is by tokens, not by cost: {cheapest.cost.price.label} costs "
                f"{format_money(cheapest.dollars)}, and {best[0].cost.price.label} costs "
                f"{format_money(best[0].dollars)}. Set a budget to rank by cost."
            )
    if needs.latency is not None and not needs.tokens_per_second:
        yield "To check latency, enter the model's speed in tokens per second."


def _overflow_advice(entry: _Contender, needs: Needs) -> str:
    """Names the part that is too long: the text, the reply, or only their sum."""
    price, reply = entry.cost.price, needs.reply
    text = in_window(entry.count, needs) - reply
    size = price.window or 0
    window = f"the window of {price.model or entry.title}, {size:,} tokens"
    if text >= size and reply >= size:
        problem, fix = "Neither the text nor the reply fits", "shorten both"
    elif text >= size:
        problem, fix = "The text does not fit", "cut it"
    elif reply >= text:
        problem = f"A reply of {counted(reply, 'token')} does not fit beside the text in"
        fix = f"ask for at most {size - text:,}"
    else:
        problem = "The text and the reply together do not fit"
        fix = f"shorten them by {counted(text + reply - size, 'token')}"
    return f"{problem} {window}: {fix}, or choose a model with a longer window."
