"""One chat under several tokenizers, part by part."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from tokcore.catalog import title
from tokcore.chat.report import ChatReport
from tokcore.chat.segments import PART_KINDS
from tokcore.render.document import Block, Cell, Paragraph, Table
from tokcore.render.reports.counts import NamedCount, headline
from tokcore.util.wording import counted, listed

_NAMED = 3


def named_count(report: ChatReport) -> NamedCount:
    kinds: Counter[str] = Counter()
    for part in report.parts:
        kinds[part.kind] += part.tokens
    return NamedCount(
        report.tokenizer,
        title(report.tokenizer),
        report.tokens,
        report.lossy,
        parts=tuple(kinds.items()),
        output_tokens=kinds["reply"],
    )


def summary(reports: Sequence[ChatReport]) -> Iterator[Block]:
    """Only complete counts are ranked."""
    first = next((report for report in reports if report.complete), reports[0])
    lead = f"With {title(first.tokenizer)}, this chat is {first.qualifier}"
    lead += counted(first.tokens, "token")
    if parts := named_count(first).parts:
        kind, tokens = max(parts, key=lambda part: part[1])
        lead += f". The largest part is the {_plural(kind, first)}, at {tokens / first.tokens:.0%}"
    yield Paragraph(f"{lead}.", "lead")
    complete = [named_count(report) for report in reports if report.complete]
    if len(complete) > 1:
        yield Paragraph(headline(complete))
    if partial := [report for report in reports if not report.complete]:
        missing = dict.fromkeys(u.part for each in partial for u in each.uncounted if u.missing)
        names = listed([title(report.tokenizer) for report in partial])
        whose = f" for {names}" * bool(complete)
        yield Paragraph(
            f"Not counted{whose}: {listed(list(missing), _NAMED)}. "
            "An incomplete count is a minimum, and is not ranked.",
            "warning",
        )


def details(reports: Sequence[ChatReport]) -> Iterator[Block]:
    counts = [{part.label: part.tokens for part in report.parts} for report in reports]
    order = {part.label: PART_KINDS.index(part.kind) for each in reports for part in each.parts}
    rows: list[list[Cell]] = [
        [label, *(each.get(label, 0) for each in counts)]
        for label in sorted(order, key=order.__getitem__)
    ]
    rows.append(["Total", *(report.tokens for report in reports)])
    names = [f"{title(report.tokenizer)} ({_accuracy(report)})" for report in reports]
    yield Table(["Part", *names], rows)
    noted: dict[str, list[str]] = {}
    for report in reports:
        for note in report.notes:
            noted.setdefault(note, []).append(title(report.tokenizer))
    for note, titles in noted.items():
        whose = "" if len(titles) == len(reports) else f" ({listed(titles)})"
        yield Paragraph(f"{note.removesuffix('.')}{whose}.", "note")


def _accuracy(report: ChatReport) -> str:
    return "incomplete" if not report.complete else "estimate" if report.estimated else "exact"


def _plural(kind: str, report: ChatReport) -> str:
    is_several = kind == "tool schema" and sum(part.kind == kind for part in report.parts) > 1
    return kind + "s" * is_several
