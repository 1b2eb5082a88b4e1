"""The parts of the Inspect page."""

from __future__ import annotations

import streamlit as st

from tokcore.inspection.explanation import MAX_CHARACTERS, explain_split
from tokcore.inspection.report import InspectionReport, describe, with_text
from tokcore.inspection.tracing import Tracer
from tokcore.render.document import Chart, Heading
from tokcore.render.reports import explanation
from tokcore.render.reports import inspection as layout
from tokcore.render.reports.comparison_charts import of_all
from tokcore.render.reports.comparison_figures import group_sizes
from tokcore.report import Progress
from tokcore.tokenizer import Tokenizer
from tokcore.ui.inspection.state import InspectState
from tokcore.ui.shell.caching import cached
from tokcore.ui.shell.state import bind
from tokcore.ui.widgets.document import show
from tokcore.ui.widgets.messages import guard, notice, progress
from tokcore.ui.widgets.token_table import show_token_table
from tokcore.vocabulary.search import search_vocabulary

_SCRIPTS_SHOWN = 8


@cached(entries=4)
def _described(tokenizer: Tokenizer, progress: Progress) -> InspectionReport:
    return describe(tokenizer, progress)


@cached(entries=1)
def _inspected(tokenizer: Tokenizer, text: str, progress: Progress) -> InspectionReport:
    return with_text(_described(tokenizer, progress=progress), tokenizer, text)


@cached(entries=1)
def _tracer(tokenizer: Tokenizer) -> Tracer:
    return Tracer(tokenizer)


def inspected(tokenizer: Tokenizer, text: str) -> InspectionReport:
    with progress("Checking") as checking:
        return _inspected(tokenizer, text, progress=checking)


def show_summary(report: InspectionReport) -> None:
    notice(report.headline, "lead" if report.ok else "bad")
    scripts, lengths = st.columns(2, gap="medium")
    with scripts:
        title = "Tokens by script" + of_all(len(report.scripts), _SCRIPTS_SHOWN)
        show([Chart(title, lambda: group_sizes(report.scripts, _SCRIPTS_SHOWN))])
    with lengths:
        show([Chart("Tokens by length", lambda: layout.length_figure(report.lengths, 314))])


def show_health(report: InspectionReport) -> None:
    show([Heading("Health"), layout.health(report.health)])


def show_search(state: InspectState, tokenizer: Tokenizer, report: InspectionReport) -> None:
    show([Heading("Search the vocabulary")])
    scripts = {group.name: f"{group.name} ({group.tokens:,})" for group in report.scripts}
    if state.script not in scripts:
        state.script = None
    with st.container(horizontal=True):
        st.text_input("Text or id", placeholder="token, 1234 or 100-120", **bind(state, "query"))
        st.selectbox(
            "Script",
            list(scripts),
            index=None,
            format_func=lambda name: scripts.get(name, name),
            placeholder="Any",
            width=260,
            **bind(state, "script"),
        )
    with st.container(), guard():
        rows = search_vocabulary(tokenizer, state.query, state.script)
        show_token_table(tokenizer, rows, f"{tokenizer.name}-tokens")


def show_explanation(state: InspectState, tokenizer: Tokenizer) -> None:
    show([Heading("Explain a split")])
    st.text_input("Word or phrase", max_chars=MAX_CHARACTERS, **bind(state, "word"))
    with st.container(), guard():
        if state.word:
            show(explanation.blocks(explain_split(tokenizer, state.word, _tracer(tokenizer))))


def show_details(report: InspectionReport) -> None:
    stages, added = st.columns(2, gap="medium")
    with stages:
        show([Heading("Pipeline"), layout.pipeline(report), layout.overview(report)])
    with added:
        show([Heading("Special and added tokens")])
        if report.added_tokens:
            show([layout.added_tokens(report.added_tokens)])
        else:
            notice("There are none.", "caption")
