"""The look that every Plotly figure shares. It reads in light and dark, and on a phone."""

from __future__ import annotations

import html
import re
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from tokcore.render import palette
from tokcore.render.cells import visible

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

ACCENT, GOOD, WARNING, BAD = palette.ACCENT, palette.GOOD, palette.WARNING, palette.BAD
MUTED = palette.NEUTRAL
GRID = "rgba(134, 141, 153, 0.25)"


_AXIS = {"automargin": True, "gridcolor": GRID, "zerolinecolor": GRID, "title": {"standoff": 10}}
# It sets no text colour: that is the page's. Streamlit's own template is not used, since its
# colours are placeholders that only Streamlit's front end fills in.
TEMPLATE: dict[str, Any] = {
    "layout": {
        "colorway": [ACCENT, WARNING, GOOD, BAD, MUTED],
        "paper_bgcolor": "rgba(0, 0, 0, 0)",
        "plot_bgcolor": "rgba(0, 0, 0, 0)",
        "hoverlabel": {"namelength": -1},
        "xaxis": _AXIS,
        "yaxis": _AXIS,
    }
}


def figure(
    traces: Iterable[Any] = (), *, height: int = 320, checked: bool = True, **layout: Any
) -> Figure:
    """A figure of `traces` (graph objects or dicts), with `layout` merged over the shared look.

    Plotly's checks take most of the time, so a chart that follows typing goes without. It then
    has to be spelt as plotly.js reads it, since the checks also expand shorthands.
    """
    from plotly.graph_objects import Figure

    shared: dict[str, Any] = {
        "template": TEMPLATE,
        "height": height,
        "margin": {"l": 8, "r": 16, "t": 8, "b": 8},
        "legend": {"orientation": "h", "x": 0, "y": 1.02, "yanchor": "bottom"},
        # Dragging would zoom, and a phone could not scroll past the chart.
        "dragmode": False,
    }
    # Merged here, since update_layout takes longer than all the rest.
    for name, value in layout.items():
        both = isinstance(value, dict) and isinstance(shared.get(name), dict)
        shared[name] = shared[name] | value if both else value
    return Figure(list(traces), shared, _validate=checked)


def config(title: str) -> dict[str, Any]:
    """For plotly.js. The toolbar's only button downloads the chart as SVG."""
    name = re.sub(r"\W+", "-", title.lower()).strip("-")[:80] or "chart"
    return {
        "responsive": True,
        "displaylogo": False,
        "modeBarButtons": [["toImage"]],
        # With no size given, the file would be 700 by 450 whatever the chart's own.
        "toImageButtonOptions": {"format": "svg", "filename": name, "width": None, "height": None},
    }


def label(text: str) -> str:
    """`text` for a tick, legend, annotation or hover label, where Plotly reads HTML."""
    return html.escape(visible(text), quote=False).replace("%{", "&#37;{")


def labels(texts: Iterable[str]) -> list[str]:
    return [label(text) for text in texts]


def category_axis(
    names: Sequence[str], *, top_down: bool = False, longest: int = 22
) -> dict[str, Any]:
    """An axis for traces placed at `labels(names)`, in that order. Long names are cut short."""
    placed = labels(names)
    axis: dict[str, Any] = {"type": "category", "categoryorder": "array", "categoryarray": placed}
    if top_down:
        axis |= {"autorange": "reversed", "dtick": 1}
    if any(len(name) > longest for name in names):
        ticks = labels(shortened(name, longest) for name in names)
        axis |= {"tickmode": "array", "tickvals": placed, "ticktext": ticks}
    return axis


def bar_height(bars: int) -> int:
    """The height that this many horizontal bars need."""
    return 90 + 28 * max(bars, 2)


def shortened(name: str, longest: int) -> str:
    # Names of one family differ at their ends.
    half = longest // 2
    return name if len(name) <= longest else f"{name[: half - 1]}…{name[-half:]}"
