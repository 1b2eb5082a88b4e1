"""The layout of tokens on held-out text against vocabulary size."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from tokcore.catalog import title
from tokcore.edit.reports import CurvePoint, SizeCurve
from tokcore.render import charts
from tokcore.render.document import Block, Chart, Document, Paragraph, Table
from tokcore.util.wording import percent

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

TITLE = "Tokens on held-out text against vocabulary size"
_MOST_TICKS = 8


def document(curve: SizeCurve) -> Document:
    blocks: list[Block] = [
        Chart(TITLE, lambda: figure(curve)),
        table(curve),
        *(Paragraph(limit.explanation, "warning") for limit in curve.limits),
        Paragraph(method(curve), "note"),
    ]
    return Document(f"Sizes for {title(curve.tokenizer)}", blocks)


def method(curve: SizeCurve) -> str:
    return (
        f"Measured on {curve.held_out_characters:,} characters of the corpus that were held out. "
        "The step itself uses all of the corpus."
    )


def table(curve: SizeCurve) -> Table:
    moved = "Removed" if curve.kind == "trim" else "New tokens"
    return Table(
        ["Size", moved, "Held-out tokens", "Against today", "Unknown tokens", "Lost"],
        [
            [
                point.size,
                abs(point.size - curve.current.size),
                point.tokens,
                _against_today(curve, point),
                point.unknown_tokens,
                None if point.lost_share is None else percent(point.lost_share),
            ]
            for point in curve.points
        ],
    )


def figure(curve: SizeCurve, chosen: int | None = None) -> Figure:
    """A trim by its size, an extension by its number of new tokens; the `chosen` size is marked."""
    amounts = [curve.amount(point.size) for point in curve.points]
    at = chosen and curve.amount(chosen)
    line = {
        "type": "scatter",
        "mode": "lines+markers+text",
        "x": amounts,
        "y": [point.tokens for point in curve.points],
        "text": [_against_today(curve, point) for point in curve.points],
        "textposition": "top right",
        "cliponaxis": False,
        "line": {"color": charts.ACCENT},
        "marker": {
            "size": 11,
            "symbol": ["x" if point.lossy else "circle" for point in curve.points],
            "color": [charts.BAD if point.lossy else charts.ACCENT for point in curve.points],
        },
        "unselected": {"marker": {"opacity": 1}},
        "hovertemplate": "%{x:,}: %{y:,} tokens, %{text}<extra></extra>",
    }
    mark = {"type": "line", "x0": at, "x1": at, "yref": "paper", "y0": 0, "y1": 1}
    across: dict[str, object] = {"title": "New tokens", "tickformat": ","}
    if curve.kind == "trim":
        across = {
            "title": "Vocabulary size",
            "type": "log",
            "tickvals": _spread(amounts),
            "tickangle": 0,
            "tickformat": ".2s",
        }
    return charts.figure(
        [line],
        height=320,
        xaxis=across,
        yaxis={"title": "Held-out tokens", "tickformat": ","},
        shapes=[mark | {"line": {"color": charts.MUTED, "dash": "dot"}}] if chosen else [],
        showlegend=False,
        # Room for the last point's label.
        margin={"r": 40},
    )


def _spread(sizes: Sequence[int]) -> list[int]:
    """Those that lie far enough apart on a log axis for their labels to fit on a phone."""
    step = (sizes[-1] / sizes[0]) ** (1 / _MOST_TICKS)
    ticks = [sizes[0]]
    for size in sizes[1:]:
        if size >= ticks[-1] * step:
            ticks.append(size)
    return ticks


def _against_today(curve: SizeCurve, point: CurvePoint) -> str:
    if point.lossy:
        return "lossy"
    if point == curve.current or not curve.current.tokens:
        return "today"
    return f"{point.tokens / curve.current.tokens - 1:+.1%}"
