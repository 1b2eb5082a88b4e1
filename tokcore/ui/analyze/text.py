"""A text's splits and context bars, then the section that is open."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

import streamlit as st

from tokcore.analysis.tool_results import request_in
from tokcore.catalog import title
from tokcore.errors import TokcoreError
from tokcore.render.reports.counts import NamedCount, headline
from tokcore.tokenizer import TokenCounter
from tokcore.ui.analyze.context import show_context, window_of
from tokcore.ui.analyze.markers import offer_markers
from tokcore.ui.analyze.sections import show_sections
from tokcore.ui.analyze.state import AnalyzeState
from tokcore.ui.shell.state import bind
from tokcore.ui.widgets.live_results import show_live_results
from tokcore.ui.widgets.messages import notice
from tokcore.ui.widgets.splits import examine_all
from tokcore.ui.widgets.text_input import text_input
from tokcore.ui.widgets.token_view import panes_for, show_tokens

# With these, the context bars and the sections' menu fit a window 900 pixels high.
_INPUT_PIXELS, _SPLIT_PIXELS = 100, 284
_LONGEST_CHECKED = 100_000
"""Reading a longer text as a request would delay each keystroke."""


def draw_input(state: AnalyzeState) -> None:
    text_input(state, height=_INPUT_PIXELS, hide_label=True)


def show_results(state: AnalyzeState, tokenizers: Sequence[TokenCounter]) -> None:
    show_live_results(state, partial(_draw_results, state, tokenizers))


def _draw_results(state: AnalyzeState, tokenizers: Sequence[TokenCounter]) -> None:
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
        if len(state.text) <= _LONGEST_CHECKED and request_in(state.text):
            notice(
                "This looks like a chat request. Here its JSON is counted as plain text; paste it "
                "on the Chat tab to count what the model receives.",
                "caption",
            )
    panes = [replace(pane, fitting=_fitting(state, pane.tokenizer)) for pane in panes]
    show_tokens(
        panes, "split", _SPLIT_PIXELS, show_ids=state.show_ids, show_spaces=state.show_spaces
    )
    if not panes:
        return
    if any(pane.is_counting for pane in panes):
        examine_all(tokenizers, state.text, state.markers)
        st.rerun()
    counting = [pane.tokenizer for pane in panes]
    show_context(state, counting, counts)
    show_sections(state, counting, [pane.split for pane in panes if pane.split is not None])


def _fitting(state: AnalyzeState, tokenizer: TokenCounter) -> int | None:
    # The context bars report a model that cannot be found.
    with suppress(TokcoreError):
        if window := window_of(state, tokenizer):
            return max(window - tokenizer.framing_length, 0)
    return None
