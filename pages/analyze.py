import streamlit as st

from tokcore.ui.analyze import chat, ids, text
from tokcore.ui.analyze.state import LINEUPS, MODES, AnalyzeState
from tokcore.ui.shell.state import bind, page_state
from tokcore.ui.widgets.pickers import pick_tokenizers

state = page_state(AnalyzeState)
mode = {"text": text, "chat": chat, "ids": ids}[state.mode]

given, chosen = st.columns([3, 2], gap="medium")
with given.container(gap="xsmall"):
    st.segmented_control(
        "Input",
        list(MODES),
        format_func=MODES.__getitem__,
        required=True,
        label_visibility="collapsed",
        size="small",
        **bind(state, "mode"),
    )
    mode.draw_input(state)
with chosen:
    tokenizers = pick_tokenizers(state, "tokenizers", lineups=LINEUPS)
if tokenizers:
    mode.show_results(state, tokenizers)
