"""The layout of a corpus report."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain

from tokcore.catalog import full_title, title
from tokcore.catalog.prices import format_money
from tokcore.corpus.report import (
    CorpusCount,
    CorpusReport,
    CostlyWord,
    DocumentCounts,
    GroupCount,
    LongDocument,
)
from tokcore.render.document import Block, Bullets, Cell, Chart, Document, Heading, Paragraph, Table
from tokcore.render.reports import corpus_figures as figures
from tokcore.render.reports.corpus_sentences import (
    chat_notes,
    headline,
    how_it_was_read,
    overflow_note,
    warnings,
)
from tokcore.util.wording import percent

_LONGEST_LISTED = 10
_WORDS_LISTED = 10


def document(report: CorpusReport) -> Document:
    blocks = [*overview(report), *details(report)]
    return Document(f"Token count of {report.corpus}", blocks)


def overview(report: CorpusReport) -> Iterator[Block]:
    yield Paragraph(headline(report), "lead")
    for warning in warnings(report):
        yield Paragraph(warning, "warning")
    if report.first_skipped:
        yield Bullets(report.first_skipped)
    yield from _logged(report)
    if len(report.counts) > 1:
        yield Chart("Tokens in all", partial(figures.totals, report))
    yield Table(
        ["Tokenizer", "Tokens", _cost_title(report), "Overflowing", "Loss", "Vocabulary used"],
        [
            [
                full_title(count.tokenizer),
                count.tokens,
                format_money(count.cost),
                count.overflowing_documents,
                _loss(count),
                count.vocabulary_used
                and f"{count.vocabulary_used:,} ({count.vocabulary_share:.1%})",
            ]
            for count in report.counts
        ],
    )
    yield Paragraph(how_it_was_read(report), "note")


def details(report: CorpusReport, overflowing_listed: int = 20) -> Iterator[Block]:
    """What the reader asked for comes first: the groups, and the documents that overflow."""
    if report.by is not None:
        yield from _groups(report)
    lengths, longest = _lengths(report), _longest(report, overflowing_listed)
    yield from chain(longest, lengths) if _any_overflow(report) else chain(lengths, longest)
    yield from _cost(report)
    yield from _words(report.counts)


def listed_part(report: CorpusReport, overflowing_listed: int) -> CorpusReport:
    """The report without the words and documents that `details` does not list."""
    counts = tuple(
        count.model_copy(
            update={
                "longest": _listed_documents(report, count, overflowing_listed),
                "costliest_words": _listed_words(count, len(report.counts)),
            }
        )
        for count in report.counts
    )
    groups = tuple(group.model_copy(update={"costliest_words": ()}) for group in report.groups)
    return report.model_copy(update={"counts": counts, "groups": groups, "frequencies": None})


def _listed_documents(
    report: CorpusReport, count: CorpusCount, overflowing_listed: int
) -> tuple[LongDocument, ...]:
    if count.overflowing_documents:
        return count.longest[: min(count.overflowing_documents, overflowing_listed)]
    # Where nothing overflows, the tokenizers' lists are much the same.
    is_listed = count is report.counts[0] and not _any_overflow(report)
    return count.longest[:_LONGEST_LISTED] if is_listed else ()


def _listed_words(count: CorpusCount, tokenizers: int) -> tuple[CostlyWord, ...]:
    return count.costliest_words[: max(_WORDS_LISTED // tokenizers, 3)]


def _any_overflow(report: CorpusReport) -> bool:
    return any(count.overflowing_documents for count in report.counts)


def _cost_title(report: CorpusReport) -> str:
    return "Cost on one model" if report.logged else "Cost"


def _logged(report: CorpusReport) -> Iterator[Block]:
    if not report.logged:
        return
    yield Table(
        ["Model in the log", "Cost", "Requests", "Tokens", "Window", "Overflowing", "Priced as"],
        [
            [
                *(row.model, format_money(row.cost), row.documents, row.tokens),
                *(row.window, row.overflowing_documents, row.price.label if row.price else None),
            ]
            for row in report.logged
        ],
    )


def _lengths(report: CorpusReport) -> Iterator[Block]:
    yield Heading("Length and overflow")
    yield Chart("Documents by their length in tokens", partial(figures.lengths, report))
    yield Table(
        ["Tokenizer", "Median", "95th", "99th", "Longest", "Window", "Overflowing", "Tokens cut"],
        [
            [
                *(title(count.tokenizer), count.median, count.p95, count.p99, count.max),
                *(count.window, count.overflowing_documents, count.cut_tokens),
            ]
            for count in report.counts
        ],
    )
    if notes := [note for count in report.counts if (note := overflow_note(count))]:
        yield Paragraph(" ".join(notes), "note")


def _longest(report: CorpusReport, overflowing_listed: int) -> Iterator[Block]:
    for count in report.counts:
        over = count.overflowing_documents or 0
        listed = _listed_documents(report, count, overflowing_listed)
        if not listed:
            continue
        columns: dict[str, Sequence[Cell]] = {"Where": [each.place for each in listed]}
        if any(each.id for each in listed):
            columns["Id"] = [each.id or "" for each in listed]
        if report.by is not None:
            columns["Group"] = [each.group for each in listed]
        columns["Tokens"] = [each.tokens for each in listed]
        if over and count.window:
            columns["Over by"] = [each.tokens + each.added_tokens - count.window for each in listed]
            yield Heading(f"Over {count.window:,} tokens with {title(count.tokenizer)}")
        else:
            yield Heading(f"Longest with {title(count.tokenizer)}")
        yield _table(columns)
        if over > len(listed):
            shown = f"These are the {len(listed)} longest of {over:,}"
            yield Paragraph(f"{shown}; the export has the count of every document.", "note")


def _cost(report: CorpusReport) -> Iterator[Block]:
    yield Heading(_cost_title(report))
    counts, replies = report.counts, any(count.reply_tokens for count in report.counts)
    columns: dict[str, Sequence[Cell]] = {
        "Tokenizer": [title(count.tokenizer) for count in counts],
        "Cost": [format_money(count.cost) for count in counts],
        "Model": [count.price.label for count in counts],
        "Input": [count.tokens - count.reply_tokens for count in counts],
        "Per million in": [format_money(count.price.input_price) for count in counts],
    }
    if replies:
        columns["Output"] = [count.reply_tokens for count in counts]
        columns["Per million out"] = [format_money(count.price.output_price) for count in counts]
    yield _table(columns)
    notes = ["Each document is sent once, whole, with no cache or batch discount."]
    if replies:
        notes.append("The reply to each request is priced as output.")
    elif report.chats:
        notes.append("No request has a reply, so the cost is of the input alone.")
    if sources := dict.fromkeys(count.price.source for count in counts if count.price.source):
        notes.append(f"Prices: {'; '.join(sources)}.")
    yield Paragraph(" ".join([*notes, *chat_notes(report)]), "note")


def _groups(report: CorpusReport) -> Iterator[Block]:
    yield Heading(f"By {report.by}")
    yield Chart("Tokens in the largest groups", partial(figures.groups, report))
    groups = report.groups
    columns: dict[str, Sequence[Cell]] = {
        "Group": [count.group for count in groups],
        "Tokenizer": [title(count.tokenizer) for count in groups],
        "Documents": [count.documents for count in groups],
        "Tokens": [count.tokens for count in groups],
        "Cost as logged": list(map(_logged_cost, groups)),
        _cost_title(report): [format_money(count.cost) for count in groups],
        "Median": [count.median for count in groups],
        "95th": [count.p95 for count in groups],
        "99th": [count.p99 for count in groups],
        "Overflowing": [count.overflowing_documents for count in groups],
        "Tokens cut": [count.cut_tokens for count in groups],
        "Loss": [_loss(count) for count in groups],
        "Vocabulary used": [count.vocabulary_used for count in groups],
    }
    if not report.logged:
        del columns["Cost as logged"]
    yield _table(columns)


def _logged_cost(count: GroupCount) -> str:
    in_part = count.logged_cost is None and count.least_logged_cost is not None
    return "at least " * in_part + format_money(count.least_logged_cost)


def _words(counts: Sequence[CorpusCount]) -> Iterator[Block]:
    rows: list[list[Cell]] = [
        [
            title(count.tokenizer),
            word.word.replace(" ", "␣"),
            word.tokens_each,
            word.uses,
            word.tokens,
        ]
        for count in counts
        for word in _listed_words(count, len(counts))
    ]
    if rows:
        yield Heading("Costliest words")
        yield Table(["Tokenizer", "Word", "Tokens each", "Uses", "Tokens in all"], rows)
        note = "Words of three or more tokens; ␣ marks a token that starts with a space."
        if not all(count.words_exact for count in counts):
            note += " Rare words were forgotten on the way, so uses are lower bounds."
        yield Paragraph(note, "note")


def _table(columns: dict[str, Sequence[Cell]]) -> Table:
    return Table(list(columns), list(zip(*columns.values(), strict=True)))


def _loss(count: DocumentCounts) -> str:
    return percent(count.loss, 2 if count.loss else 0) + " (lossy)" * count.lossy
