"""What a corpus report says in words."""

from collections.abc import Iterator

from tokcore.catalog.prices import format_money
from tokcore.corpus.report import CorpusCount, CorpusReport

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
    noun = "request" if report.chats == report.documents else "document"
    # A count that is small because text was lost is no answer.
    sound = [count for count in report.counts if not count.lossy]
    first = (sound or report.counts)[0]
    about = "about " if first.chat_counting == "estimate" else ""
    verb = "takes" if report.documents == 1 else "take"
    tokens = f"{about}{_many(first.tokens, 'token')} with {first.tokenizer}"
    sentence = f"{_many(report.documents, noun)} {verb} {tokens}"
    if first.cost is not None:
        model = f"on {first.price.model}" if first.price.model else "at your price"
        sentence += f", which is {format_money(first.cost)} {model}"
        if report.chats and not first.reply_tokens:
            sentence += " for the input alone"
    sentence += _overflow(first) + "."
    alike = [
        c for c in sound if (c.chat_counting == "content") == (first.chat_counting == "content")
    ]
    fewest = min(alike, key=lambda count: count.tokens, default=first)
    if first.tokens and (saving := 1 - fewest.tokens / first.tokens) >= 0.01:
        sentence += f" {fewest.tokenizer} needs {saving:.0%} fewer tokens."
    return sentence


def warnings(report: CorpusReport) -> Iterator[str]:
    for count in report.counts:
        if count.lossy:
            yield (
                f"{count.tokenizer} loses {count.loss:.1%} of the characters, as unknown or "
                "dropped, so its count is too low to compare."
            )
        if count.chat_counting == "content":
            yield (
                f"{count.tokenizer} has no chat template, so only the messages' text is counted: "
                "a real request is longer."
            )
    for what, chats in report.uncounted.items():
        yield f"Not counted, in {_many(chats, 'request')}: {what}."
    if report.skipped:
        first = f", the first {len(report.first_skipped)} of them" * (
            report.skipped > len(report.first_skipped)
        )
        yield f"Skipped {_many(report.skipped, 'bad record')}{first}:"


def how_it_was_read(report: CorpusReport) -> str:
    ways = [
        _FORMATS.get(source.format, source.format)
        + (f", from the field {source.field!r}" if source.field else "")
        + (f" ({source.documents:,})" if len(report.sources) > 1 else "")
        for source in report.sources
    ]
    size = f"{_many(report.documents, 'document')} of {_many(report.characters, 'character')}"
    return f"{size} in all, read as {'; '.join(ways)}."


def chat_notes(report: CorpusReport) -> Iterator[str]:
    for count in report.counts:
        framing = _many(count.framing_tokens, "token")
        if count.chat_counting == "exact":
            yield f"With {count.tokenizer}, the chat template adds {framing} to the messages' text."
        elif count.chat_counting == "estimate":
            yield f"With {count.tokenizer}, chat framing adds an estimated {framing}."


def _overflow(count: CorpusCount) -> str:
    if count.overflowing_documents is None:
        return ""
    verb = "overflows" if count.overflowing_documents <= 1 else "overflow"
    number = f"{count.overflowing_documents:,}" if count.overflowing_documents else "none"
    return f"; {number} {verb} the window of {count.window:,}"


def _many(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
