import streamlit as st

from tokcore.ui.edit.bench import bench_for
from tokcore.ui.edit.forms import next_step
from tokcore.ui.edit.state import EditState
from tokcore.ui.edit.views import preview, show_applied, show_details, show_effect
from tokcore.ui.messages import guard
from tokcore.ui.pickers import pick_tokenizer
from tokcore.ui.state import page_state
from tokcore.ui.text_input import text_input

state = page_state(EditState)
source = pick_tokenizer(state, "tokenizer", "Tokenizer to edit")
if source is None:
    st.stop()
bench = bench_for(state)
with st.container():
    editor = bench.editor_for(source)
    if editor.changes:
        show_applied(bench, editor)

form, sample = st.columns(2, gap="large")
with sample:
    text = text_input(state, "Your text", height=200)
proposal = trial = None
with form, guard():
    proposal = next_step(bench, editor)
with st.container(), guard():
    trial = preview(bench, editor, proposal) if proposal else None

picture = st.container()
if trial or editor.changes:
    before, after = (editor.tokenizer, trial) if trial else (source, editor)
    show_effect(text, before, after.tokenizer)
    show_details(bench, before, after, after.changes[len(editor.changes) if trial else 0 :])
if proposal and proposal.picture:
    with picture:
        proposal.picture()
