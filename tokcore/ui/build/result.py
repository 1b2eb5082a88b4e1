"""What was built: the answer, its files, its curves, and a place to try it."""

import streamlit as st

from tokcore.render.reports import build as layout
from tokcore.tokenizer.saving import zip_files
from tokcore.ui.build.build_button import Result
from tokcore.ui.build.state import BuildState
from tokcore.ui.shell.navigation import go_to
from tokcore.ui.shell.registry import registry
from tokcore.ui.shell.state import TextState, visit
from tokcore.ui.widgets import document
from tokcore.ui.widgets.messages import guard, notice
from tokcore.ui.widgets.text_input import live_text_area
from tokcore.ui.widgets.token_view import show_splits


def show_result(state: BuildState, result: Result) -> None:
    tokenizer, report = result.tokenizer, result.report
    document.show(layout.summary(report))
    with st.container(horizontal=True, vertical_alignment="center"):
        document.download(
            "Download the tokenizer",
            lambda: zip_files(tokenizer.export()),
            f"{tokenizer.name}.zip",
            "application/zip",
            key="build-files",
        )
        with guard():
            if st.button("Analyze with it"):
                go_to("analyze", tokenizers=[registry().add(tokenizer)], **_text_to_bring(state))
    if report is state.report:
        notice(f"You can now choose {tokenizer.name} on every page.", "caption")
    if charts := layout.figures(report):
        for column, chart in zip(st.columns(len(charts)), charts, strict=True):
            with column:
                document.show([chart], key=chart.title)
    document.show(layout.chart_notes(report))
    document.show(layout.comparison(report))
    if text := live_text_area("Try it", state, "trial", height=68):
        show_splits([tokenizer], text, key="build-trial", height=120)
    with st.expander("Figures, files and method"):
        document.show(layout.details(report))
        document.downloads(report, f"build-{tokenizer.name}", key="build-report")


def _text_to_bring(state: BuildState) -> dict[str, str]:
    """The trial text replaces Analyze's English example, but never the visitor's own text."""
    latest = visit().latest_text
    own = latest is not None and latest.text != TextState().text
    return {"text": state.trial} if state.trial and not own else {}
