"""A table of models that sorts by its numbers, beside its chart."""

import math
from collections.abc import Iterable, Sequence

import streamlit as st

from tokcore.catalog.model_rows import ModelRow
from tokcore.render.document import Cell
from tokcore.render.reports import model_table
from tokcore.ui.shell.state import shown
from tokcore.ui.widgets.document import csv_download, show, show_grid

_ROW_PIXELS, _MOST_ROWS = 28, 24


def show_model_rows(rows: Sequence[ModelRow], subject: str, budget: float | None = None) -> None:
    """`subject` is what the costs are for, such as "1,000 requests"."""
    table, charts = model_table.table(rows), list(model_table.chart(rows, subject, budget))
    shares = [None if row.window_share is None else 100 * row.window_share for row in rows]
    columns: dict[str, Sequence[Cell]] = {
        "Model": [row.title for row in rows],
        "Cost": [row.cost for row in rows],
        "Tokens": [row.tokens for row in rows],
        "Accuracy": [row.accuracy for row in rows],
        "Window used": shares,
        "Provider": [row.provider for row in rows],
        "Input $/M": [row.input_price for row in rows],
        "Output $/M": [row.output_price for row in rows],
    }
    # Rounded here because the browser rounds a half upwards, unlike the chart beside it.
    decimals = _decimals(row.cost for row in rows)
    costs = [row.cost and round(row.cost, decimals) for row in rows]
    number = st.column_config.NumberColumn
    formats = {
        "Model": st.column_config.TextColumn(width=190),
        "Provider": st.column_config.TextColumn(width=100),
        "Tokens": number(format="localized"),
        "Cost": number(format=f"$%,.{decimals}f", help=f"For {subject}"),
        "Window used": number(format="%.3g%%", help="Over 100% does not fit"),
        "Input $/M": number(format="$%.3f", help="Price per million input tokens"),
        "Output $/M": number(format="$%.3f", help="Price per million output tokens"),
    }
    left, right = st.columns([5, 3], gap="medium") if charts else (st.container(), st.container())
    shown().add_blocks(table)
    with left, shown().unrecorded():
        height = 38 + _ROW_PIXELS * min(len(rows), _MOST_ROWS)
        options = {"row_height": _ROW_PIXELS, "height": height, "placeholder": "–"}
        show_grid(columns | {"Cost": costs}, column_config=formats, key="model-rows", **options)
        csv_download("CSV", list(columns), lambda: zip(*columns.values(), strict=True), "models")
    with right:
        show(charts)


def _decimals(values: Iterable[float | None]) -> int:
    """Enough for two digits of the smallest value."""
    return max(2, 1 - math.floor(math.log10(min(filter(None, values), default=1))))
