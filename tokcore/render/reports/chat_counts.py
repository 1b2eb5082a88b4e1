"""One chat under several tokenizers: content against overhead."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from tokcore.catalog import title
from tokcore.render import charts
from tokcore.render.document import Block, Chart, Paragraph, Table
from tokcore.render.palette import NEUTRAL, colours_for

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

    from tokcore.chat.report import ChatReport


def blocks(reports: Sequence[ChatReport]) -> list[Block]:
    first = reports[0]
    lead = (
        f"With {title(first.tokenizer)}, this chat is {'about ' * first.estimated}"
        f"{first.tokens:,} tokens: {first.content_tokens:,} of content and "
        f"{first.overhead_tokens:,} of overhead."
    )
    table = Table(
        ["Tokenizer", "Tokens", "Content", "Overhead", "Framing"],
        [
            (
                title(report.tokenizer),
                report.tokens,
                report.content_tokens,
                report.overhead_tokens,
                "estimate" if report.estimated else "its own template",
            )
            for report in reports
        ],
    )
    noted: dict[str, list[str]] = {}
    for report in reports:
        for note in report.notes:
            noted.setdefault(note, []).append(title(report.tokenizer))
    return [
        Paragraph(lead, "lead"),
        Chart("Content (solid) and overhead (hatched)", lambda: _bars(reports)),
        table,
        *(Paragraph(f"{', '.join(names)}: {note}", "note") for note, names in noted.items()),
    ]


def _bars(reports: Sequence[ChatReport]) -> Figure:
    names = [title(report.tokenizer) for report in reports]
    colours = list(colours_for(report.tokenizer for report in reports).values())
    bar = {"type": "bar", "orientation": "h", "y": charts.labels(names)}
    content = {"x": [report.content_tokens for report in reports], "marker": {"color": colours}}
    overhead = {
        "x": [report.overhead_tokens for report in reports],
        "marker": {"color": NEUTRAL, "pattern": {"shape": "/"}},
    }
    return charts.figure(
        [bar | content | {"name": "Content"}, bar | overhead | {"name": "Overhead"}],
        height=charts.bar_height(len(reports)),
        barmode="stack",
        showlegend=False,
        xaxis={"title": "Tokens"},
        yaxis=charts.category_axis(names, top_down=True),
    )
