"""The answer of a corpus report: its lead sentence and key figures."""

from collections.abc import Iterator
from typing import NamedTuple

from tokcore.catalog import title
from tokcore.catalog.prices import format_money
from tokcore.corpus.report import CorpusCount, CorpusReport
from tokcore.render.reports.corpus_caching import money_saved
from tokcore.util.wording import counted, rough_percent


class KeyFigure(NamedTuple):
    label: str
    value: str
    detail: str = ""


def headline(report: CorpusReport) -> str:
    """A log's bill, the first tokenizer's count, and which tokenizer needs the fewest tokens."""
    first = _leading(report)
    about = "about " if first.chat_counting == "estimate" else ""
    one, subject = report.documents == 1, counted(report.documents, _noun(report))
    tokens = f"{about}{counted(first.tokens, 'token')} with {title(first.tokenizer)}"
    if report.has_only_usage:
        tokens = f"{counted(report.billed_tokens, 'token')} as billed (the log has no text)"
    if report.logged:
        sentence = f"{_bill(report, subject)} {'It takes' if one else 'They take'} {tokens}"
    else:
        sentence = f"{subject} {'takes' if one else 'take'} {tokens}"
        if first.cost is not None:
            sentence += f", which is {_cost(first)}{_input_alone(report)}"
    sentence += _overflow(report, first) + "."
    fewest = next((count for count in report.counts if count.rank == 1), first)
    if first.rank and first.tokens and (saving := 1 - fewest.tokens / first.tokens) >= 0.01:
        sentence += f" {title(fewest.tokenizer)} needs {saving:.0%} fewer tokens."
    return sentence


def key_figures(report: CorpusReport) -> Iterator[KeyFigure]:
    first = _leading(report)
    if report.logged:
        prefix, basis = _basis(report)
        money = format_money(report.logged_cost)
        yield KeyFigure("Cost", "≥ " * (prefix == "at least ") + money, basis)
    else:
        yield KeyFigure("Cost", format_money(first.cost), first.price.model or "")
    if report.has_only_usage:
        yield KeyFigure("Requests", f"{report.documents:,}")
        yield KeyFigure("Tokens", f"{report.billed_tokens:,}", "as billed")
    else:
        median = f"median {counted(first.median, 'token')}"
        yield KeyFigure(f"{_noun(report).capitalize()}s", f"{report.documents:,}", median)
        yield KeyFigure("Tokens", f"{first.tokens:,}", title(first.tokenizer))
    over, cost, window = _overflowing(report, first)
    detail = f"costing {format_money(cost)}" if over and cost is not None else ""
    detail = detail or window.removeprefix("the ").replace("their", "by each")
    yield KeyFigure("Overflowing", "unknown" if over is None else f"{over:,}", detail)
    if found := report.caching:
        saving = f"would save {money_saved(found.saving)}" if found.saving else "of input tokens"
        yield KeyFigure("Cacheable", rough_percent(found.reusable_share), saving)


def _leading(report: CorpusReport) -> CorpusCount:
    """A count that is low because text was lost must not be presented as the best."""
    return next((count for count in report.counts if not count.lossy), report.counts[0])


def _noun(report: CorpusReport) -> str:
    return "request" if report.logged or report.chats == report.documents else "document"


def _basis(report: CorpusReport) -> tuple[str, str]:
    """The words before a log's cost, and what the cost rests on."""
    billed = sum(row.billed_documents for row in report.logged)
    if not (estimated := sum(row.estimated_documents for row in report.logged)):
        return "", "as billed" * bool(billed)
    prefix = "at least " if any(row.at_least for row in report.logged) else "about "
    return prefix, f"{billed:,} billed, {estimated:,} estimated" if billed else "estimated"


def _bill(report: CorpusReport, subject: str) -> str:
    if report.logged_cost is None:
        return f"The cost of {subject} is unknown."
    prefix, basis = _basis(report)
    sentence = f"{subject} cost {prefix}{format_money(report.logged_cost)}"
    if basis == "estimated":
        sentence += _input_alone(report)
    elif basis:
        sentence += f" ({basis})" if prefix else f" {basis}"
    if unpriced := report.unpriced_documents:
        sentence += f", not counting {unpriced:,} of unknown cost"
    return f"{sentence}."


def _cost(count: CorpusCount) -> str:
    model = f"on {count.price.model}" if count.price.model else "at your price"
    return f"{format_money(count.cost)} {model}"


def _input_alone(report: CorpusReport) -> str:
    is_log = report.chats or report.logged
    return " for the input alone" if is_log and not report.counts[0].reply_tokens else ""


def _overflowing(report: CorpusReport, count: CorpusCount) -> tuple[int | None, float | None, str]:
    """How many overflow, their cost, and the window. A log's requests have their own models'."""
    rows = [row for row in report.logged if row.overflowing_documents is not None]
    if not rows:
        window = f"the window of {count.window:,}" if count.window else ""
        return count.overflowing_documents, None if report.logged else count.overflow_cost, window
    windows = {row.window for row in rows}
    window = f"the window of {rows[0].window:,}" if len(windows) == 1 else "their model's window"
    over = [row for row in rows if row.overflowing_documents]
    costs = [row.overflow_cost for row in over if row.overflow_cost is not None]
    number = sum(row.overflowing_documents or 0 for row in over)
    return number, sum(costs) if len(costs) == len(over) else None, window


def _overflow(report: CorpusReport, count: CorpusCount) -> str:
    over, cost, window = _overflowing(report, count)
    if over is None:
        return ""
    if over < 2:
        window = window.replace("their", "its")
    text = f"; {f'{over:,}' if over else 'none'} {'overflow' if over > 1 else 'overflows'} {window}"
    measured = [row.overflowing_documents is not None for row in report.logged]
    text += ", where that is known" * (any(measured) and not all(measured))
    return text + (f", at a cost of {format_money(cost)}" if over and cost else "")
