"""What a corpus report says in words."""

from collections.abc import Iterator

from tokcore.catalog import title
from tokcore.catalog.prices import format_money
from tokcore.corpus.report import CorpusCount, CorpusReport
from tokcore.render.reports.caveats import caveat_notes
from tokcore.util.wording import counted, listed

_MODELS_NAMED = 5
_FORMATS = {
    "lines": "plain text, a document a line",
    "files": "plain text, a document a file",
    "jsonl": "JSON Lines",
    "json": "JSON",
    "csv": "CSV",
    "parquet": "Parquet",
}


def headline(report: CorpusReport) -> str:
    """The answer for the first tokenizer, and which of the others needs the fewest tokens."""
    noun = "request" if report.logged or report.chats == report.documents else "document"
    # A count that is small because text was lost is no answer.
    sound = [count for count in report.counts if not count.lossy]
    first = (sound or report.counts)[0]
    about = "about " if first.chat_counting == "estimate" else ""
    verb = "takes" if report.documents == 1 else "take"
    tokens = f"{about}{counted(first.tokens, 'token')} with {title(first.tokenizer)}"
    sentence = f"{counted(report.documents, noun)} {verb} {tokens}"
    if first.cost is not None and not report.logged:
        sentence += f", which is {_cost(first)}{_input_alone(report)}"
    sentence += _overflow(report, first) + "."
    if report.logged:
        sentence += _logged_cost(report, first)
    alike = [
        c for c in sound if (c.chat_counting == "content") == (first.chat_counting == "content")
    ]
    fewest = min(alike, key=lambda count: count.tokens, default=first)
    if first.tokens and (saving := 1 - fewest.tokens / first.tokens) >= 0.01:
        sentence += f" {title(fewest.tokenizer)} needs {saving:.0%} fewer tokens."
    return sentence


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
        yield f"The cost of {listed(models, _MODELS_NAMED)} is unknown: {why}."
    for what, chats in report.uncounted.items():
        yield f"Not counted, in {counted(chats, 'request')}: {what}."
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
    return f"{size} in all, read as {'; '.join(ways)}.{_left_out(report)}"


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


def _left_out(report: CorpusReport) -> str:
    parts = [
        counted(number, "binary file")
        if why == "binary"
        else f"{number:,} {why} {'file or folder' if number == 1 else 'files or folders'}"
        for why, number in report.left_out.items()
    ]
    return f" Left out: {listed(parts)}." if parts else ""


def _logged_cost(report: CorpusReport, first: CorpusCount) -> str:
    """The cost on the models that the log names, and then on the one that was chosen."""
    priced = [row for row in report.logged if row.cost is not None]
    cost = format_money(sum(row.cost or 0 for row in priced)) + _input_alone(report)
    only = report.logged[0].model if len(report.logged) == 1 else None
    sentence = (
        f" On {f'{only}, as logged' if only else 'the models that the log names'}, the cost is"
    )
    if not priced:
        sentence += " unknown."
    elif others := report.documents - sum(row.documents for row in priced):
        sentence += f" {cost}, not counting {counted(others, 'request')} of unknown cost."
    else:
        sentence += f" {cost}."
    if first.cost is not None and format_money(first.cost) != format_money(report.logged_cost):
        sentence += f" It would be {_cost(first)}{' alone' * bool(first.price.model)}."
    return sentence


def _cost(count: CorpusCount) -> str:
    model = f"on {count.price.model}" if count.price.model else "at your price"
    return f"{format_money(count.cost)} {model}"


def _input_alone(report: CorpusReport) -> str:
    is_log = report.chats or report.logged
    return " for the input alone" if is_log and not report.counts[0].reply_tokens else ""


def _overflow(report: CorpusReport, count: CorpusCount) -> str:
    if count.overflowing_documents is None:
        return ""
    over, window = count.overflowing_documents, f"the window of {count.window:,}"
    windows = {row.window for row in report.logged}
    if any(windows) and windows != {count.window}:
        over = sum(row.overflowing_documents or 0 for row in report.logged)
        window = "the window of the model named"
        window += ", where that is known" * (None in windows)
    return f"; {f'{over:,}' if over else 'none'} {'overflow' if over > 1 else 'overflows'} {window}"
