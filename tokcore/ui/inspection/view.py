"""The parts of the Inspect page."""

from __future__ import annotations

import streamlit as st

from tokcore.inspection.edit_base import base_of
from tokcore.inspection.explanation import MAX_CHARACTERS, explain_split
from tokcore.inspection.report import InspectionReport, describe, with_text
from tokcore.inspection.tracer import Tracer
from tokcore.render.document import Heading
from tokcore.render.reports import explanation
from tokcore.render.reports import inspection as layout
from tokcore.report import Progress
from tokcore.tokenizer import Tokenizer
from tokcore.ui.inspection.state import InspectState
from tokcore.ui.shell.caching import cached
from tokcore.ui.shell.registry import registry
from tokcore.ui.shell.state import bind, per_visitor
from tokcore.ui.widgets.document import show
from tokcore.ui.widgets.messages import guard, notice, progress
from tokcore.ui.widgets.pickers import pick_tokenizer
from tokcore.ui.widgets.token_table import show_token_table
from tokcore.vocabulary.group_titles import group_title
from tokcore.vocabulary.search import search_vocabulary

_SCRIPTS_SHOWN = 8


@cached(entries=4)
def _described(
    tokenizer: Tokenizer, base: Tokenizer | None, progress: Progress
) -> InspectionReport:
    return describe(tokenizer, progress, base)


@cached(entries=1)
def _inspected(
    tokenizer: Tokenizer, base: Tokenizer | None, text: str, progress: Progress
) -> InspectionReport:
    return with_text(_described(tokenizer, base, progress=progress), tokenizer, text, base)


@cached(entries=1)
def _tracer(tokenizer: Tokenizer) -> Tracer:
    return Tracer(tokenizer)


def pick_base(state: InspectState, tokenizer: Tokenizer) -> Tokenizer | None:
    """Only a visitor's own tokenizer can be an edit. One that was edited here knows its base."""
    last: dict[str, tuple[InspectState, str]] = per_visitor("inspected", dict)
    seen_state, seen = last.get("tokenizer", (None, ""))
    if seen_state is state and seen != tokenizer.digest:
        state.base = ""
    last["tokenizer"] = state, tokenizer.digest
    if tokenizer.source.origin:
        return None
    if (known := base_of(tokenizer)) and (known.source.origin or known.name in registry()):
        state.base = state.base or known.name
    return pick_tokenizer(state, "base", "Edited from (optional)", must_split=False)


def inspected(tokenizer: Tokenizer, base: Tokenizer | None, text: str) -> InspectionReport:
    with progress("Checking") as checking:
        return _inspected(tokenizer, base, text, progress=checking)


def show_summary(report: InspectionReport) -> None:
    notice(
        report.headline, "lead" if report.ok else "bad" if report.has_new_failures else "warning"
    )
    charts = layout.vocabulary_charts(report, _SCRIPTS_SHOWN)
    for column, chart in zip(st.columns(2, gap="medium"), charts, strict=False):
        with column:
            show([chart])


def show_health(report: InspectionReport) -> None:
    show([Heading("Health"), layout.health(report.health)])


def show_search(state: InspectState, tokenizer: Tokenizer, report: InspectionReport) -> None:
    show([Heading("Search the vocabulary")])
    scripts = {
        group.name: f"{group_title(group.name)} ({group.tokens:,})" for group in report.scripts
    }
    if state.script not in scripts:
        state.script = None
    with st.container(horizontal=True):
        st.text_input(
            "Text or id", placeholder=r"token, ␣the, \n, 1234 or 100-120", **bind(state, "query")
        )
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
