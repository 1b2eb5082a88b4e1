"""The layout of a corpus report."""

from collections.abc import Iterator, Sequence

from tokcore.catalog import title
from tokcore.catalog.prices import format_money
from tokcore.corpus.report import (
    CorpusCount,
    CorpusReport,
    CostlyWord,
    LongDocument,
)
from tokcore.render.document import Block, Bullets, Cell, Document, Heading, Paragraph, Table
from tokcore.render.reports import corpus_bill, model_table
from tokcore.render.reports.corpus_caching import caching
from tokcore.render.reports.corpus_figures import figures
from tokcore.render.reports.corpus_headline import headline
from tokcore.render.reports.corpus_ranking import groups, ranking
from tokcore.render.reports.corpus_sentences import (
    chat_notes,
    how_it_was_read,
    overflow_note,
    warnings,
)

_LONGEST_LISTED = 10
_WORDS_LISTED = 10


def document(report: CorpusReport) -> Document:
    blocks = [*overview(report), *figures(report)]
    for section in (
        *(corpus_bill.bill, corpus_bill.parts, caching, corpus_bill.days, models),
        *(ranking, groups, longest, lengths, cost, words, reading),
    ):
        blocks += section(report)
    return Document(f"Token count of {report.corpus}", blocks)


def overview(report: CorpusReport) -> Iterator[Block]:
    yield Paragraph(headline(report), "lead")
    yield from cautions(report)


def cautions(report: CorpusReport) -> Iterator[Block]:
    for warning in warnings(report):
        yield Paragraph(warning, "warning")
    if report.first_skipped:
        yield Bullets(report.first_skipped)


def reading(report: CorpusReport) -> Iterator[Block]:
    yield Paragraph(how_it_was_read(report), "note")


def subject(report: CorpusReport) -> str:
    return "this log" if report.chats or report.logged else "this corpus"


def models(report: CorpusReport) -> Iterator[Block]:
    if report.models:
        yield Heading("On all current models")
        yield model_table.lead(report.models, subject(report))
        yield from model_table.chart(report.models, subject(report))
        yield model_table.table(report.models)
        yield models_note(report)


def models_note(report: CorpusReport) -> Paragraph:
    note = (
        "Each model is priced on its own tokenizer's count, with no cache or batch discount and no "
        "hidden reasoning. The share of the window is that of the longest document."
    )
    return Paragraph(" ".join([note, *report.model_notes]), "note")


def listed_part(report: CorpusReport, overflowing_listed: int) -> CorpusReport:
    """The report without the words and documents that its sections do not list."""
    counts = tuple(
        count.model_copy(
            update={
                "longest": _listed_documents(report, count, overflowing_listed),
                "costliest_words": _listed_words(count, len(report.counts)),
            }
        )
        for count in report.counts
    )
    rows = tuple(group.model_copy(update={"costliest_words": ()}) for group in report.groups)
    return report.model_copy(update={"counts": counts, "groups": rows, "frequencies": None})


def _listed_documents(
    report: CorpusReport, count: CorpusCount, overflowing_listed: int
) -> tuple[LongDocument, ...]:
    if report.overflowing:
        return ()
    if count.overflowing_documents:
        return count.longest[: min(count.overflowing_documents, overflowing_listed)]
    # Where nothing overflows, the tokenizers' lists are much the same.
    is_listed = count is report.counts[0] and not any_overflow(report)
    return count.longest[:_LONGEST_LISTED] if is_listed else ()


def _listed_words(count: CorpusCount, tokenizers: int) -> tuple[CostlyWord, ...]:
    return count.costliest_words[: max(_WORDS_LISTED // tokenizers, 3)]


def any_overflow(report: CorpusReport) -> bool:
    return bool(report.overflowing) or any(count.overflowing_documents for count in report.counts)


def _cost_title(report: CorpusReport) -> str:
    return "Cost if every request went to one model" if report.logged else "Cost"


def lengths(report: CorpusReport) -> Iterator[Block]:
    if report.has_only_usage:
        return
    yield Heading("Length and overflow")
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


def longest(report: CorpusReport, overflowing_listed: int = 20) -> Iterator[Block]:
    yield from corpus_bill.overflowing(report, overflowing_listed)
    for count in () if report.has_only_usage else report.counts:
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
        yield Table.of(columns)
        if over > len(listed):
            shown = f"These are the {len(listed)} longest of {over:,}"
            yield Paragraph(f"{shown}; the export has the count of every document.", "note")


def cost(report: CorpusReport) -> Iterator[Block]:
    if report.has_only_usage:
        return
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
    yield Table.of(columns)
    notes = ["Each document is sent once, whole, with no cache or batch discount."]
    if replies:
        notes.append("The reply to each request is priced as output.")
    elif report.chats:
        notes.append("No request has a reply, so the cost is of the input alone.")
    if sources := dict.fromkeys(count.price.source for count in counts if count.price.source):
        notes.append(f"Prices: {'; '.join(sources)}.")
    yield Paragraph(" ".join([*notes, *chat_notes(report)]), "note")


def words(report: CorpusReport) -> Iterator[Block]:
    counts = report.counts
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
        yield Heading("Most expensive words")
        yield Table(["Tokenizer", "Word", "Tokens each", "Uses", "Tokens in all"], rows)
        note = "Words of three or more tokens; ␣ marks a token that starts with a space."
        if not all(count.words_exact for count in counts):
            note += " Rare words were dropped to limit memory, so uses are lower bounds."
        yield Paragraph(note, "note")
