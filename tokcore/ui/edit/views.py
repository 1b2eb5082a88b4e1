"""A step's preview, and the result of the steps that are applied."""

from __future__ import annotations

import streamlit as st

from tokcore.edit import Change, Editor
from tokcore.edit.reports import TextEffect
from tokcore.render import editing
from tokcore.render.cells import visible
from tokcore.render.document import Paragraph
from tokcore.tokenizer import Tokenizer
from tokcore.tokenizer.saving import zip_files
from tokcore.ui.compare.view import show_comparison
from tokcore.ui.document import download, downloads, show
from tokcore.ui.edit.bench import Bench
from tokcore.ui.edit.choices import Proposal
from tokcore.ui.edit.token_table import show_token_table
from tokcore.ui.messages import guard, notice, progress
from tokcore.ui.navigation import go_to
from tokcore.ui.splits import split_text
from tokcore.ui.token_view import Pane, show_tokens


def show_applied(bench: Bench, editor: Editor) -> None:
    """The steps so far, with the ways to take them back and to take them home."""

    def undo(count: int) -> None:
        earlier = editor.copy()
        for _ in range(count):
            earlier.undo()
        bench.adopt(earlier)
        if not earlier.changes:
            bench.unshelve(earlier)

    report, name = editor.report(), editor.version.name
    with st.container(border=True, key="edit-applied"):
        notice(editing.outcome(report), "good")
        for number, change in enumerate(editor.changes, 1):
            notice(visible(f"{number}. {change.action}: {change.summary}."), "plain")
        show([Paragraph(note, "note") for note in report.notes])
        with st.container(horizontal=True):
            download(
                "Tokenizer (zip)",
                lambda: zip_files(editor.export()),
                f"{name}.zip",
                "application/zip",
            )
            download("Recipe", editor.recipe().to_json, f"{name}-recipe.json", "application/json")
            compare = st.button("Open in Compare", icon=":material/difference:")
            st.button("Undo", icon=":material/undo:", on_click=undo, args=(1,))
            st.button("Undo all", type="tertiary", on_click=undo, args=(len(editor.changes),))
        with guard():
            ref = bench.remember("ref", None, lambda: bench.shelve(editor))
            notice(f"You can choose it as {ref} on every page.", "caption")
            if compare:
                go_to("compare", base=bench.state.tokenizer, other=bench.shelve(editor))


def preview(bench: Bench, editor: Editor, proposal: Proposal) -> Editor:
    """Say what the step would do, and give the editor as it would be."""
    state = bench.state

    def tried() -> Editor:
        trial = editor.copy()
        with progress("Trying the step") as report:
            proposal.make(trial, report)
        return trial

    inputs = (state.action, state.addition, state.deletion, proposal.inputs)
    trial = bench.remember("trial", inputs, tried)
    changes = trial.changes[len(editor.changes) :]

    def apply() -> None:
        bench.adopt(trial)
        state.action = None

    for change in changes:
        notice(editing.headline(change), "lead")
        show([Paragraph(warning, "warning") for warning in change.warnings])
    st.button(
        "Apply",
        type="primary",
        icon=":material/check:",
        on_click=apply,
        disabled=not any(change.changes_anything for change in changes),
    )
    return trial


def show_effect(text: str, before: Tokenizer, after: Tokenizer) -> None:
    if not text:
        return
    with st.spinner("Building the edited tokenizer"):
        splits = [split_text(tokenizer, text) for tokenizer in (before, after)]
    show([editing.effect(TextEffect.of([(len(split), split.loss) for split in splits]))])
    panes = [Pane(before, text, splits[0], "Before"), Pane(after, text, splits[1], "After")]
    show_tokens(panes, key="edit", height=240)


def show_details(
    bench: Bench, before: Tokenizer, editor: Editor, changes: tuple[Change, ...]
) -> None:
    state = bench.state
    show_comparison(before, editor.tokenizer, state.text, key="edit", brief=True)
    st.subheader("Tokens that change", anchor=False)
    for change in changes:
        show(editing.facts(change))
    show_token_table(changes, editor.source.pipeline)
    text = state.text
    downloads(lambda: editor.report(text), f"{editor.version.name}-report")
