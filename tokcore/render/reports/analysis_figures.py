"""The efficiency report's charts. Those drawn as a visitor types skip Plotly's slow checks."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import groupby
from typing import TYPE_CHECKING, Any

from tokcore.analysis.phrases import rule_names
from tokcore.analysis.report import AnalysisReport, CustomTokenizer
from tokcore.catalog import title
from tokcore.catalog.prices import format_money
from tokcore.render import charts
from tokcore.render.palette import colours_for
from tokcore.util.wording import rough_percent

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

_MOST_BARS = 10
_SYMBOLS = ("circle", "square-open", "diamond-open", "x")


def share_bars(shares: Mapping[str, float]) -> Figure:
    names = [name[0].upper() + name[1:] for name in shares][:_MOST_BARS]
    values = list(shares.values())[:_MOST_BARS]
    labels = {"text": list(map(rough_percent, values)), "marker": {"color": charts.ACCENT}}
    return charts.figure(
        [_bars(names, values) | labels],
        checked=False,
        height=24 + 28 * len(names),
        minreducedheight=30,
        xaxis={"range": [0, 1.3], "visible": False},
        yaxis=charts.category_axis(names, top_down=True, longest=24),
    )


def waste_bars(report: AnalysisReport) -> Figure:
    worst = report.inefficiencies[:_MOST_BARS]
    colours = colours_for(count.tokenizer for count in report.counts)
    ranks, kinds = list(range(len(worst))), [finding.kind.capitalize() for finding in worst]
    bars = _bars(kinds, [finding.wasted for finding in worst]) | {
        "y": ranks,
        "text": [f"{finding.wasted:,} · {charts.label(finding.title)}" for finding in worst],
        "marker": {"color": [colours[finding.tokenizer] for finding in worst]},
    }
    return charts.figure(
        [bars],
        checked=False,
        height=charts.bar_height(len(worst)),
        xaxis={"title": {"text": "Tokens"}, "range": [0, 1.7 * worst[0].wasted]},
        yaxis={"tickvals": ranks, "ticktext": kinds, "autorange": "reversed"}
        | {"showgrid": False, "zeroline": False},
    )


def cost_bars(report: AnalysisReport) -> Figure:
    colours = colours_for(count.tokenizer for count in report.counts)
    rows = [
        row
        for row, count in zip(report.cost.rows, report.counts, strict=True)
        if row.total_cost is not None and not count.lossy
    ]
    names, totals = [row.title for row in rows], [row.total_cost or 0 for row in rows]
    budget = report.needs.budget
    return charts.figure(
        [
            _bars(names, totals)
            | {
                "text": list(map(format_money, totals)),
                "marker": {"color": [colours[row.tokenizer] for row in rows]},
            }
        ],
        checked=False,
        height=charts.bar_height(len(rows)),
        margin={"t": 24},
        xaxis={"tickprefix": "$", "range": [0, 1.25 * max([*totals, budget or 0])]},
        yaxis=charts.category_axis(names, top_down=True),
        **_rule("x", budget, {"text": "Budget", "y": 1, "yshift": 10}),
    )


def size_curve(custom: CustomTokenizer) -> Figure:
    """Tokens fall as the vocabulary grows, and the embedding table beneath grows with it."""
    traces: list[dict[str, Any]] = []
    by_rules = groupby(custom.trials, lambda trial: rule_names(*trial.rules))
    for (name, group), symbol in zip(by_rules, _SYMBOLS, strict=False):
        trials = list(group)
        sizes, tokens = [trial.size for trial in trials], [trial.tokens for trial in trials]
        traces.append(
            {"name": name, "x": sizes, "y": tokens, "marker": {"symbol": symbol, "size": 8}}
        )
    parameters = dict(sorted((trial.size, trial.embedding_parameters) for trial in custom.trials))
    traces.append(
        {
            "name": "embedding parameters",
            "x": list(parameters),
            "y": list(parameters.values()),
            "yaxis": "y2",
            "fill": "tozeroy",
            "line": {"color": charts.MUTED},
            "showlegend": False,
        }
    )
    ticks = [size for size in parameters if size % 500 == 0]
    baseline = charts.label(title(custom.baseline or ""))
    return charts.figure(
        ({"type": "scatter", "mode": "lines+markers"} | trace for trace in traces),
        height=480,
        xaxis={"title": "Vocabulary size", "type": "log", "anchor": "y2", "tickvals": ticks},
        yaxis={"title": "Tokens", "domain": [0.36, 1], "rangemode": "tozero"},
        yaxis2={"title": "Parameters", "domain": [0, 0.28], "anchor": "x"},
        **_rule("y", custom.baseline_tokens, {"text": baseline, "x": 0, "yshift": -10}),
    )


def _bars(names: list[str], values: list[int] | list[float]) -> dict[str, Any]:
    return {
        "type": "bar",
        "orientation": "h",
        "y": charts.labels(names),
        "x": values,
        "textposition": "outside",
        "constraintext": "none",
        "cliponaxis": False,
        "hovertemplate": "%{y}: %{text}<extra></extra>",
    }


def _rule(axis: str, level: float | None, label: dict[str, Any]) -> dict[str, Any]:
    """The layout of a labelled line across the chart, if there is a level to mark."""
    if level is None:
        return {}
    across = "y" if axis == "x" else "x"
    ends = {f"{axis}0": level, f"{axis}1": level, f"{across}0": 0, f"{across}1": 1}
    line = {"color": charts.MUTED, "dash": "dash", "width": 2}
    return {
        "shapes": [{"type": "line", f"{across}ref": "paper", "line": line, **ends}],
        "annotations": [label | {axis: level, f"{across}ref": "paper", "showarrow": False}],
    }
