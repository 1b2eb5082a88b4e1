"""What is one click away. Only the open section is computed; the downloads hold them all."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial

import streamlit as st

from tokcore.analysis.report import AnalysisReport
from tokcore.errors import TokcoreError
from tokcore.render.document import Block, Heading, Paragraph
from tokcore.tokenizer import CountedText, TokenCounter
from tokcore.ui.analyze.chunks import show_chunks
from tokcore.ui.analyze.efficiency.english import ask_english
from tokcore.ui.analyze.efficiency.report import draw_section
from tokcore.ui.analyze.efficiency.text_analysis import TextAnalysis
from tokcore.ui.analyze.models import ModelComparison, show_models
from tokcore.ui.analyze.state import AnalyzeState, Section
from tokcore.ui.shell.folders import read_asset
from tokcore.ui.shell.state import bind, shown, visit
from tokcore.ui.widgets.document import downloads
from tokcore.ui.widgets.messages import guard, notice
from tokcore.ui.widgets.text_input import wait_for_pause

_TITLES: dict[Section, str] = {
    "models": "Models",
    "profile": "Text profile",
    "counts": "Token counts",
    "inefficiencies": "Inefficiencies",
    "cost": "Cost",
    "recommendation": "Recommendation",
    "chunks": "Chunks",
}
_FILE_NAME = "efficiency-report"
_scroll_to_section = st.components.v2.component(
    "tokcore_scroll", js=read_asset("scroll_to_section.js")
)


def show_sections(
    state: AnalyzeState, tokenizers: Sequence[TokenCounter], splits: Sequence[CountedText]
) -> None:
    options, section = state.report, state.section
    analysis = TextAnalysis(tokenizers, splits, options, state.markers)
    comparison = ModelComparison(state, state.text, tokenizers)
    whole = partial(_whole_report, analysis, comparison)
    with st.container(horizontal=True, vertical_alignment="center", key="sections"):
        st.segmented_control(
            "Details",
            list(_TITLES),
            format_func=_TITLES.__getitem__,
            label_visibility="collapsed",
            wrap=True,
            **bind(state, "section"),
        )
        menu = st.popover(
            "Download", icon=":material/download:", key="files", size="small", on_change="rerun"
        )
    if menu.open:
        with menu:
            downloads(whole, _FILE_NAME, key="efficiency")
    if section is None:
        visit().seconds_to_paint = 0
    else:
        _scroll_to_section(key="scroll", data=section)
        wait_for_pause()
        with st.container(key=f"section-{section}"), guard():
            if section == "chunks":
                show_chunks(state, tokenizers)
            else:
                with shown().unrecorded():
                    if section == "models":
                        show_models(comparison, options)
                    else:
                        draw_section(section, analysis, options)
    # These change the numbers, so they stay on the page, and in its link, in every section.
    if analysis.english or (section == "counts" and analysis.has_other_languages):
        with st.container(key="report-english"):
            ask_english(state.text, options)
    if analysis.training:
        shown().add(options, "trained_on")
        if section != "recommendation":
            notice("The recommendation includes a custom tokenizer.", "caption")
    shown().file_name = _FILE_NAME
    shown().add_blocks(partial(_all_blocks, analysis, comparison))


def _whole_report(analysis: TextAnalysis, comparison: ModelComparison) -> AnalysisReport:
    comparison.task.start()
    report = analysis.report(with_training=True)
    return report.model_copy(update={"models": comparison.final_report()})


def _all_blocks(analysis: TextAnalysis, comparison: ModelComparison) -> Iterator[Block]:
    try:
        document = _whole_report(analysis, comparison).document()
    except TokcoreError as error:
        yield Paragraph(str(error), "bad")
    else:
        yield from (Heading(document.title), *document.blocks)
