"""A text's splits, then whatever takes longer."""

from __future__ import annotations

from collections.abc import Sequence

import streamlit as st

from tokcore.catalog import title
from tokcore.render.reports.counts import NamedCount, headline
from tokcore.tokenizer import TokenCounter
from tokcore.ui.analyze.context import show_context
from tokcore.ui.analyze.efficiency import show_report
from tokcore.ui.analyze.markers import offer_markers
from tokcore.ui.analyze.state import AnalyzeState
from tokcore.ui.shell.state import bind
from tokcore.ui.widgets.messages import notice
from tokcore.ui.widgets.splits import examine_all
from tokcore.ui.widgets.text_input import text_input, wait_for_pause
from tokcore.ui.widgets.token_view import panes_for, show_tokens


def draw_input(state: AnalyzeState) -> None:
    text_input(state, hide_label=True)


def show_results(state: AnalyzeState, tokenizers: Sequence[TokenCounter]) -> None:
    with st.container():
        panes = panes_for(tokenizers, state.text, state.markers)
        counts = [
            NamedCount(
                pane.tokenizer.name,
                title(pane.tokenizer.name),
                len(split),
                split.loss.lossy,
                pane.tokenizer.framing_length,
            )
            for pane in panes
            if (split := pane.split) is not None
        ]
        with st.container(horizontal=True, vertical_alignment="center", key="beside-answer"):
            notice(headline(counts) if state.text else "Type or paste a text above.", "lead")
            st.toggle("Ids", **bind(state, "show_ids"))
            st.toggle("White space", **bind(state, "show_spaces"))
        offer_markers(state, state.text, tokenizers)
    show_tokens(panes, "split", show_ids=state.show_ids, show_spaces=state.show_spaces)
    if not panes:
        return
    if any(pane.is_counting for pane in panes):
        examine_all(tokenizers, state.text, state.markers)
        st.rerun()
    wait_for_pause()
    splitting = [pane.tokenizer for pane in panes]
    show_context(state, splitting, counts)
    show_report(state.text, splitting, state.report, state.markers)
