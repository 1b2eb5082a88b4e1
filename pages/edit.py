import streamlit as st

from tokcore.ui.edit.focus import STEPS_KEY, keep_focus
from tokcore.ui.edit.forms import next_step
from tokcore.ui.edit.model_panel import show_model
from tokcore.ui.edit.preview import apply_button, preview, show_cautions, show_headline
from tokcore.ui.edit.session import edit_session
from tokcore.ui.edit.state import EditState
from tokcore.ui.edit.views import redo_button, show_applied, show_details, show_effect
from tokcore.ui.shell.state import page_state, shown
from tokcore.ui.widgets.messages import guard
from tokcore.ui.widgets.pickers import pick_tokenizer
from tokcore.ui.widgets.text_input import text_input

state = page_state(EditState)
source = pick_tokenizer(state, "tokenizer", "Tokenizer to edit")
if source is None:
    st.stop()

applied, answer = st.container(key=STEPS_KEY), st.container(gap="xxsmall")
form, sample = st.columns(2, gap="large")
with sample:
    text = text_input(state, "Your text", height=200)

session = edit_session(state)
with applied:
    editor = session.editor_for(source)
    shown().add(state, "steps")
    if editor.changes:
        show_applied(session, editor)
    else:
        redo_button(session)
    keep_focus(session)
proposal = trial = None
with form, guard():
    proposal = next_step(session, editor)
with form, st.container(), guard():
    trial = preview(session, editor, proposal) if proposal else None
with form, st.container():
    if trial:
        with st.container(gap="xsmall"):
            show_cautions(editor, trial)
        apply_button(session, editor, trial)
    elif proposal and proposal.way_out:
        proposal.way_out()
with answer:
    show_headline(editor, trial, failed=proposal is not None)
    text_effect = st.container()

effect, picture, model, details = (st.container() for _ in range(4))
before, after = (editor, trial) if trial else (editor.unedited(), editor)
with effect:
    if after.changes:
        show_effect(text, before, after, text_effect, pending=trial is not None)
with details:
    if after.changes:
        show_details(text, before, after, state.listing)
with model:
    show_model(state, editor, trial)
with picture:
    if proposal and proposal.picture:
        proposal.picture(trial.changes[-1].size_after if trial else None)
