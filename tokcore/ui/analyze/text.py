"""A text's splits, then whatever takes longer."""

from __future__ import annotations

from collections.abc import Sequence

import streamlit as st

from tokcore.render.counts import Count, headline
from tokcore.tokenizer import Tokenizer
from tokcore.ui.analyze.context import show_context
from tokcore.ui.analyze.state import AnalyzeState
from tokcore.ui.messages import notice
from tokcore.ui.pickers import label_of
from tokcore.ui.state import bind
from tokcore.ui.text_input import wait_for_pause
from tokcore.ui.token_view import panes_for, show_tokens

_MARKERS_NAMED = 3


def show_text(state: AnalyzeState, tokenizers: Sequence[Tokenizer]) -> None:
    with st.container():
        panes = panes_for(tokenizers, state.text, state.markers)
        counts = [
            Count(pane.tokenizer.name, label_of(pane.tokenizer.name), len(split), split.loss.lossy)
            for pane in panes
            if (split := pane.split) is not None
        ]
        with st.container(horizontal=True, vertical_alignment="center", key="answer"):
            notice(headline(counts) if state.text else "Type or paste a text above.", "lead")
            st.toggle("Ids", **bind(state, "show_ids"))
            st.toggle("White space", **bind(state, "show_spaces"))
        _offer_markers(state, tokenizers)
    show_tokens(panes, "split", show_ids=state.show_ids, show_spaces=state.show_spaces)
    if not panes:
        return
    wait_for_pause()
    splitting = [pane.tokenizer for pane in panes]
    show_context(state, splitting, counts)


def _offer_markers(state: AnalyzeState, tokenizers: Sequence[Tokenizer]) -> None:
    markers = list(dict.fromkeys(m for each in tokenizers for m in each.markers_in(state.text)))
    if not markers:
        return
    named = ", ".join(markers[:_MARKERS_NAMED]) + (" and more" * (len(markers) > _MARKERS_NAMED))
    counted = (
        "one special token each, by the tokenizers that have them"
        if state.special_markers
        else "plain text, as a user's input should be"
    )
    with st.container(horizontal=True, vertical_alignment="center", key="markers"):
        notice(f"The text holds markers ({named}). They are counted as {counted}.")
        st.toggle("Markers are special tokens", **bind(state, "special_markers"))
