"""A chat's count."""

from tokcore.catalog import full_title
from tokcore.chat.report import ChatReport
from tokcore.render.document import Block, Document, Facts, Paragraph, Table, Verbatim


def document(report: ChatReport) -> Document:
    figures = [
        ("Tokens", f"{report.qualifier}{report.tokens:,}"),
        ("Content", f"{report.content_tokens:,}"),
        ("Overhead", f"{'about ' * report.estimated}{report.overhead_tokens:,}"),
    ]
    rows = [
        (part.label, part.tokens, f"{part.tokens / report.tokens:.0%}") for part in report.parts
    ]
    blocks: list[Block] = [Facts(figures), Table(["Part", "Tokens", "Share"], rows)]
    blocks += (Paragraph(note, "note") for note in report.notes)
    if report.text is not None:
        blocks.append(Verbatim(report.text))
    return Document(f"The chat in {full_title(report.tokenizer)}", blocks)
