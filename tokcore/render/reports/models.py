"""The layout of one text or request on many models."""

from __future__ import annotations

from collections.abc import Iterator

from tokcore.analysis.models_report import ModelsReport
from tokcore.render.document import Block, Document, Paragraph
from tokcore.render.reports import model_table
from tokcore.util.wording import counted, listed


def document(report: ModelsReport) -> Document:
    return Document(f"This {report.subject} on each model", list(blocks(report)))


def blocks(report: ModelsReport) -> Iterator[Block]:
    yield model_table.lead(report.rows, priced(report), report.needs.budget)
    yield model_table.table(report.rows)
    yield from model_table.chart(report.rows, priced(report), report.needs.budget)
    yield from notes(report)


def priced(report: ModelsReport) -> str:
    """What the costs are for."""
    return counted(report.needs.requests, "request")


def notes(report: ModelsReport) -> Iterator[Block]:
    needs = report.needs
    if needs.use_case == "generation":
        sentences = ["The text is priced as output."]
    elif needs.reply:
        sentences = [f"Costs include a reply of {counted(needs.reply, 'token')}."]
    else:
        sentences = [f"Costs are for the {report.subject} alone, with no added reply."]
    if any(row.accuracy == "estimate" for row in report.rows):
        sentences.append("An estimate means that the tokenizer or the chat format is not public.")
    if report.sources:
        sentences.append(f"$/M is US dollars per million tokens, from {listed(report.sources)}.")
    sentences.append("The order says nothing about a model's quality.")
    yield from (Paragraph(note, "note") for note in [*report.notes, " ".join(sentences)])
