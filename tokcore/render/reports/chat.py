"""A chat's count."""

from tokcore.catalog import full_title
from tokcore.chat.report import ChatReport
from tokcore.render.document import Block, Document, Facts, Paragraph, Verbatim


def document(report: ChatReport) -> Document:
    about = "about " if report.estimated else ""
    figures = [
        ("Tokens", f"{about}{report.tokens:,}"),
        ("Content", f"{report.content_tokens:,}"),
        ("Overhead", f"{about}{report.overhead_tokens:,}"),
    ]
    blocks: list[Block] = [Facts(figures), *(Paragraph(note, "note") for note in report.notes)]
    if report.text is not None:
        blocks.append(Verbatim(report.text))
    return Document(f"The chat in {full_title(report.tokenizer)}", blocks)
