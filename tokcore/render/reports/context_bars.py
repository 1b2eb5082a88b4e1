"""Context bars. They follow typing, so they are plain HTML, which paints far sooner than Plotly."""

from __future__ import annotations

import html
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from tokcore.catalog.prices import format_money
from tokcore.render.cells import visible
from tokcore.render.document import Table
from tokcore.render.palette import colours_for
from tokcore.render.reports.counts import NamedCount, Window
from tokcore.util.wording import counted

_ZOOM_BELOW = 0.05
_PART_COLOURS = (
    *("#4f52c9", "#0f766e", "#a1540a", "#a3356f", "#1c6ea4"),
    *("#6d3fb5", "#4d7c0f", "#52617a", "#b3261e"),
)
"""Dark enough for white labels."""


@dataclass(frozen=True)
class ContextBar:
    count: NamedCount
    window: Window
    cost: float | None = None
    priced_as: str | None = None

    @property
    def share(self) -> float:
        return self.count.in_window / self.window.tokens if self.window.tokens else 0

    @property
    def usage(self) -> str:
        """Such as `0.07% of 128,000 · fits 1,454 times`."""
        size, used, percent = self.window.tokens, self.count.in_window, 100 * self.share
        if not size:
            return "window unknown"
        share = f"{percent:,.1f}%" if percent >= 1 or not used else f"{max(percent, 1e-4):.2g}%"
        if used > size:
            room = "overflows"
        elif self.count.lossy:
            room = "loses text"
        elif self.count.tokens and 2 * used <= size:
            room = f"fits {size // used:,} times"
        else:
            room = f"{counted(size - used, 'token')} left"
        return f"{share} of {size:,} · {room}"


def zoom_for(bars: Sequence[ContextBar]) -> int:
    """The power of ten that brings the longest bar into sight."""
    longest = max((bar.share for bar in bars), default=0)
    return int(10 ** math.floor(-math.log10(longest))) if 0 < longest < _ZOOM_BELOW else 1


def bars_html(bars: Sequence[ContextBar], cost_title: str) -> str:
    """For a page that holds theme.css."""
    zoom, own = zoom_for(bars), colours_for(bar.count.name for bar in bars)
    labels = dict.fromkeys(label for bar in bars for label, _ in bar.count.parts)
    colours = {label: _PART_COLOURS[n % len(_PART_COLOURS)] for n, label in enumerate(labels)}
    scale = "Each bar is the whole window"
    if zoom > 1:
        scale = f"Zoomed in: each bar is the first {100 / zoom:.7f}".rstrip("0").rstrip(".")
        scale += "% of the window"
    elif any(bar.share > 1 for bar in bars):
        scale = "The hatched part is past the window's end"
    span = max([1 / zoom, *(bar.share for bar in bars)])
    rows = (_row(bar, span, own[bar.count.name], colours) for bar in bars)
    keys = (f'<span><i style="background:{c}"></i>{_text(k)}</span>' for k, c in colours.items())
    return (
        f'<div class="context-bars{" zoomed" * (zoom > 1)}"><small class="scale">{scale}</small>'
        f'<small class="cost">{_text(cost_title)}</small>{"".join(rows)}'
        f'<small class="legend">{"".join(keys)}</small></div>'
    )


def bars_table(bars: Sequence[ContextBar], cost_title: str) -> Table:
    """The same figures, for a file."""
    has_parts = any(bar.count.parts for bar in bars)
    return Table(
        ["Tokenizer", "Context window", cost_title, "Model", *["Parts"] * has_parts],
        [
            [
                *(bar.count.title, bar.usage, format_money(bar.cost), bar.priced_as),
                *[", ".join(f"{label} {size:,}" for label, size in bar.count.parts)] * has_parts,
            ]
            for bar in bars
        ],
    )


def _row(bar: ContextBar, span: float, own: str, colours: Mapping[str, str]) -> str:
    """`span` is the share of a window that the track's width stands for."""
    segments = "".join(
        f'<i style="flex:{size} 0 0;background:{colours[label]}" title="{_text(label)}: {size:,}">'
        f"<span>{_text(label)}</span></i>"
        for label, size in bar.count.parts
    )
    fill = f"width:{bar.share / span:.2%};background:{own}"
    track = f'<span class="fill" style="{fill}">{segments}</span>' if bar.share else ""
    if bar.share > 1:
        track += f'<span class="over" style="left:{1 / span:.2%};right:{1 - bar.share / span:.2%}">'
        track += "</span>"
    elif span > 1:
        track += f'<span class="end" style="left:{1 / span:.2%}"></span>'
    cost = "no price" if bar.cost is None else f"<b>{format_money(bar.cost)}</b>"
    return (
        f'<bdi class="name">{_text(bar.count.title)}</bdi>'
        f'<span class="track" style="background-size:{min(1 / span, 1):.2%}">{track}</span>'
        f'<span class="usage">{bar.usage}</span>'
        f'<span class="cost"><small>{_text(bar.priced_as or "")}</small> {cost}</span>'
    )


def _text(text: str) -> str:
    return html.escape(visible(text))
