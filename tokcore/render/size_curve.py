"""The layout of tokens on held-out text against vocabulary size."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tokcore.edit.reports import CurvePoint, SizeCurve
from tokcore.render import charts
from tokcore.render.document import Chart, Document, Paragraph, Table

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

TITLE = "Tokens on held-out text against vocabulary size"


def document(curve: SizeCurve) -> Document:
    blocks = [Chart(TITLE, lambda: figure(curve)), table(curve), Paragraph(method(curve), "note")]
    return Document(f"Sizes for {curve.tokenizer}", blocks)  # type: ignore[arg-type]


def method(curve: SizeCurve) -> str:
    return (
        f"Measured on {curve.held_out_characters:,} characters of the corpus that were held out. "
        "The step itself uses all of the corpus."
    )


def table(curve: SizeCurve) -> Table:
    moved = "Removed" if curve.kind == "trim" else "New tokens"
    return Table(
        ["Size", moved, "Held-out tokens", "Against today", "Unknown tokens"],
        [
            [
                point.size,
                abs(point.size - curve.current.size),
                point.tokens,
                _against_today(curve, point),
                point.unknown_tokens,
            ]
            for point in curve.points
        ],
    )


def figure(curve: SizeCurve, chosen: int | None = None) -> Figure:
    """A trim by its size, an extension by its number of new tokens; `chosen` is marked."""
    trim = curve.kind == "trim"
    line = {
        "type": "scatter",
        "mode": "lines+markers+text",
        "x": [point.size - (0 if trim else curve.current.size) for point in curve.points],
        "y": [point.tokens for point in curve.points],
        "text": [_against_today(curve, point) for point in curve.points],
        "textposition": "top center",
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
    mark = {"type": "line", "x0": chosen, "x1": chosen, "yref": "paper", "y0": 0, "y1": 1}
    across = {"title": "Vocabulary size", "type": "log"} if trim else {"title": "New tokens"}
    return charts.figure(
        [line],
        height=320,
        xaxis=across,
        yaxis={"title": "Held-out tokens"},
        shapes=[mark | {"line": {"color": charts.MUTED, "dash": "dot"}}] if chosen else [],
        showlegend=False,
    )


def _against_today(curve: SizeCurve, point: CurvePoint) -> str:
    if point.lossy:
        return "lossy"
    if point == curve.current or not curve.current.tokens:
        return "today"
    return f"{point.tokens / curve.current.tokens - 1:+.1%}"
