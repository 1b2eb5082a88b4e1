"""The five sections on a page, with the inputs that belong to each."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

import streamlit as st

from tokcore.analysis.custom_tokenizer import judge_custom, train_candidates, untrained
from tokcore.analysis.efficiency import conclude, rivals
from tokcore.analysis.measure import Measurements, measure
from tokcore.analysis.report import Alternative, AnalysisReport, CustomTokenizer
from tokcore.catalog.prices import ModelChoice, prices_for
from tokcore.render.reports import analysis as layout
from tokcore.render.reports import analysis_advice as advice
from tokcore.render.reports.analysis_waste import waste_blocks
from tokcore.report import Progress
from tokcore.tokenizer import Markers, TokenCounter, Tokenizer
from tokcore.ui.analyze.efficiency.controls import ask_needs, ask_number
from tokcore.ui.analyze.efficiency.english import ask_english
from tokcore.ui.analyze.efficiency.findings import show_findings, show_rewrites
from tokcore.ui.analyze.efficiency.state import ReportOptions, mark_of
from tokcore.ui.glossary import help_for
from tokcore.ui.shell.caching import cached
from tokcore.ui.shell.state import shown
from tokcore.ui.widgets.document import downloads, heading, show
from tokcore.ui.widgets.messages import guard, plain, progress
from tokcore.ui.widgets.model_picker import Choices, pick_models
from tokcore.ui.widgets.splits import examine_all, split_text


def draw_report(
    text: str, tokenizers: Sequence[TokenCounter], options: ReportOptions, markers: Markers
) -> None:
    heading("Efficiency report", major=True, anchor="report")
    ask_needs(options)
    choices = pick_models(tokenizers, options.models, "report", partial(_keep_models, options))
    shown().add_part(options, "models", choices)
    with guard():
        prices, needs = prices_for(tokenizers, choices), options.needs
        with progress("Analyzing") as tell:
            english = options.english_for(text)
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


def _keep_models(options: ReportOptions, choices: Choices) -> None:
    options.models = options.models | choices


def _draw_sections(
    report: AnalysisReport,
    text: str,
    tokenizers: Sequence[TokenCounter],
    options: ReportOptions,
    markers: Markers,
) -> None:
    # A container a section keeps the later ones in place when an earlier one grows.
    with st.container(key="report-profile"):
        show(layout.profile_blocks(report))
    with st.container(key="report-counts"):
        show([*layout.count_blocks(report), *layout.premium_blocks(report)])
    with st.container(key="report-inefficiencies"):
        show(waste_blocks(report))
        splitting = [each for each in tokenizers if isinstance(each, Tokenizer)]
        splits = [split_text(tokenizer, text, markers) for tokenizer in splitting]
        show_findings(report, splitting, splits, options)
        show_rewrites(text, report.rewrites)
    with st.container(key="report-cost"):
        show(advice.cost_blocks(report))
    with st.container(key="report-recommendation"):
        show(advice.recommendation_blocks(report))
        _offer_alternatives(report.recommendation.alternatives, options)


def _offer_alternatives(alternatives: Sequence[Alternative], options: ReportOptions) -> None:
    def use(other: Alternative) -> None:
        _keep_models(options, {other.tokenizer: ModelChoice(model=other.price.key)})

    with st.container(horizontal=True, gap="xsmall"):
        for place, other in enumerate(alternatives):
            label = f"Use {plain(other.price.model or '')}"
            st.button(label, key=f"report-use-{place}", size="small", on_click=use, args=(other,))


def _draw_custom(
    text: str, to_beat: Sequence[Tokenizer], options: ReportOptions
) -> CustomTokenizer:
    custom = untrained(text)
    with st.container(key="report-custom"), guard():
        if custom.status == "not run":
            mark = mark_of(text)
            asked = options.trained_on == mark
            with st.container(horizontal=True, vertical_alignment="bottom"):
                about = help_for("embedding width")
                ask_number("Embedding width", options, "embedding_width", 1, 256, about=about)
                st.button(
                    "Stop or clear training" if asked else "Train custom tokenizers",
                    on_click=partial(setattr, options, "trained_on", "" if asked else mark),
                )
            if asked:
                shown().add(options, "trained_on")
                with progress("Training") as tell:
                    trials = _trained(text, progress=tell)
                custom = judge_custom(trials, to_beat, options.embedding_width)
        show(advice.custom_blocks(custom))
    return custom


@cached(entries=2)
def _measured(
    text: str,
    tokenizers: Sequence[TokenCounter],
    markers: Markers,
    english: str,
    progress: Progress,
) -> Measurements:
    splits = [future.result() for future in examine_all(tokenizers, text, markers)]
    return measure(splits[0].text, tokenizers, splits, markers, english, progress)


_trained = cached(entries=1)(train_candidates)
