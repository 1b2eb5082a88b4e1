"""The Learn page's figure."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from tokcore.algorithms.language_model import table_bytes
from tokcore.render import charts

if TYPE_CHECKING:
    from plotly.graph_objects import Figure


def embedding_sizes(vocab_sizes: Mapping[str, int], width: int, largest: int) -> Figure:
    """The axis reaches `largest`, so that the first bar is seen to grow with its vocabulary."""
    names = list(vocab_sizes)
    megabytes = [table_bytes(size, width) / 1e6 for size in vocab_sizes.values()]
    bars = {
        "type": "bar",
        "orientation": "h",
        "y": charts.labels(names),
        "x": megabytes,
        "customdata": list(vocab_sizes.values()),
        "texttemplate": "%{x:,.1f} MB",
        "hovertemplate": "%{customdata:,} tokens<extra></extra>",
        "textposition": "auto",
        "marker": {"color": [charts.ACCENT, *[charts.MUTED] * (len(names) - 1)]},
    }
    return charts.figure(
        [bars],
        height=charts.bar_height(len(names)),
        xaxis={"title": "Embedding table (MB)", "range": [0, table_bytes(largest, width) / 1e6]},
        yaxis=charts.category_axis(names, top_down=True),
    )
