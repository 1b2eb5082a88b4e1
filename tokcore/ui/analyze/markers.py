"""The note and the switch for a special token, such as <|endoftext|>, typed in the input."""

from collections.abc import Sequence

import streamlit as st

from tokcore.tokenizer import TokenCounter
from tokcore.ui.analyze.state import AnalyzeState
from tokcore.ui.shell.state import bind
from tokcore.ui.widgets.messages import notice
from tokcore.util.wording import listed

_NAMED = 3


def offer_markers(state: AnalyzeState, text: str, tokenizers: Sequence[TokenCounter]) -> None:
    markers = list(dict.fromkeys(m for each in tokenizers for m in each.markers_in(text)))
    if not markers:
        return
    counted = "one token by each tokenizer that has it" if state.special_markers else "plain text"
    with st.container(horizontal=True, vertical_alignment="center", key="beside-markers"):
        notice(f"The text contains {listed(markers, _NAMED)}, counted as {counted}.")
        st.toggle("Count as special tokens", **bind(state, "special_markers"))
