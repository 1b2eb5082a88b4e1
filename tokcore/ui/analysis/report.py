"""The five sections on a page, with the inputs that belong to each."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

import streamlit as st

from tokcore.analysis.custom import judge_custom, train_candidates, untrained
from tokcore.analysis.efficiency import conclude, rivals
from tokcore.analysis.measure import Measurements, measure
from tokcore.analysis.sections import Alternative, AnalysisReport, CustomTokenizer
from tokcore.catalog.prices import ModelChoice, prices_for
from tokcore.render import analysis as layout
from tokcore.render import analysis_advice as advice
from tokcore.report import Progress
from tokcore.tokenizer import Markers, Tokenizer
from tokcore.ui.analysis.controls import ask_needs, ask_number
from tokcore.ui.analysis.english import ask_english, english_version
from tokcore.ui.analysis.findings import show_findings, show_rewrites
from tokcore.ui.analysis.models import Choices, pick_models
from tokcore.ui.analysis.state import ReportOptions, mark_of
from tokcore.ui.caching import cached
from tokcore.ui.document import downloads, show
from tokcore.ui.glossary import help_for
from tokcore.ui.messages import guard, plain, progress
from tokcore.ui.splits import split_text


def draw_report(
    text: str, tokenizers: Sequence[Tokenizer], options: ReportOptions, markers: Markers
) -> None:
    st.header("Efficiency report", anchor="report", divider="gray")
    ask_needs(options)
    choices = _ask_models(tokenizers, options)
    with guard():
        prices, needs = prices_for(tokenizers, choices), options.needs
        with progress("Analyzing") as tell:
            english = english_version(text, options)
            measured = _measured(text, tokenizers, markers, english, progress=tell)
        report = conclude(tokenizers, measured, prices, needs, untrained(text))
        with st.container(key="report-lead"):
            show(layout.lead_blocks(report))
        with st.container(key="report-english"):
            if any(count.premiums for count in report.counts):
                ask_english(text, options)
        download_row = st.container()
        _draw_sections(report, text, tokenizers, options, markers)
        custom = _draw_custom(text, rivals(tokenizers, measured, needs), options)
        with download_row:
            whole = partial(conclude, tokenizers, measured, prices, needs, custom)
            downloads(whole, "efficiency-report", key="efficiency")


def _ask_models(tokenizers: Sequence[Tokenizer], options: ReportOptions) -> Choices:
    # A choice leaves with its tokenizer, or a link would carry an upload that was taken away.
    # One for a tokenizer that has not been here yet stays: that is still loading.
    names = {tokenizer.name for tokenizer in tokenizers}
    known = names | st.session_state.get("report.tokenizers", set())
    st.session_state["report.tokenizers"] = names
    awaited = {name: choice for name, choice in options.models.items() if name not in known}

    def keep(choices: Choices) -> None:
        options.models = awaited | choices

    keep(choices := pick_models(tokenizers, options.models, "report", keep))
    return choices


def _draw_sections(
    report: AnalysisReport,
    text: str,
    tokenizers: Sequence[Tokenizer],
    options: ReportOptions,
    markers: Markers,
) -> None:
    # A container a section keeps the later ones in place when an earlier one grows.
    with st.container(key="report-profile"):
        show(layout.profile_blocks(report))
    with st.container(key="report-counts"):
        show([*layout.count_blocks(report), *layout.premium_blocks(report)])
    with st.container(key="report-inefficiencies"):
        show(layout.waste_blocks(report))
        splits = [split_text(tokenizer, text, markers) for tokenizer in tokenizers]
        show_findings(report, tokenizers, splits, options)
        show_rewrites(text, report.rewrites)
    with st.container(key="report-cost"):
        show(advice.cost_blocks(report))
    with st.container(key="report-recommendation"):
        show(advice.recommendation_blocks(report))
        _offer_alternatives(report.recommendation.alternatives, options)


def _offer_alternatives(alternatives: Sequence[Alternative], options: ReportOptions) -> None:
    def use(other: Alternative) -> None:
        options.models = options.models | {other.tokenizer: ModelChoice(model=other.price.key)}

    with st.container(horizontal=True, gap="xsmall"):
        for place, other in enumerate(alternatives):
            label = f"Use {plain(other.price.model or '')}"
            st.button(label, key=f"report-use-{place}", size="small", on_click=use, args=(other,))


def _draw_custom(
    text: str, to_beat: Sequence[Tokenizer], options: ReportOptions
) -> CustomTokenizer:
    custom, mark = untrained(text), mark_of(text)
    with st.container(key="report-custom"), guard():
        if custom.status == "not run":
            asked = options.trained_on == mark
            with st.container(horizontal=True, vertical_alignment="bottom"):
                about = help_for("embedding width")
                ask_number("Embedding width", options, "embedding_width", 1, 256, about=about)
                st.button(
                    "Stop or clear training" if asked else "Train custom tokenizers",
                    on_click=partial(setattr, options, "trained_on", "" if asked else mark),
                )
            if asked:
                with progress("Training") as tell:
                    trials = _trained(text, progress=tell)
                custom = judge_custom(trials, to_beat, options.embedding_width)
        show(advice.custom_blocks(custom))
    return custom


@cached(entries=2)
def _measured(
    text: str,
    tokenizers: Sequence[Tokenizer],
    markers: Markers,
    english: str | None,
    progress: Progress,
) -> Measurements:
    splits = [split_text(tokenizer, text, markers) for tokenizer in tokenizers]
    return measure(tokenizers, splits, markers, english, progress)


_trained = cached(entries=1)(train_candidates)
