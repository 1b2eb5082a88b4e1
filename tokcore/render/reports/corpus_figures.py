"""The charts of a corpus report."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING, Any

from tokcore.catalog import title
from tokcore.corpus.report import CorpusReport, DocumentCounts
from tokcore.render import charts
from tokcore.render.palette import colours_for

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

_GROUPS_DRAWN = 12
_SYMBOLS = ("circle", "square", "diamond", "triangle-up", "x", "star")


def totals(report: CorpusReport) -> Figure:
    names = [title(count.tokenizer) for count in report.counts]
    bars = _bars(list(report.counts), names, list(_colours(report).values()))
    return charts.figure(
        [bars | {"textposition": "outside", "cliponaxis": False}],
        height=charts.bar_height(len(names)),
        yaxis=charts.category_axis(names, top_down=True),
        xaxis={"title": "Tokens", "range": [0, 1.3 * max(1, *bars["x"])]},
    )


def lengths(report: CorpusReport) -> Figure:
    """A line for each tokenizer on a doubling axis, with the windows that are in reach."""
    colours = _colours(report)
    lines = [
        {
            "type": "scatter",
            "name": charts.label(title(count.tokenizer)),
            "mode": "lines+markers",
            "cliponaxis": False,
            # The bin of empty documents has no place on this axis but its left edge.
            "x": [(max(each.least - 1, 0.5) * max(each.most, 0.5)) ** 0.5 for each in bins],
            "y": [each.documents for each in bins],
            "customdata": [[each.least, each.most] for each in bins],
            "hovertemplate": "%{y:,} of %{customdata[0]:,} to %{customdata[1]:,} tokens",
            "marker": {
                "color": colours[count.tokenizer],
                "symbol": _SYMBOLS[at % len(_SYMBOLS)],
                "size": [8 if each.documents else 0 for each in bins],
                "opacity": 1,
                "line": {"width": 0},
            },
        }
        for at, count in enumerate(report.counts)
        for bins in [count.histogram]
    ]
    ticks = [2**power for power in range(1, 31, 2)]
    figure = charts.figure(
        lines,
        showlegend=True,
        xaxis={
            "type": "log",
            "title": "Tokens in a document",
            "tickvals": ticks,
            "ticktext": list(map(_short, ticks)),
        },
        yaxis={"title": "Documents", "rangemode": "tozero"},
    )
    windows = {c.window for c in report.counts if c.window and c.window <= 4 * max(c.max, 1)}
    top = max(each.documents for count in report.counts for each in count.histogram)
    for window in sorted(windows):
        figure.add_scatter(
            x=[window, window],
            y=[0, top],
            name=f"window of {window:,}",
            mode="lines",
            line={"color": charts.MUTED, "dash": "dash"},
            hoverinfo="name",
        )
    return figure


def groups(report: CorpusReport) -> Figure:
    sizes: Counter[str] = Counter()
    for count in report.groups:
        sizes[count.group] += count.tokens
    names = [name for name, _ in sizes.most_common(_GROUPS_DRAWN)]
    traces = []
    for tokenizer, colour in _colours(report).items():
        rows = [row for row in report.groups if row.tokenizer == tokenizer and row.group in names]
        bars = _bars(list(rows), [row.group for row in rows], colour)
        traces.append(bars | {"name": charts.label(title(tokenizer)), "textposition": "none"})
    return charts.figure(
        traces,
        height=charts.bar_height(round(len(names) * max(1, 0.7 * len(traces)))),
        yaxis=charts.category_axis(names, top_down=True),
        xaxis={"title": "Tokens"},
    )


def _bars(
    counts: list[DocumentCounts], names: list[str], colour: str | list[str]
) -> dict[str, Any]:
    return {
        "type": "bar",
        "orientation": "h",
        "y": charts.labels(names),
        "x": [count.tokens for count in counts],
        "text": [f"{count.tokens:,}{' (lossy)' * count.lossy}" for count in counts],
        "hoverinfo": "y+text",
        "marker": {
            "color": colour,
            "pattern": {"shape": ["/" if count.lossy else "" for count in counts]},
        },
    }


def _colours(report: CorpusReport) -> dict[str, str]:
    names = [count.tokenizer for count in report.counts]
    colours = colours_for(names)
    return {name: colours[name] for name in names}


def _short(tokens: int) -> str:
    if tokens >= 2**20:
        return f"{tokens >> 20}M"
    return f"{tokens >> 10}K" if tokens >= 2**10 else str(tokens)
