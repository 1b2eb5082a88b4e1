"""The layout of the tokenizers' ranking on a corpus, overall and by group."""

from collections.abc import Iterator, Sequence

from tokcore.catalog import full_title, title
from tokcore.catalog.prices import format_money
from tokcore.corpus.report import CorpusReport, DocumentCounts, GroupCount
from tokcore.render.document import Block, Cell, Heading, Paragraph, Table
from tokcore.util.wording import listed, percent

_NO_VALUE = "–"
_TIE = 0.002
# Each measure's field, and 1 where lower is better.
_MEASURES = {
    "tokens a word": ("tokens_per_word", 1),
    "bytes a token": ("bytes_per_token", -1),
    "words kept whole": ("whole_word_share", -1),
    "vocabulary used": ("vocabulary_share", -1),
    "Rényi efficiency": ("renyi_efficiency", -1),
}


def ranking(report: CorpusReport) -> Iterator[Block]:
    if report.has_only_usage:
        return
    counts, several = sorted(report.counts, key=_by_rank), len(report.counts) > 1
    yield Heading("Tokenizers ranked" if several else "Tokenizer")
    columns: dict[str, Sequence[Cell]] = {"Tokenizer": [full_title(c.tokenizer) for c in counts]}
    yield Table.of(columns | _measures(counts, several))
    notes = [*_leaders([count for count in counts if count.rank])]
    if any(count.rank for count in counts) and not all(count.rank for count in counts):
        notes.append("A count that loses text or leaves out part of a request has no rank.")
    if all(count.tokens_per_word is None for count in counts) and counts[0].tokens_per_100_chars:
        notes.append("Words are not measured in scripts that put no spaces between them.")
    if notes:
        yield Paragraph(" ".join(notes), "note")


def groups(report: CorpusReport) -> Iterator[Block]:
    if report.by is None:
        return
    yield Heading(f"By {report.by}")
    rows = sorted(report.groups, key=lambda count: (count.group, _by_rank(count)))
    names: dict[str, Sequence[Cell]] = {
        "Group": [count.group for count in rows],
        "Tokenizer": [title(count.tokenizer) for count in rows],
    }
    columns = names | {
        "Documents": [count.documents for count in rows],
        "Tokens": [count.tokens for count in rows],
    }
    if report.logged:
        columns["Cost as logged"] = list(map(_logged_cost, rows))
    columns |= {
        "Cost on one model" if report.logged else "Cost": [format_money(c.cost) for c in rows],
        "Median": [count.median for count in rows],
        "95th": [count.p95 for count in rows],
        "99th": [count.p99 for count in rows],
        "Overflowing": [count.overflowing_documents for count in rows],
        "Tokens cut": [count.cut_tokens for count in rows],
    }
    yield Table.of(columns)
    yield Table.of(names | _measures(rows, len(report.counts) > 1))


def _by_rank(count: DocumentCounts) -> tuple[bool, int]:
    return count.rank is None, count.rank or 0


def _measures(counts: Sequence[DocumentCounts], ranked: bool) -> dict[str, Sequence[Cell]]:
    def cells(field: str, form: str) -> list[Cell]:
        values = (getattr(count, field) for count in counts)
        return [_NO_VALUE if value is None else format(value, form) for value in values]

    columns: dict[str, Sequence[Cell]] = {"Rank": cells("rank", "d")} if ranked else {}
    return columns | {
        "Tokens": [count.tokens for count in counts],
        "Tokens a word": cells("tokens_per_word", ",.2f"),
        "Bytes a token": cells("bytes_per_token", ",.2f"),
        "Words kept whole": cells("whole_word_share", ".1%"),
        "Distinct tokens": cells("vocabulary_used", ",d"),
        "Vocabulary used": cells("vocabulary_share", ".1%"),
        "Rényi efficiency": cells("renyi_efficiency", ".3f"),
        "Loss": [percent(c.loss, 2 if c.loss else 0) + " (lossy)" * c.lossy for c in counts],
    }


def _leaders(counts: Sequence[DocumentCounts]) -> Iterator[str]:
    led: dict[str, list[str]] = {}
    for measure, (field, sign) in _MEASURES.items():
        values = sorted((sign * v, c.tokenizer) for c in counts if (v := getattr(c, field)))
        if len(values) > 1 and values[1][0] - values[0][0] > _TIE * abs(values[0][0]):
            led.setdefault(values[0][1], []).append(measure)
    for tokenizer, measures in led.items():
        yield f"{title(tokenizer)} leads on {listed(measures)}."


def _logged_cost(count: GroupCount) -> str:
    in_part = count.logged_cost is None and count.least_logged_cost is not None
    return "at least " * in_part + format_money(count.least_logged_cost)
