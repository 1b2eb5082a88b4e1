"""What do these words mean?"""

import streamlit as st

from tokcore.ui.learn import lessons
from tokcore.ui.learn.state import LearnState
from tokcore.ui.shell.folders import read_asset
from tokcore.ui.shell.state import page_state
from tokcore.ui.widgets.messages import guard
from tokcore.ui.widgets.text_input import text_input

state = page_state(LearnState)
st.html(f"<style>{read_asset('learn.css')}</style>")
text = text_input(state, "Your text", height=100)
lessons.choose_lesson(state)
with st.container(border=True, key="lesson"), guard():
    lessons.show_lesson(text, state)
lessons.offer_next_lesson(state)
lessons.show_glossary()
