import streamlit as st

from tokcore.ui.analyze.chat import chat_input, show_chat
from tokcore.ui.analyze.ids import ids_input, show_decoded
from tokcore.ui.analyze.state import MODES, AnalyzeState
from tokcore.ui.analyze.text import show_text
from tokcore.ui.pickers import pick_tokenizers
from tokcore.ui.state import bind, page_state
from tokcore.ui.text_input import text_input

state = page_state(AnalyzeState)
given, chosen = st.columns([3, 2], gap="medium")
with given:
    st.segmented_control(
        "Input",
        list(MODES),
        format_func=MODES.__getitem__,
        required=True,
        label_visibility="collapsed",
        size="small",
        **bind(state, "mode"),
    )
    if state.mode == "chat":
        chat_input(state)
    elif state.mode == "ids":
        ids_input(state)
    else:
        text_input(state, hide_label=True)
with chosen:
    tokenizers = pick_tokenizers(state, "tokenizers")

if tokenizers:
    {"text": show_text, "chat": show_chat, "ids": show_decoded}[state.mode](state, tokenizers)
