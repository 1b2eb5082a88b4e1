"""Lists of tokens, on the page and as CSV."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np
import streamlit as st

from tokcore.inspection.report import KIND_NAMES
from tokcore.tokenizer import Tokenizer
from tokcore.tokenizer.spelling import show_bytes
from tokcore.ui.widgets.document import csv_download, show_grid
from tokcore.ui.widgets.messages import notice
from tokcore.util.wording import counted
from tokcore.vocabulary.categories import Rows, traits_of
from tokcore.vocabulary.group_titles import group_title
from tokcore.vocabulary.token_labels import token_label
from tokcore.vocabulary.token_text import bytes_at

ROWS_SHOWN = 1_000

Further = Mapping[str, Rows]
"""More columns, each with a value for every row of the vocabulary."""


def show_token_table(
    tokenizer: Tokenizer, rows: Rows, file_name: str, further: Further | None = None
) -> None:
    """The first of the rows, and all of them as a download."""
    if not len(rows):
        notice("No token matches.", "caption")
        return
    shown = _columns(tokenizer, rows[:ROWS_SHOWN], further or {})
    shown["text"] = [*map(token_label, bytes_at(tokenizer, rows[:ROWS_SHOWN].tolist()))]
    shown["token"] = [token_label(str(token).encode()) for token in shown["token"]]
    for name in ("script", "category"):
        shown[name] = [group_title(str(group)) for group in shown[name]]
    numbers = st.column_config.NumberColumn(format="%d", alignment="left")
    show_grid(
        shown,
        height=min(35 * len(rows) + 38, 318),
        column_config={
            **dict.fromkeys(["id", *(further or ())], numbers),
            "text": st.column_config.TextColumn(width=150),
            "token": "stored as",
        },
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        csv_download(
            f"{counted(len(rows), 'token')} (CSV)",
            list(shown),
            lambda: zip(*_columns(tokenizer, rows, further or {}).values(), strict=True),
            file_name,
        )
        if len(rows) > ROWS_SHOWN:
            notice(f"Showing the first {ROWS_SHOWN:,}. Search and CSV cover all.", "caption")


def _columns(tokenizer: Tokenizer, rows: Rows, further: Further) -> dict[str, list[str | int]]:
    vocabulary, traits, listed = tokenizer.vocabulary, traits_of(tokenizer), rows.tolist()
    return {
        "id": vocabulary.ids[rows].tolist(),
        **{name: values[rows].tolist() for name, values in further.items()},
        "text": [*map(show_bytes, bytes_at(tokenizer, listed))],
        "token": [vocabulary.spellings[row] for row in listed],
        "script": [*traits.scripts.column(rows)],
        "category": [*traits.categories.column(rows)],
        "kind": np.array(KIND_NAMES, dtype=object)[vocabulary.kinds[rows]].tolist(),
    }
