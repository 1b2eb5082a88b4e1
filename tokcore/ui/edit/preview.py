"""The preview of the next step: its headline, its warnings and the Apply button."""

from __future__ import annotations

import streamlit as st

from tokcore.edit import Change, Editor
from tokcore.errors import TokcoreError
from tokcore.render.cells import visible
from tokcore.render.document import Paragraph
from tokcore.render.reports import edit
from tokcore.ui.edit.proposal import Proposal
from tokcore.ui.edit.session import EditSession
from tokcore.ui.edit.state import MAX_STEPS
from tokcore.ui.shell.state import shown
from tokcore.ui.widgets.document import show
from tokcore.ui.widgets.messages import notice, progress


def preview(session: EditSession, editor: Editor, proposal: Proposal) -> Editor:
    """A copy of the editor with the proposed step applied."""
    state = session.state

    def tried() -> Editor:
        trial = editor.copy()
        trial.revision = state.revision
        with progress("Trying the step") as report:
            proposal.make(trial, report)
        if len(trial.changes) > MAX_STEPS:
            raise TokcoreError(f"The page allows {MAX_STEPS} steps; use `tokcore edit` for more.")
        return trial

    inputs = (state.action, state.addition, state.deletion, state.revision, proposal.inputs)
    trial = session.remember("trial", inputs, tried)
    if proposal.from_corpus:
        state.from_corpus = trial.recipe().steps[-1]
        shown().add_result(state, "from_corpus", state.from_corpus)
    return trial


def show_headline(editor: Editor, trial: Editor | None, *, failed: bool) -> None:
    """There is a line in every case, so that the form below does not jump while it is typed in."""
    if trial:
        changes = _previewed(editor, trial)
        for change in changes:
            subject = "This step" if len(changes) == 1 else f"{change.action}: this"
            notice(visible(edit.headline(change, subject)), "lead")
    elif failed:
        notice("This step cannot be applied. The reason is below the form.", "lead")
    elif not editor.changes:
        notice("Fill in a step below to see what it would do.", "lead")


def apply_button(session: EditSession, editor: Editor, trial: Editor) -> None:
    def apply() -> None:
        session.adopt(trial)
        session.state.action, session.lost_focus = None, True

    idle = not any(change.changes_anything for change in _previewed(editor, trial))
    st.button("Apply", type="primary", icon=":material/check:", on_click=apply, disabled=idle)


def show_cautions(editor: Editor, trial: Editor) -> None:
    show(block for change in _previewed(editor, trial) for block in edit.cautions(change))
    show([Paragraph(note, "note") for note in trial.report().notes])


def _previewed(editor: Editor, trial: Editor) -> tuple[Change, ...]:
    return trial.changes[len(editor.changes) :]
