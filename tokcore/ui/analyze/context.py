"""How much of a context window the counts fill, and what they cost."""

from __future__ import annotations

from collections.abc import Sequence

import streamlit as st

from tokcore.analysis.cost import total_cost
from tokcore.catalog.model_names import parse_model_name
from tokcore.catalog.prices import price_for
from tokcore.render.reports.context_bars import ContextBar, bars_html, bars_table
from tokcore.render.reports.counts import NamedCount, Window, overflow
from tokcore.tokenizer import TokenCounter
from tokcore.ui.analyze.efficiency.settings import show_settings
from tokcore.ui.analyze.state import LONGEST_WINDOW, USUAL_WINDOW, AnalyzeState
from tokcore.ui.shell.state import bind, shown
from tokcore.ui.widgets.document import heading
from tokcore.ui.widgets.messages import guard, notice
from tokcore.util.wording import counted

_WINDOWS = {"usual": "128K", "own": "Each model's own", "typed": "Custom"}


def show_context(
    state: AnalyzeState, tokenizers: Sequence[TokenCounter], counts: Sequence[NamedCount]
) -> None:
    with st.container(key="context", gap="xsmall"):
        _ask_window(state)
        with guard():
            pairs = zip(tokenizers, counts, strict=True)
            bars = [_bar(state, tokenizer, count) for tokenizer, count in pairs]
            cost_title = f"Cost of {counted(state.report.requests, 'request')}"
            shown().add_blocks(bars_table(bars, cost_title))
            st.html(bars_html(bars, cost_title))
            if sentence := overflow(counts, [bar.window for bar in bars]):
                notice(sentence, "bad")
        show_settings(state.report, tokenizers)


def window_of(state: AnalyzeState, tokenizer: TokenCounter) -> int | None:
    if state.window != "own":
        return USUAL_WINDOW if state.window == "usual" else state.typed_window
    return price_for(tokenizer, state.report.models.get(tokenizer.name)).window


def _ask_window(state: AnalyzeState) -> None:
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


def _bar(state: AnalyzeState, tokenizer: TokenCounter, count: NamedCount) -> ContextBar:
    price = price_for(tokenizer, state.report.models.get(tokenizer.name))
    needs = state.report.request_needs if count.parts else state.report.needs
    cost = total_cost(count.tokens - count.output_tokens, price, needs, count.output_tokens)
    priced_as = parse_model_name(price.model).id if price.model else price.source
    return ContextBar(count, Window(window_of(state, tokenizer)), cost, priced_as)
