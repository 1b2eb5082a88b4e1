"""The layout of tokens on held-out text against vocabulary size."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from tokcore.catalog import title
from tokcore.edit.reports import CurvePoint, SizeCurve
from tokcore.render import charts
from tokcore.render.document import Block, Chart, Document, Paragraph, Table
from tokcore.util.wording import percent, rough_percent

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

TITLE = "Tokens on held-out text against vocabulary size"
_MOST_TICKS = 8
_FLAT_SHARE = 0.005


def document(curve: SizeCurve) -> Document:
    sentence = in_place_of_chart(curve)
    blocks: list[Block] = [
        Paragraph(sentence) if sentence else Chart(TITLE, lambda: figure(curve)),
        table(curve),
        *(Paragraph(limit.explanation, "warning") for limit in curve.limits),
        Paragraph(method(curve), "note"),
    ]
    return Document(f"Sizes for {title(curve.tokenizer)}", blocks)


def in_place_of_chart(curve: SizeCurve) -> str | None:
    """A sentence, if the chart would be a flat line or have only one point besides today's."""
    counts = [point.tokens for point in curve.points]
    fewest, most, lossy = min(counts), max(counts), {point.lossy for point in curve.points}
    if most - fewest <= _FLAT_SHARE * most and len(lossy) == 1:
        span = f"{most:,}" if fewest == most else f"{fewest:,} to {most:,}"
        amount = "no" if fewest == most else "almost no"
        loss = " Over 1% of its characters are lost." * lossy.pop()
        return f"Size makes {amount} difference: the held-out text takes {span} tokens.{loss}"
    if len(counts) > 2:
        return None
    [other] = (point for point in curve.points if point != curve.current)
    return (
        f"With a vocabulary of {other.size:,}, the held-out text goes from "
        f"{curve.current.tokens:,} to {other.tokens:,} tokens ({_point_label(curve, other)})."
    )


def method(curve: SizeCurve) -> str:
    return (
        f"Measured on {curve.held_out_characters:,} characters that were held out of the corpus. "
        "The step itself uses the whole corpus."
    )


def table(curve: SizeCurve) -> Table:
    moved = "Removed" if curve.kind == "trim" else "New tokens"
    return Table(
        ["Size", moved, "Held-out tokens", "Change", "Unknown tokens", "Characters lost"],
        [
            [
                point.size,
                abs(point.size - curve.current.size),
                point.tokens,
                _change(curve, point) + " (lossy)" * point.lossy,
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
        "text": [_point_label(curve, point).replace(", ", "<br>") for point in curve.points],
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
        margin={"r": 60 if curve.points[-1].lossy else 40},
    )


def _spread(sizes: Sequence[int]) -> list[int]:
    """The sizes that are far enough apart on a log axis for their labels to fit on a phone."""
    step = (sizes[-1] / sizes[0]) ** (1 / _MOST_TICKS)
    ticks = [sizes[0]]
    for size in sizes[1:]:
        if size >= ticks[-1] * step:
            ticks.append(size)
    return ticks


def _point_label(curve: SizeCurve, point: CurvePoint) -> str:
    """The change in tokens, with the loss where that makes the count too low."""
    lost = "lossy" if point.lost_share is None else f"{rough_percent(point.lost_share)} lost"
    return _change(curve, point) + f", {lost}" * point.lossy


def _change(curve: SizeCurve, point: CurvePoint) -> str:
    if point == curve.current or not curve.current.tokens:
        return "today"
    return f"{point.tokens / curve.current.tokens - 1:+.1%}"
