"""A corpus report's warnings and notes."""

from collections.abc import Iterator

from tokcore.catalog import title
from tokcore.corpus.report import CorpusCount, CorpusReport
from tokcore.documents.shard import NO_LABEL
from tokcore.render.reports.caveats import caveat_notes
from tokcore.util.wording import counted, listed

_MODELS_NAMED, _UNCOUNTED_NAMED = 5, 4
_FORMATS = {
    "lines": "plain text, one document per line",
    "files": "plain text, one document per file",
    "jsonl": "JSON Lines",
    "json": "JSON",
    "csv": "CSV",
    "parquet": "Parquet",
}


def warnings(report: CorpusReport) -> Iterator[str]:
    for count in report.counts:
        name = title(count.tokenizer)
        if count.lossy:
            yield (
                f"{name} loses {count.loss:.1%} of the characters, as unknown or "
                "dropped, so its count is too low to compare."
            )
        if count.chat_counting == "content" and not report.has_only_usage:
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
    if not report.models:
        yield from report.model_notes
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
    if report.trace_steps:
        spans = counted(report.trace_steps, "Langfuse span")
        text += f" Left out: {spans}, since only generations are calls to a model."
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
            yield f"With {name}, framing and schemas add {framing} to the messages' text."
        elif count.chat_counting == "estimate":
            yield f"With {name}, framing and schemas add an estimated {framing}."


def _uncounted(report: CorpusReport, unsent: bool) -> str:
    found = [each for each in report.uncounted.items() if (each[0] in report.unsent) == unsent]
    found.sort(key=lambda each: -each[1])
    parts = [f"{what} (in {counted(chats, 'request')})" for what, chats in found]
    more = len(parts) - _UNCOUNTED_NAMED
    rest = [f"and {more:,} more, which the JSON report lists"] * (more > 0)
    return "; ".join(parts[:_UNCOUNTED_NAMED] + rest)


def _left_out(report: CorpusReport) -> str:
    nouns = {"binary": "binary file", "hidden": "hidden folder"}
    parts = [
        counted(number, nouns[why])
        if why in nouns
        else f"{number:,} {why} {'file or folder' if number == 1 else 'files or folders'}"
        for why, number in report.left_out.items()
    ]
    return f" Left out: {listed(parts)}." if parts else ""
