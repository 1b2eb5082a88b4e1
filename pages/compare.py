import streamlit as st

from tokcore.render.document import Heading
from tokcore.ui.compare import sample, view
from tokcore.ui.compare.groups import show_groups
from tokcore.ui.compare.state import CompareState
from tokcore.ui.shell.state import page_state, shown
from tokcore.ui.widgets.document import heading
from tokcore.ui.widgets.messages import guard
from tokcore.ui.widgets.pickers import pick_tokenizer
from tokcore.ui.widgets.text_input import text_input

state = page_state(CompareState)

left, middle, right = st.columns([4, 1, 4])
with left:
    base = pick_tokenizer(state, "base", "Base", must_split=False, droppable=True)
with middle:
    view.swap_button(state)
with right:
    other = pick_tokenizer(state, "other", "Other", must_split=False, droppable=True)

# The verdict depends on the text, which is asked for further down.
vocabularies = st.container()
with shown().unrecorded():
    heading("On a text")
text = text_input(state, "Sample text", height=110)

if base and other:
    with vocabularies:
        comparison, report = view.compared(base, other, text)
        view.show_verdict(report)
        view.show_sizes(report)
        show_groups(comparison.matching, report, state.listing, "compare")
    shown().add_blocks(Heading("On a text"))
    with st.container(), guard():
        sample.show_splits_aligned(comparison, report, text)
    report = sample.weigh_by_use(state, comparison, report)
    view.show_pipeline(report)
    view.show_downloads(comparison, report)
