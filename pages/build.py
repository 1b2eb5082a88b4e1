"""How do I make a tokenizer for my corpus and model?"""

import streamlit as st

from tokcore.ui.build import inputs
from tokcore.ui.build.build_button import build_on_request
from tokcore.ui.build.guide import show_guide
from tokcore.ui.build.model_check import show_check
from tokcore.ui.build.result import show_result
from tokcore.ui.build.state import BuildState
from tokcore.ui.shell.state import page_state

state = page_state(BuildState)
show_guide(state)

left, right = st.columns(2)
with left:
    recipe = inputs.choose_mode(state)
with right:
    corpus = None
    if state.opens_files:
        inputs.choose_bpe_files(state)
    else:
        corpus = inputs.choose_corpus()

result = build_on_request(state, corpus, recipe)
with st.container():
    if result:
        show_result(state, result)
show_check(state.check, result)
