"""The charts of a corpus report."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import pairwise
from math import ceil, floor, log2
from typing import TYPE_CHECKING, Any

from tokcore.catalog import title
from tokcore.catalog.prices import format_money
from tokcore.corpus.report import CorpusCount, CorpusReport, DocumentCounts
from tokcore.render import charts
from tokcore.render.document import Chart
from tokcore.render.palette import colours_for
from tokcore.util.wording import rough_percent

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

_BARS_DRAWN = 12
_TICKS = 7
_HEIGHT = 290
_DASHES = ("solid", "dot", "dash", "dashdot")


def figures(report: CorpusReport) -> Iterator[Chart]:
    """The most telling first. None has a single bar."""
    if len({part.kind for part in report.parts}) > 1:
        of = "tokens go" if report.parts[0].cost is None else "money goes"
        yield Chart(f"Where the {of}", partial(parts, report))
    if sum(bool(each.documents) for each in report.counts[0].histogram) > 1:
        noun = "Requests" if report.chats == report.documents else "Documents"
        yield Chart(f"{noun} by length", partial(lengths, report, noun))
    if len(report.days) > 1:
        yield Chart("Cost by day", partial(days, report))
    if sum(bool(row.cost) for row in report.logged) > 1:
        yield Chart("Cost by model", partial(logged_models, report))
    if len({count.group for count in report.groups}) > 1:
        yield Chart("Tokens in the largest groups", partial(groups, report))
    if len(report.counts) > 1 and not report.logged:
        yield Chart("Tokens by tokenizer", partial(totals, report))


def parts(report: CorpusReport) -> Figure:
    priced = report.parts[0].cost is not None
    sums: defaultdict[str, float] = defaultdict(float)
    for part in report.parts:
        sums[part.kind.capitalize()] += (part.cost or 0) if priced else part.tokens
    whole, write = sum(sums.values()) or 1, format_money if priced else "{:,.0f}".format
    rows = sorted(sums.items(), key=lambda row: -row[1])
    return _ranked([(n, v, f"{rough_percent(v / whole)} · {write(v)}") for n, v in rows])


def logged_models(report: CorpusReport) -> Figure:
    rows = [(row.model, row.cost, format_money(row.cost)) for row in report.logged if row.cost]
    return _ranked(rows[:_BARS_DRAWN])


def totals(report: CorpusReport) -> Figure:
    counts, colours = sorted(report.counts, key=lambda count: count.tokens), _colours(report)
    rows = [(title(count.tokenizer), count.tokens, _tokens(count)) for count in counts]
    return _ranked(rows, _marker(counts, [colours[count.tokenizer] for count in counts]))


def days(report: CorpusReport) -> Figure:
    bars = {
        "type": "bar",
        "x": [str(each.day) for each in report.days],
        "y": [each.cost for each in report.days],
        "hovertext": [f"{each.day}: {format_money(each.cost)}" for each in report.days],
        "hoverinfo": "text",
        "marker": {"color": charts.ACCENT},
    }
    span = (report.days[-1].day - report.days[0].day).days
    return charts.figure(
        [bars | {"width": 0.8 * 86_400_000}],
        height=_HEIGHT,
        xaxis={"type": "date", "title": "Day (UTC)", "dtick": 86_400_000 * ceil(span / _TICKS)},
        yaxis={"tickprefix": "$", "exponentformat": "none"},
    )


def lengths(report: CorpusReport, noun: str) -> Figure:
    """On a doubling axis: bars for the first tokenizer, and an outline for each of the others."""
    colours, (first, *others) = _colours(report), report.counts
    edges = _edges(first)
    traces: list[dict[str, Any]] = [
        {
            "type": "bar",
            "name": charts.label(title(first.tokenizer)),
            "x": edges[:-1],
            "width": [0.94 * (right - left) for left, right in pairwise(edges)],
            "offset": 0,
            "y": [each.documents for each in first.histogram],
            "customdata": [[each.least, each.most] for each in first.histogram],
            "hovertemplate": "%{y:,} of %{customdata[0]:,} to %{customdata[1]:,} tokens",
            "marker": {"color": colours[first.tokenizer], "opacity": 0.8},
        }
    ]
    for at, count in enumerate(others):
        line = {"color": colours[count.tokenizer], "shape": "hv", "dash": _DASHES[at % 4]}
        heights = [0, *(each.documents for each in count.histogram), 0]
        outline = {"x": [_edges(count)[0], *_edges(count)], "y": heights, "line": line}
        name = charts.label(title(count.tokenizer))
        traces.append(
            {"type": "scatter", "mode": "lines", "hoverinfo": "name", "name": name} | outline
        )
    windows = _windows(report)
    ends = [*(edge for count in report.counts for edge in _edges(count)), *map(log2, windows)]
    low, high = floor(min(ends)), ceil(max(ends) + 0.1)
    ticks = range(max(low, 0), high + 1, ceil((high - low) / _TICKS))
    return charts.figure(
        traces,
        height=_HEIGHT,
        showlegend=True,
        xaxis={
            "title": "Tokens (log scale)",
            "range": [low, high],
            "tickvals": list(ticks),
            "ticktext": [_short(2**power) for power in ticks],
            "zeroline": False,
        },
        yaxis={"title": noun, "rangemode": "tozero"},
        shapes=list(map(_window_mark, windows)),
    )


def groups(report: CorpusReport) -> Figure:
    sizes: Counter[str] = Counter()
    for count in report.groups:
        sizes[count.group] += count.tokens
    names = [name for name, _ in sizes.most_common(_BARS_DRAWN)]
    traces = []
    for tokenizer, colour in _colours(report).items():
        rows = [row for row in report.groups if row.tokenizer == tokenizer and row.group in names]
        bars = _bars([(row.group, row.tokens, _tokens(row)) for row in rows], _marker(rows, colour))
        traces.append(bars | {"name": charts.label(title(tokenizer)), "textposition": "none"})
    return charts.figure(
        traces,
        height=charts.bar_height(round(len(names) * max(1, 0.7 * len(traces)))),
        yaxis=charts.category_axis(names, top_down=True),
        xaxis={"title": "Tokens"},
    )


def _ranked(rows: Sequence[tuple[str, float, str]], marker: object = None) -> Figure:
    """Rows are a name, a value and its label."""
    bars = _bars(rows, marker or {"color": charts.ACCENT})
    names = charts.labels(charts.shortened(row[0], 26) for row in rows)
    places = list(range(len(rows)))
    return charts.figure(
        [bars | {"y": places, "hoverinfo": "skip", "textposition": "outside", "cliponaxis": False}],
        height=min(charts.bar_height(len(rows)), max(_HEIGHT, 24 * len(rows))),
        margin={"r": 100},
        yaxis={"tickvals": places, "ticktext": names, "autorange": "reversed", "zeroline": False}
        | {"showgrid": False},
        xaxis={"visible": False, "range": [0, max(bars["x"]) or 1]},
    )


def _bars(rows: Sequence[tuple[str, float, str]], marker: object) -> dict[str, Any]:
    return {
        "type": "bar",
        "orientation": "h",
        "y": charts.labels(row[0] for row in rows),
        "x": [row[1] for row in rows],
        "text": charts.labels(row[2] for row in rows),
        "hoverinfo": "y+text",
        "marker": marker,
    }


def _tokens(count: DocumentCounts) -> str:
    return f"{count.tokens:,}{' (lossy)' * count.lossy}"


def _marker(counts: Sequence[DocumentCounts], colour: str | list[str]) -> dict[str, Any]:
    return {"color": colour, "pattern": {"shape": ["/" * count.lossy for count in counts]}}


def _edges(count: CorpusCount) -> list[float]:
    """The bins' edges, in doublings. Empty documents get a bin just below one token."""
    tops = [count.histogram[0].least - 1, *(each.most for each in count.histogram)]
    return [log2(top) if top > 0 else top / 2 - 0.5 for top in tops]


def _windows(report: CorpusReport) -> list[int]:
    """The smallest, and any other that a document comes near and that has room for its label."""
    of_log = {row.window for row in report.logged if row.window}
    kept: list[int] = []
    for window in sorted(of_log or {count.window for count in report.counts if count.window}):
        if not kept or 8 * kept[-1] <= window <= 2 * report.counts[0].max:
            kept.append(window)
    return kept


def _window_mark(window: int) -> dict[str, Any]:
    label = {"text": f"Window: {window:,} ", "textposition": "end", "textangle": 0}
    place = {"x0": log2(window), "x1": log2(window), "y0": 0, "y1": 1, "yref": "paper"}
    anchors = {"xanchor": "right", "yanchor": "top", "font": {"size": 12}}
    line = {"color": charts.BAD, "dash": "dash", "width": 1.5}
    return place | {"type": "line", "line": line, "label": label | anchors}


def _colours(report: CorpusReport) -> dict[str, str]:
    names = [count.tokenizer for count in report.counts]
    colours = colours_for(names)
    return {name: colours[name] for name in names}


def _short(tokens: int) -> str:
    if tokens >= 2**20:
        return f"{tokens >> 20}M"
    return f"{tokens >> 10}K" if tokens >= 2**10 else str(tokens)
