"""The layout of a log's bill, and of where its tokens go."""

from collections.abc import Iterator, Sequence

from tokcore.catalog import title
from tokcore.catalog.prices import format_money
from tokcore.corpus.logs.report import LoggedModel, LogPart
from tokcore.corpus.report import CorpusReport
from tokcore.render.document import Block, Cell, Heading, Paragraph, Table
from tokcore.util.wording import counted, listed, rough_percent

_MODELS_NAMED = 5


def bill(report: CorpusReport) -> Iterator[Block]:
    if not (rows := report.logged):
        return
    yield Heading("Cost by model")
    columns: dict[str, Sequence[Cell]] = {
        "Model in the log": [row.model for row in rows],
        "Cost": ["at least " * row.at_least + format_money(row.cost) for row in rows],
        "Requests": [row.documents for row in rows],
        "Basis": list(map(_basis, rows)),
        "Tokens": [row.tokens for row in rows],
    }
    optional: dict[str, Sequence[Cell]] = {
        "Cached": [row.cached_tokens for row in rows],
        "Reasoning": [row.reasoning_tokens for row in rows],
        "Overflowing": [row.overflowing_documents for row in rows],
    }
    columns |= {name: cells for name, cells in optional.items() if any(cells)}
    columns["Window"] = [row.window for row in rows]
    columns["Priced as"] = [row.price.label if row.price else None for row in rows]
    yield Table.of(columns)
    notes = list(_bill_notes(rows))
    if report.logged_cost and not report.days:
        notes.append(
            "The log has no times in a form such as 2026-03-01 10:00, so the rates are today's "
            "and there is no cost by day."
        )
    yield Paragraph(" ".join(notes), "note")


def overflowing(report: CorpusReport, most_listed: int) -> Iterator[Block]:
    if not (rows := report.overflowing[:most_listed]):
        return
    yield Heading("Requests that overflow")
    columns: dict[str, Sequence[Cell]] = {"Where": [each.place for each in rows]}
    if any(each.id for each in rows):
        columns["Id"] = [each.id or "" for each in rows]
    columns |= {
        "Model": [each.model for each in rows],
        "Tokens": [each.tokens for each in rows],
        "Over by": [each.tokens - each.window for each in rows],
        "Cost": [format_money(each.cost) for each in rows],
    }
    yield Table.of(columns)
    note = "Tokens include the reply, and are as billed or by the model's own tokenizer."
    if (over := sum(row.overflowing_documents or 0 for row in report.logged)) > len(rows):
        note += f" These are the {len(rows)} longest of {over:,}; the export marks them all."
    yield Paragraph(note, "note")


def days(report: CorpusReport) -> Iterator[Block]:
    if not report.days:
        return
    yield Heading("Cost by day")
    rows: list[list[Cell]] = [
        [str(each.day), each.documents, format_money(each.cost)] for each in report.days
    ]
    yield Table(["Day (UTC)", "Requests", "Cost"], rows)
    if undated := report.documents - sum(each.documents for each in report.days):
        requests = counted(undated, "request")
        yield Paragraph(
            f"This leaves out {requests} with no readable time or no known cost.", "note"
        )


def parts(report: CorpusReport) -> Iterator[Block]:
    if not report.parts:
        return
    total = max(report.counts[0].tokens, 1)
    yield Heading("Where the tokens go")
    columns: dict[str, Sequence[Cell]] = {
        "Part": list(map(_part_name, report.parts)),
        "Tokens": [part.tokens for part in report.parts],
        "Share of tokens": [rough_percent(part.tokens / total) for part in report.parts],
    }
    note = f"Tokens are counted with {title(report.counts[0].tokenizer)}."
    if report.parts[0].cost is not None:
        columns["Cost"] = [format_money(part.cost) for part in report.parts]
        columns["Share of cost"] = [rough_percent(part.cost_share or 0) for part in report.parts]
        note += " A request's input cost is shared among its parts by their tokens."
    if not all(part.tokens for part in report.parts):
        note += " A part with no tokens was billed, but its text is not in the log."
    if report.has_only_usage:
        columns = {name: cells for name, cells in columns.items() if "token" not in name.lower()}
        note = "The log has no text, so its input cannot be split into parts."
    yield Table.of(columns)
    yield Paragraph(note, "note")


def _part_name(part: LogPart) -> str:
    kind = part.kind.capitalize()
    return kind if part.name == part.kind else f"{kind}: {part.name}"


def _basis(row: LoggedModel) -> str:
    numbers = {
        "billed": row.billed_documents,
        "estimated": row.estimated_documents,
        "failed": row.failed_documents,
        "replayed": row.replayed_documents,
        "unpriced": row.unpriced,
    }
    found = {basis: number for basis, number in numbers.items() if number}
    if len(found) == 1:
        return next(iter(found))
    return ", ".join(f"{number:,} {basis}" for basis, number in found.items())


def _bill_notes(rows: Sequence[LoggedModel]) -> Iterator[str]:
    if any(row.billed_documents for row in rows):
        yield (
            "A billed request is priced from its usage, at the listed rates of its date, with "
            "cache and batch discounts."
        )
    if any(row.estimated_documents for row in rows):
        yield "An estimated request has no usage in the log, so its model's tokenizer counts it."
    if low := [row.model for row in rows if row.at_least]:
        yield (
            f"The estimate for {listed(low, _MODELS_NAMED)} is a lower bound: the log does not "
            "hold all that is billed, such as hidden reasoning."
        )
    if failed := sum(row.failed_documents for row in rows):
        yield f"{counted(failed, 'request')} failed with an error, which is not billed."
    if any(row.replayed_documents for row in rows):
        yield "A replayed request was answered from a gateway's cache, and is not billed."
    if sources := dict.fromkeys(row.price.source for row in rows if row.price and row.price.source):
        yield f"Prices: {'; '.join(sources)}."
