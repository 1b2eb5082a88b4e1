"""The applied steps, and an edit's effect on the text and on the vocabulary."""

from __future__ import annotations

from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from tokcore.edit import Editor
from tokcore.edit.reports import TextEffect
from tokcore.render.cells import visible
from tokcore.render.document import Paragraph
from tokcore.render.reports import edit
from tokcore.tokenizer.saving import zip_files
from tokcore.ui.compare.sample import aligned
from tokcore.ui.compare.state import Listing
from tokcore.ui.compare.view import compared, show_removed, show_verdict
from tokcore.ui.edit.model_panel import recipe_file
from tokcore.ui.edit.session import EditSession
from tokcore.ui.edit.token_table import show_token_table
from tokcore.ui.shell.navigation import go_to
from tokcore.ui.shell.state import shown
from tokcore.ui.widgets.document import download, downloads, heading, show
from tokcore.ui.widgets.messages import guard, notice
from tokcore.ui.widgets.splits import split_text
from tokcore.ui.widgets.token_view import Pane, show_tokens


def show_applied(session: EditSession, editor: Editor) -> None:
    """The steps so far, with buttons to undo them and to download the result."""
    previous = editor.copy()
    previous.undo()
    report, name = editor.report(), editor.version.name
    with st.container(border=True, key="edit-applied"):
        notice(edit.outcome(report), "good")
        for number, change in enumerate(editor.changes, 1):
            notice(visible(f"{number}. {change.action}: {change.summary}."), "plain")
            show(edit.cautions(change))
        show([Paragraph(note, "note") for note in report.notes])
        with st.container(horizontal=True):
            download(
                "Tokenizer (zip)",
                lambda: zip_files(editor.export()),
                f"{name}.zip",
                "application/zip",
            )
            download("Recipe", editor.recipe().to_json, recipe_file(editor), "application/json")
            compare = st.button("Open in Compare", icon=":material/difference:")
            go_back = partial(session.go_back, editor)
            st.button("Undo", icon=":material/undo:", on_click=go_back, args=(previous,))
            redo_button(session)
            st.button("Undo all", type="tertiary", on_click=go_back, args=(editor.unedited(),))
        with guard():
            ref = session.remember("ref", None, lambda: session.register(editor))
            notice(f"The result is listed as {ref} on every page.", "caption")
            if compare:
                go_to("compare", base=session.state.tokenizer, other=session.register(editor))


def redo_button(session: EditSession) -> None:
    if session.undone:
        st.button("Redo", icon=":material/redo:", on_click=session.redo)


def show_effect(
    text: str, before: Editor, after: Editor, answer: DeltaGenerator, *, pending: bool
) -> None:
    """The text before and after. The sentence that sums it up goes into `answer`."""
    if not pending:
        heading("Your text before and after all steps")
    if not text:
        return
    with st.spinner("Building the edited tokenizer"):
        changed, _ = aligned(before.tokenizer, after.tokenizer, text)
        panes = [
            Pane(
                editor.tokenizer,
                text,
                split_text(editor.tokenizer, text),
                title,
                highlights=changed,
            )
            for editor, title in ((before, "Before"), (after, "After"))
        ]
    counts = [(len(pane.split), pane.split.loss) for pane in panes if pane.split is not None]
    with answer:
        show([edit.effect(TextEffect.of(counts))])
    show_tokens(panes, key="edit", height=240)


def show_details(text: str, before: Editor, after: Editor, listing: Listing) -> None:
    changes = after.changes[len(before.changes) :]
    heading("What changes")
    verdict = st.container()
    if len(changes) == 1:
        show(edit.facts(changes[0]))
    show_token_table(changes, after.source.pipeline)
    base, other = before.tokenizer, after.tokenizer
    if other.name == base.name:
        other = other.renamed("the preview")
    with verdict:
        comparison, report = compared(base, other, text)
        show_verdict(report)
    if any(change.removed for change in changes):
        show_removed(comparison, report, listing, key="edit")
    with shown().unrecorded():
        heading("Report of the edit")
    downloads(
        lambda: after.report(text), f"{after.version.name}-report", subject=after.version.name
    )
