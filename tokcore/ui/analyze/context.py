"""How much of a context window the counts fill."""

from __future__ import annotations

from collections.abc import Sequence

import streamlit as st

from tokcore.catalog.prices import price_for
from tokcore.render.reports.counts import NamedCount, Window, context_bars, overflow
from tokcore.tokenizer import TokenCounter
from tokcore.ui.analyze.state import LONGEST_WINDOW, USUAL_WINDOW, AnalyzeState
from tokcore.ui.shell.state import bind
from tokcore.ui.widgets.document import heading, show_figure
from tokcore.ui.widgets.messages import guard, notice

_WINDOWS = {"usual": "128K", "own": "Each model's own", "typed": "Custom"}


def show_context(
    state: AnalyzeState, tokenizers: Sequence[TokenCounter], counts: Sequence[NamedCount]
) -> None:
    with st.container(key="context", gap="xsmall"), guard():
        with st.container(horizontal=True, vertical_alignment="center"):
            heading("Context window", width="content")
            st.segmented_control(
                "Window",
                list(_WINDOWS),
                format_func=_WINDOWS.__getitem__,
                required=True,
                label_visibility="collapsed",
                size="small",
                **bind(state, "window"),
            )
            if state.window == "typed":
                st.number_input(
                    "Window in tokens",
                    min_value=1,
                    max_value=LONGEST_WINDOW,
                    step=1024,
                    label_visibility="collapsed",
                    width=170,
                    **bind(state, "typed_window"),
                )
        windows = [_window(state, tokenizer) for tokenizer in tokenizers]
        show_figure(
            "The share of the context window that each tokenizer's tokens fill",
            context_bars(counts, windows),
            key="context-bars",
        )
        if sentence := overflow(counts, windows):
            notice(sentence, "bad")


def _window(state: AnalyzeState, tokenizer: TokenCounter) -> Window:
    if state.window != "own":
        return Window(USUAL_WINDOW if state.window == "usual" else state.typed_window)
    price = price_for(tokenizer, state.report.models.get(tokenizer.name))
    return Window(price.window, price.model)
