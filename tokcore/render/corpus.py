"""The layout of a corpus report."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain

from tokcore.catalog.prices import format_money
from tokcore.corpus.report import CorpusCount, CorpusReport, Count
from tokcore.render import corpus_figures as figures
from tokcore.render.corpus_sentences import chat_notes, headline, how_it_was_read, warnings
from tokcore.render.document import Block, Bullets, Cell, Chart, Document, Heading, Paragraph, Table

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
    if len(report.counts) > 1:
        yield Chart("Tokens in all", partial(figures.totals, report))
    yield Table(
        ["Tokenizer", "Tokens", "Cost", "Overflowing", "Loss", "Vocabulary used"],
        [
            [
                count.tokenizer,
                count.tokens,
                format_money(count.cost),
                count.overflowing_documents,
                _loss(count),
                f"{count.vocabulary_used:,} ({count.vocabulary_share:.1%})",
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


def _any_overflow(report: CorpusReport) -> bool:
    return any(count.overflowing_documents for count in report.counts)


def _lengths(report: CorpusReport) -> Iterator[Block]:
    yield Heading("Length and overflow")
    yield Chart("Documents by their length in tokens", partial(figures.lengths, report))
    yield Table(
        ["Tokenizer", "Median", "95th", "99th", "Longest", "Window", "Overflowing", "Tokens cut"],
        [
            [
                *(count.tokenizer, count.median, count.p95, count.p99, count.max),
                *(count.window, count.overflowing_documents, count.cut_tokens),
            ]
            for count in report.counts
        ],
    )


def _longest(report: CorpusReport, overflowing_listed: int) -> Iterator[Block]:
    for count in report.counts:
        over = count.overflowing_documents or 0
        listed = count.longest[: min(over, overflowing_listed) or _LONGEST_LISTED]
        # Where nothing overflows, the tokenizers' lists are much the same.
        if not over and (_any_overflow(report) or count is not report.counts[0]):
            continue
        columns: dict[str, Sequence[Cell]] = {"Where": [each.place for each in listed]}
        if any(each.id for each in listed):
            columns["Id"] = [each.id or "" for each in listed]
        if report.by is not None:
            columns["Group"] = [each.group for each in listed]
        columns["Tokens"] = [each.tokens for each in listed]
        if over and count.window:
            columns["Over by"] = [each.tokens - count.window for each in listed]
            yield Heading(f"Over {count.window:,} tokens with {count.tokenizer}")
        else:
            yield Heading(f"Longest with {count.tokenizer}")
        yield Table(list(columns), list(zip(*columns.values(), strict=True)))
        if over > len(listed):
            shown = f"These are the {len(listed)} longest of {over:,}"
            yield Paragraph(f"{shown}; the export has the count of every document.", "note")


def _cost(report: CorpusReport) -> Iterator[Block]:
    yield Heading("Cost")
    counts, replies = report.counts, any(count.reply_tokens for count in report.counts)
    columns: dict[str, Sequence[Cell]] = {
        "Tokenizer": [count.tokenizer for count in counts],
        "Cost": [format_money(count.cost) for count in counts],
        "Model": [count.price.label for count in counts],
        "Input": [count.tokens - count.reply_tokens for count in counts],
        "Per million in": [format_money(count.price.input_price) for count in counts],
    }
    if replies:
        columns["Output"] = [count.reply_tokens for count in counts]
        columns["Per million out"] = [format_money(count.price.output_price) for count in counts]
    yield Table(list(columns), list(zip(*columns.values(), strict=True)))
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
    yield Table(
        [
            *("Group", "Tokenizer", "Documents", "Tokens", "Median", "95th", "99th"),
            *("Overflowing", "Tokens cut", "Cost", "Loss", "Vocabulary used"),
        ],
        [
            [
                *(count.group, count.tokenizer, count.documents, count.tokens),
                *(count.median, count.p95, count.p99, count.overflowing_documents),
                *(count.cut_tokens, format_money(count.cost), _loss(count), count.vocabulary_used),
            ]
            for count in report.groups
        ],
    )


def _words(counts: Sequence[CorpusCount]) -> Iterator[Block]:
    rows: list[list[Cell]] = [
        [count.tokenizer, word.word.replace(" ", "␣"), word.tokens_each, word.uses, word.tokens]
        for count in counts
        for word in count.costliest_words[: max(_WORDS_LISTED // len(counts), 3)]
    ]
    if rows:
        yield Heading("Costliest words")
        yield Table(["Tokenizer", "Word", "Tokens each", "Uses", "Tokens in all"], rows)
        note = "Words of three or more tokens; ␣ marks a token that starts with a space."
        if not all(count.words_exact for count in counts):
            note += " Rare words were forgotten on the way, so uses are lower bounds."
        yield Paragraph(note, "note")


def _loss(count: Count) -> str:
    if not count.loss:
        return "0%"
    share = f"{count.loss:.2%}" if count.loss >= 0.0001 else "<0.01%"
    return f"{share} (lossy)" if count.lossy else share
