"""The figures of a comparison. Each bar's `customdata` starts with its group's fixed name."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from tokcore.compare.report import WeightedSurvival
from tokcore.compare.sections import GroupDiff, ProfileDiff
from tokcore.compare.token_pairs import Matching
from tokcore.render import charts
from tokcore.util.wording import percent
from tokcore.vocabulary.categories import TokenGroup
from tokcore.vocabulary.group_titles import group_title
from tokcore.vocabulary.token_text import readable

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

LARGEST_GROUPS = 12
_MAX_POINTS = 1_000
_SHARE_AXIS = {"tickformat": ".0%", "tickvals": [0, 0.25, 0.5, 0.75, 1]}


def _bars(name: str, groups: Sequence[str], sizes: Sequence[float], **style: Any) -> dict[str, Any]:
    placed = {"y": charts.labels(map(group_title, groups)), "x": list(sizes), "orientation": "h"}
    return {"type": "bar", "name": name, **placed, **style}


def _rows_figure(traces: list[dict[str, Any]], names: Sequence[str], **layout: Any) -> Figure:
    axis = charts.category_axis(list(map(group_title, names)), top_down=True)
    return charts.figure(traces, height=charts.bar_height(len(names)), yaxis=axis, **layout)


def survival(groups: Sequence[GroupDiff], shown: int | None = LARGEST_GROUPS) -> Figure:
    """Shares rather than counts: one script usually dwarfs the others."""
    groups = groups[:shown]
    names = [group.name for group in groups]

    def part(name: str, counts: list[int], **style: Any) -> dict[str, Any]:
        sizes = [group.base_tokens for group in groups]
        return _bars(
            name,
            names,
            [count / size for count, size in zip(counts, sizes, strict=True)],
            customdata=list(zip(charts.labels(names), counts, sizes, strict=True)),
            text=[f"{count:,}" if count else "" for count in counts],
            textangle=0,
            hovertemplate="%{y}: %{customdata[1]:,} of %{customdata[2]:,} (%{x:.1%})",
            **style,
        )

    hatched = {
        "color": charts.BAD,
        "pattern": {"shape": "/", "solidity": 0.1, "fgopacity": 0.3, "fillmode": "overlay"},
    }
    inside = {
        "textposition": "inside",
        "insidetextanchor": "middle",
        "textfont": {"color": "white"},
    }
    # The removed part is often too narrow for its number.
    outside = {"textposition": "outside", "cliponaxis": False, "constraintext": "none"}
    traces = [
        part("Kept", [group.kept for group in groups], marker={"color": charts.ACCENT}, **inside),
        part("Removed", [group.removed for group in groups], marker=hatched, **outside),
    ]
    return _rows_figure(
        traces,
        names,
        barmode="stack",
        xaxis=_SHARE_AXIS | {"title": "Share of the base's tokens", "range": [0, 1.2]},
        legend={"traceorder": "normal"},
        uniformtext={"minsize": 10, "mode": "hide"},
    )


def deciles(profile: ProfileDiff, height: int = 320) -> Figure:
    removed = profile.removed_by_decile
    names = [str(decile + 1) for decile in range(len(removed))]
    bars = {
        "type": "bar",
        "x": names,
        "y": removed,
        "customdata": [[name] for name in names],
        "marker": {"color": charts.BAD},
        "text": [f"{count:,}" for count in removed],
        "textposition": "outside",
        "cliponaxis": False,
        "hovertemplate": "Decile %{x}: %{y:,} removed<extra></extra>",
    }
    most = max(*removed, 4)
    # Left to itself, a short axis counts half tokens.
    whole = {"dtick": 1} if most < 10 else {}
    return charts.figure(
        [bars],
        height=height,
        xaxis=charts.category_axis(names)
        | {"title": "Decile: a tenth of the base's ids, lowest first"},
        yaxis={"title": "Removed tokens", "range": [0, 1.12 * most], **whole},
    )


def group_sizes(groups: Sequence[TokenGroup], shown: int | None = LARGEST_GROUPS) -> Figure:
    groups = groups[:shown]
    names, sizes = [group.name for group in groups], [group.tokens for group in groups]
    bars = _bars(
        "Tokens",
        names,
        sizes,
        marker={"color": charts.ACCENT},
        customdata=[[name] for name in charts.labels(names)],
        text=[f"{size:,}" for size in sizes],
        textposition="outside",
        cliponaxis=False,
        hovertemplate="%{y}: %{x:,}<extra></extra>",
    )
    axis = {"title": "Tokens", "range": [0, 1.25 * max(sizes, default=1)]}
    return _rows_figure([bars], names, xaxis=axis)


def by_use(profile: ProfileDiff, usage: WeightedSurvival) -> Figure:
    used = usage.scripts[:LARGEST_GROUPS]
    names = [group.name for group in used]
    listed = {group.name: group.kept_fraction for group in profile.scripts}
    series = (
        ("Vocabulary entries", [listed.get(name, 0.0) for name in names], charts.MUTED),
        ("Tokens in the text", [group.kept_fraction for group in used], charts.ACCENT),
    )
    traces = [
        _bars(
            name,
            names,
            shares,
            marker={"color": colour},
            text=list(map(percent, shares)),
            textposition="outside",
            hovertemplate="%{y}: %{x:.1%} kept",
        )
        for name, shares, colour in series
    ]
    axis = _SHARE_AXIS | {"title": "Share kept", "range": [0, 1.22]}
    figure = _rows_figure(traces, names, xaxis=axis)
    return figure.update_layout(height=charts.bar_height(2 * len(names)))


def old_against_new(matching: Matching) -> Figure:
    """An even sample of the shared tokens: a trim is a rising curve, a rebuild is a cloud."""
    base = matching.base.vocabulary
    rows = np.flatnonzero(matching.kept)
    rows = rows[:: len(rows) // _MAX_POINTS + 1]
    points = {
        "type": "scatter",
        "mode": "markers",
        "x": base.ids[rows],
        "y": matching.new_ids[rows],
        "text": charts.labels(readable(matching.base, rows.tolist())),
        "marker": {"color": charts.ACCENT, "size": 4, "opacity": 0.6},
        "hovertemplate": "%{text}: %{x:d} → %{y:d}<extra></extra>",
    }
    return charts.figure([points], xaxis={"title": "Old id"}, yaxis={"title": "New id"}, height=380)
