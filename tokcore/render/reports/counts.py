"""Token counts side by side: in one sentence, and against context windows."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from tokcore.render import charts
from tokcore.render.palette import BAD, colours_for
from tokcore.util.wording import counted, listed

if TYPE_CHECKING:
    from plotly.graph_objects import Figure


@dataclass(frozen=True)
class NamedCount:
    name: str
    title: str
    tokens: int
    lossy: bool = False
    added_tokens: int = 0
    """Those that the model adds around the text, such as BOS."""

    @property
    def in_window(self) -> int:
        return self.tokens + self.added_tokens


@dataclass(frozen=True)
class Window:
    tokens: int | None
    model: str | None = None


def headline(counts: Sequence[NamedCount]) -> str:
    """Which tokenizer needs the fewest tokens. One that loses text wins nothing."""
    # Dropping white space is no loss, unless the text has nothing else.
    has_text = any(count.tokens for count in counts)
    losing = [count for count in counts if count.lossy or (has_text and not count.tokens)]
    ranked = sorted((each for each in counts if each not in losing), key=lambda each: each.tokens)
    lossy = [count.title for count in losing]
    sentences = [_ranking(ranked)] if ranked else []
    if lossy:
        verb = "loses" if len(lossy) == 1 else "lose"
        sentences.append(f"{listed(lossy)} {verb} part of the text.")
    return " ".join(sentences)


def _ranking(ranked: Sequence[NamedCount]) -> str:
    fewest, most = ranked[0], ranked[-1]
    best = [count.title for count in ranked if count.tokens == fewest.tokens]
    opening = f"{listed(best)} {'needs' if len(best) == 1 else 'each need'}"
    if fewest.tokens == most.tokens:
        return f"{opening} {counted(fewest.tokens, 'token')}."
    extra = most.tokens - fewest.tokens
    more = f"{extra / fewest.tokens:.0%}" if fewest.tokens <= 100 * extra else f"{extra:,}"
    return f"{opening} the fewest tokens, {fewest.tokens:,}; {most.title} needs {more} more."


def overflow(counts: Sequence[NamedCount], windows: Sequence[Window]) -> str | None:
    over = [
        f"{count.title} by {counted(count.in_window - window.tokens, 'token')}"
        + f" (the model adds {count.added_tokens})" * bool(count.added_tokens)
        for count, window in zip(counts, windows, strict=True)
        if window.tokens and count.in_window > window.tokens
    ]
    return f"Overflows the window: {listed(over)}." if over else None


def context_bars(counts: Sequence[NamedCount], windows: Sequence[Window]) -> Figure:
    """A track for each window. What does not fit runs past its end, hatched."""
    colours = colours_for(count.name for count in counts)
    pairs = list(zip(counts, windows, strict=True))
    shares = [
        100 * count.in_window / window.tokens if window.tokens else 0 for count, window in pairs
    ]
    rows = list(range(len(pairs)))
    bar = {"type": "bar", "orientation": "h", "y": rows, "width": 0.3, "hoverinfo": "skip"}
    hatched = {"color": BAD, "pattern": {"shape": "/", "bgcolor": BAD, "fgcolor": "white"}}
    traces: list[dict[str, object]] = [
        {
            "x": [100 if window.tokens else 0 for window in windows],
            "marker": {"color": charts.GRID},
        },
        {"x": shares, "marker": hatched},
        {
            "x": [min(share, 100) for share in shares],
            # The outline keeps a tiny share in sight.
            "marker": {
                "color": [colours[count.name] for count in counts],
                "line": {"color": [colours[count.name] for count in counts], "width": 1.5},
            },
        },
    ]
    # Above their bars, so that a phone's width goes to the bars.
    label = {"x": 0, "xanchor": "left", "yanchor": "bottom", "yshift": 7, "showarrow": False}
    return charts.figure(
        [bar | trace for trace in traces],
        checked=False,
        height=40 + 46 * len(rows),
        minreducedheight=30,
        barmode="overlay",
        showlegend=False,
        xaxis={"range": [0, max([100, *shares]) * 1.01], "ticksuffix": "%", "fixedrange": True},
        yaxis={"range": [len(rows) - 0.7, -0.7], "visible": False, "fixedrange": True},
        annotations=[label | {"y": row, "text": _caption(*pair)} for row, pair in enumerate(pairs)],
    )


def _caption(count: NamedCount, window: Window) -> str:
    name = f"<b>{charts.label(window.model or count.title)}</b>"
    if not window.tokens:
        return f"{name}  window unknown"
    share = 100 * count.in_window / window.tokens
    percent = f"{share:,.1f}%" if share >= 1 or not share else f"{max(share, 0.0001):.2g}%"
    verdict = ", <b>overflows</b>" if count.in_window > window.tokens else ", lossy" * count.lossy
    return f"{name}  {percent} of {window.tokens:,}{verdict}"
