"""A table of models: its lead sentence, chart and rows."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from tokcore.catalog.model_rows import ModelRow
from tokcore.catalog.prices import format_money
from tokcore.render import charts
from tokcore.render.document import Block, Chart, Paragraph, Table
from tokcore.render.palette import colours_for
from tokcore.util.wording import counted, rough_percent

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

_LOG_SCALE_FROM = 30
"""When the highest cost is this many times the lowest, linear bars would hide most models."""


def lead(rows: Sequence[ModelRow], subject: str, budget: float | None = None) -> Paragraph:
    """`subject` is what the costs are for, such as "1,000 requests"."""
    ranked = sorted((row for row in rows if row.ranks), key=lambda row: row.cost or 0)
    if not ranked:
        if any(row.accuracy == "pending" for row in rows):
            return Paragraph("Counting…", "lead")
        return Paragraph("No model has a full count, a price and a window that fits.", "lead")
    first, last = ranked[0], ranked[-1]
    money = f"{format_money(first.cost)} for {subject}"
    if len(ranked) == 1:
        sentence = f"{first.title} costs {money}."
    elif first.cost == last.cost:
        sentence = f"Each of the {len(ranked)} models compared costs {money}."
    else:
        sentence = (
            f"{first.title} is the cheapest of {counted(len(ranked), 'model')} compared, at "
            f"{money}. {last.title} is the most expensive, at {format_money(last.cost)}."
        )
    if budget is not None:
        within = sum((row.cost or 0) <= budget for row in ranked)
        sentence += f" Models within the budget of {format_money(budget)}: {within or 'none'}."
    if uncounted := sum(row.accuracy == "unknown" for row in rows):
        sentence += f" There is no count for {counted(uncounted, 'other model')}."
    return Paragraph(sentence, "lead")


def chart(rows: Sequence[ModelRow], subject: str, budget: float | None = None) -> Iterator[Block]:
    """Nothing where fewer than two models rank."""
    ranked = sorted((row for row in rows if row.ranks and row.cost), key=lambda r: r.cost or 0)
    if len(ranked) > 1:
        yield Chart(f"Cost of {subject}", lambda: cost_by_model(ranked, budget))


def table(rows: Sequence[ModelRow]) -> Table:
    prices = ["Input $/M", "Output $/M"]
    return Table(
        ["Model", "Provider", "Tokens", "Accuracy", *prices, "Cost", "Window used"],
        [
            [
                *(row.title, row.provider, row.tokens, row.accuracy),
                *map(format_money, (row.input_price, row.output_price, row.cost)),
                None if row.window_share is None else _share(row.window_share),
            ]
            for row in rows
        ],
    )


def cost_by_model(rows: Sequence[ModelRow], budget: float | None = None) -> Figure:
    """Each bar has its tokenizer's colour. A wide range is drawn as dots on a log scale."""
    costs, positions = [row.cost or 0 for row in rows], list(range(len(rows)))
    colours = colours_for(row.tokenizer or "" for row in rows)
    trace = {
        "x": costs,
        "y": positions,
        "text": [f"{'≈ ' * (r.accuracy == 'estimate')}{format_money(r.cost)}" for r in rows],
        "marker": {"color": [colours[row.tokenizer or ""] for row in rows]},
        "hovertext": [charts.label(f"{row.title}: {row.tokens:,} tokens") for row in rows],
        "hoverinfo": "text",
        "cliponaxis": False,
    }
    axis: dict[str, object] = {"tickprefix": "$", "exponentformat": "none", "side": "top"}
    axis["showgrid"] = True
    if max(costs) >= _LOG_SCALE_FROM * min(costs):
        trace |= {"type": "scatter", "mode": "markers+text", "textposition": "middle right"}
        trace["marker"] = {"color": [colours[row.tokenizer or ""] for row in rows], "size": 11}
        axis |= {"type": "log", "dtick": 1, "title": {"text": "Log scale"}}
    else:
        trace |= {"type": "bar", "orientation": "h", "textposition": "outside"}
    line = {"color": charts.MUTED, "dash": "dash"}
    rule = {"type": "line", "x0": budget, "x1": budget, "y0": 0, "y1": 1, "yref": "paper"}
    return charts.figure(
        [trace],
        height=80 + 22 * len(rows),
        margin={"r": 70},
        xaxis=axis,
        yaxis={
            "tickvals": positions,
            "ticktext": charts.labels(charts.shortened(row.title, 28) for row in rows),
            "range": [len(rows) - 0.5, -0.5],
            "zeroline": False,
            "showgrid": False,
        },
        shapes=[rule | {"line": line, "label": {"text": "Budget"}}] if budget else [],
    )


def _share(share: float) -> str:
    return rough_percent(share) + ", overflows" * (share > 1)
