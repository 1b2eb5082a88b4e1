"""Premiums as a heat map and as a ranking."""

from __future__ import annotations

import math
from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING, Any

from tokcore.catalog import title
from tokcore.render import charts
from tokcore.render.palette import colours_for

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

    from tokcore.languages.report import LanguageRow, LanguagesReport

_ROW_HEIGHT = 19
# Fixed, so that a colour means the same premium in every report: 1× to 16×, by doublings.
_DOUBLINGS = 4
# All are light enough for dark figures.
_HEAT = [[0, "#fdf8ea"], [0.25, "#fcdc9c"], [0.5, "#f9ac60"], [0.75, "#f4774e"], [1, "#e84a5f"]]
_UNRANKED = [[0, "#5b6270"], [1, "#5b6270"]]


def has_heat_map(report: LanguagesReport) -> bool:
    """With one tokenizer, the ranking shows the same figures."""
    return len(report.tokenizers) > 1


def has_ranking(report: LanguagesReport, tokenizer: str) -> bool:
    """False where only one bar would stand beside the reference."""
    return len(report.ranking(tokenizer)) > 2


def heat_map(report: LanguagesReport, marked: Collection[str] = ()) -> Figure:
    grid = report.costliest_first()
    names = [rows[0].name for rows in grid]
    tokenizers = [title(each.tokenizer) for each in report.tokenizers]
    shared = {
        "type": "heatmap",
        "x": charts.labels(tokenizers),
        "y": charts.labels(names),
        "customdata": [[_details(row) for row in rows] for rows in grid],
        "hovertemplate": "%{customdata}<extra></extra>",
        "texttemplate": "%{text}",
        "hoverongaps": False,
        "showscale": False,
        "xgap": 2,
        "ygap": 1,
        "zmin": 0,
        "zmax": _DOUBLINGS,
    }
    ranked = {
        "z": [[math.log2(r.premium) if r.rank and r.premium else None for r in rs] for rs in grid],
        "text": [[f"{row.premium:.2f}×" if row.rank else "" for row in rows] for rows in grid],
        "colorscale": _HEAT,
        "textfont": {"size": 11, "color": "#16161d"},
    }
    unranked = {
        "z": [[None if row.rank else 0 for row in rows] for rows in grid],
        "text": [[why_unranked(row) for row in rows] for rows in grid],
        "colorscale": _UNRANKED,
        "textfont": {"size": 11, "color": "#ffffff"},
    }
    return charts.figure(
        [shared | ranked, shared | unranked],
        height=_height(len(grid)),
        xaxis=charts.category_axis(tokenizers, longest=16) | {"side": "top", "showgrid": False},
        yaxis=_language_axis([rows[0] for rows in grid], marked),
    )


def ranking(
    report: LanguagesReport, tokenizer: str, marked: Collection[str] = (), limit: int | None = None
) -> Figure:
    rows = report.ranking(tokenizer)[:limit]
    colour = colours_for(each.tokenizer for each in report.tokenizers)[tokenizer]
    bars = {
        "type": "bar",
        "orientation": "h",
        "y": charts.labels(row.name for row in rows),
        "x": [row.premium for row in rows],
        "customdata": [_details(row) for row in rows],
        "hovertemplate": "%{customdata}<extra></extra>",
        "texttemplate": "%{x:.2f}×",
        "textposition": "outside",
        "textfont": {"size": 11},
        "constraintext": "none",
        "cliponaxis": False,
        "marker": {"color": colour},
    }
    parity = {"type": "line", "x0": 1, "x1": 1, "yref": "paper", "y0": 0, "y1": 1}
    return charts.figure(
        [bars],
        height=_height(len(rows)),
        xaxis={
            "side": "top",
            "ticksuffix": "×",
            "title": {"text": charts.label(f"Tokens relative to {report.reference_name}")},
        },
        yaxis=_language_axis(rows, marked),
        shapes=[parity | {"line": {"color": charts.MUTED, "width": 1, "dash": "dot"}}],
        margin={"r": 48},
    )


def why_unranked(row: LanguageRow) -> str:
    return "" if row.rank else "lossy" if row.lossy else "not ranked"


def _language_axis(rows: Sequence[LanguageRow], marked: Collection[str]) -> dict[str, Any]:
    names = [row.name for row in rows]
    axis = charts.category_axis(names, top_down=True)
    placed = charts.labels(names)
    ticks = [
        f"<b>▸ {tick}</b>" if row.language in marked else tick
        for row, tick in zip(rows, axis.get("ticktext", placed), strict=True)
    ]
    return axis | {
        "tickmode": "array",
        "tickvals": placed,
        "ticktext": ticks,
        "showgrid": False,
        "autorange": False,
        "range": [len(rows) - 0.5, -0.5],
    }


def _height(rows: int) -> int:
    return 50 + rows * (_ROW_HEIGHT if rows > 12 else 32)


def _details(row: LanguageRow) -> str:
    lines = [f"{row.name} with {title(row.tokenizer)}", f"{row.tokens:,} tokens"]
    if row.loss:
        lines.append(f"{row.loss:.1%} of its characters are lost")
    if row.sentences_in_window is not None:
        lines.append(f"{row.sentences_in_window:,} sentences fit in the window")
    return "<br>".join(charts.labels(lines))
