"""What a corpus report says in words."""

from collections.abc import Iterator
from typing import NamedTuple

from tokcore.catalog import title
from tokcore.catalog.prices import format_money
from tokcore.corpus.report import CorpusCount, CorpusReport
from tokcore.documents.shard import NO_LABEL
from tokcore.render.reports.caveats import caveat_notes
from tokcore.render.reports.corpus_caching import money_saved
from tokcore.util.wording import counted, listed, rough_percent

_MODELS_NAMED, _UNCOUNTED_NAMED = 5, 4
_FORMATS = {
    "lines": "plain text, one document per line",
    "files": "plain text, one document per file",
    "jsonl": "JSON Lines",
    "json": "JSON",
    "csv": "CSV",
    "parquet": "Parquet",
}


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
    if _has_only_usage(report):
        tokens = f"{counted(_billed_tokens(report), 'token')}, whose text is not in the log"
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
    if _has_only_usage(report):
        yield KeyFigure("Requests", f"{report.documents:,}")
        yield KeyFigure("Tokens", f"{_billed_tokens(report):,}", "as billed")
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


def warnings(report: CorpusReport) -> Iterator[str]:
    for count in report.counts:
        name = title(count.tokenizer)
        if count.lossy:
            yield (
                f"{name} loses {count.loss:.1%} of the characters, as unknown or "
                "dropped, so its count is too low to compare."
            )
        if count.chat_counting == "content":
            yield (
                f"{name} has no chat template, so only the messages' text is counted: "
                "a real request is longer."
            )
    yield from caveat_notes(report.counts)
    unknown: dict[str, list[str]] = {}
    for row in report.logged:
        if row.why_unknown:
            unknown.setdefault(row.why_unknown, []).append(row.model)
    for why, models in unknown.items():
        requests = sum(row.unpriced for row in report.logged if row.why_unknown == why)
        to = f" to {listed(models, _MODELS_NAMED)}" * (models != [NO_LABEL])
        yield f"The cost of {counted(requests, 'request')}{to} is unknown: {why}."
    if missing := _uncounted(report, unsent=False):
        yield f"Not counted: {missing}."
    if report.typed_markers and report.markers == "text":
        yield (
            f"The text holds {listed(report.typed_markers)}. A marker is counted as plain text. "
            "For rendered chats, count markers as special tokens (--markers special)."
        )
    if report.skipped:
        first = f", the first {len(report.first_skipped)} of them" * (
            report.skipped > len(report.first_skipped)
        )
        yield f"Skipped {counted(report.skipped, 'bad record')}{first}:"


def how_it_was_read(report: CorpusReport) -> str:
    ways = [
        _FORMATS.get(source.format, source.format)
        + (f", from the field {source.field!r}" if source.field else "")
        + (f" ({source.documents:,})" if len(report.sources) > 1 else "")
        for source in report.sources
    ]
    size = f"{counted(report.documents, 'document')} of {counted(report.characters, 'character')}"
    text = f"{size} in all, read as {'; '.join(ways)}.{_left_out(report)}"
    if unsent := _uncounted(report, unsent=True):
        text += f" Not sent to the model, and so not counted: {unsent}."
    if report.typed_markers and report.markers == "special":
        text += f" A marker such as {report.typed_markers[0]} is counted as one token."
    return text


def overflowing(report: CorpusReport) -> Iterator[str]:
    """A line for each document that overflows, as far as the report lists them."""
    for count in report.counts:
        name, over = title(count.tokenizer), count.overflowing_documents or 0
        for each in count.longest[:over]:
            tokens = counted(each.tokens + each.added_tokens, "token")
            yield f"{each.place}: {tokens} with {name}, over the window of {count.window:,}."
        if over > len(count.longest):
            yield f"{over - len(count.longest):,} more overflow with {name}."
    for row in report.logged:
        if row.overflowing_documents:
            requests = counted(row.overflowing_documents, "request")
            yield f"{row.model}: {requests} over its window of {row.window:,}."
    for request in report.overflowing:
        tokens = counted(request.tokens, "token")
        yield f"{request.place}: {tokens} on {request.model}, over {request.window:,}."


def overflow_note(count: CorpusCount) -> str | None:
    """Explains how a document with fewer tokens than the window can overflow it."""
    added = max((each.added_tokens for each in count.longest), default=0)
    if not added or not count.overflowing_documents:
        return None
    name = title(count.tokenizer)
    return f"{name} adds {counted(added, 'special token')} to each text, which overflow includes."


def chat_notes(report: CorpusReport) -> Iterator[str]:
    for count in report.counts:
        name = title(count.tokenizer)
        framing = counted(count.framing_tokens, "token")
        if count.chat_counting == "exact":
            yield f"With {name}, the chat template adds {framing} to the messages' text."
        elif count.chat_counting == "estimate":
            yield f"With {name}, chat framing adds an estimated {framing}."


def _uncounted(report: CorpusReport, unsent: bool) -> str:
    found = [each for each in report.uncounted.items() if (each[0] in report.unsent) == unsent]
    found.sort(key=lambda each: -each[1])
    parts = [f"{what} (in {counted(chats, 'request')})" for what, chats in found]
    more = len(parts) - _UNCOUNTED_NAMED
    rest = [f"and {more:,} more, which the JSON report lists"] * (more > 0)
    return "; ".join(parts[:_UNCOUNTED_NAMED] + rest)


def _left_out(report: CorpusReport) -> str:
    parts = [
        counted(number, "binary file")
        if why == "binary"
        else f"{number:,} {why} {'file or folder' if number == 1 else 'files or folders'}"
        for why, number in report.left_out.items()
    ]
    return f" Left out: {listed(parts)}." if parts else ""


def _leading(report: CorpusReport) -> CorpusCount:
    """A count that is low because text was lost must not be presented as the best."""
    return next((count for count in report.counts if not count.lossy), report.counts[0])


def _has_only_usage(report: CorpusReport) -> bool:
    return not report.characters and bool(_billed_tokens(report))


def _billed_tokens(report: CorpusReport) -> int:
    return sum(row.tokens or 0 for row in report.logged if row.billed_documents)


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
