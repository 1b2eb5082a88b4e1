"""Which languages pay more, and how much?"""

import streamlit as st

from tokcore.ui.languages import inputs, sections
from tokcore.ui.languages.report import report_for
from tokcore.ui.languages.state import LanguagesState
from tokcore.ui.shell.state import page_state
from tokcore.ui.widgets.pickers import pick_tokenizers

state = page_state(LanguagesState)
tokenizers = pick_tokenizers(state, "tokenizers")
choices = st.container(horizontal=True, vertical_alignment="bottom")
with choices:
    inputs.choose_source(state)
with st.container():
    text = inputs.chosen_text(state)

if text and tokenizers:
    with choices:
        inputs.choose_languages(state, text)
    report = report_for(tokenizers, text, state)
    with st.container(gap="xsmall"):
        sections.show_answer(report, state)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        tokenizer = inputs.choose_tokenizer(state, tokenizers)
        inputs.choose_sentence(state, text)
    sections.show_sentence(tokenizer, text, state)
    sections.show_charts(report, tokenizer, state)
    evenness, window = st.columns(2, gap="medium")
    with evenness:
        sections.show_evenness(report)
    with window:
        sections.show_window(report, state)
    sections.show_figures(report, tokenizer)
