"""Each of the report's five sections on the page, with the inputs that belong to it."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial

import streamlit as st

from tokcore.analysis.report import AnalysisReport
from tokcore.render.document import Block, Chart
from tokcore.render.reports import analysis as layout
from tokcore.render.reports import analysis_advice as advice
from tokcore.render.reports.analysis_waste import rewrite_blocks, waste_blocks
from tokcore.ui.analyze.efficiency.controls import ask_needs, ask_number
from tokcore.ui.analyze.efficiency.findings import show_findings, show_rewrites
from tokcore.ui.analyze.efficiency.state import ReportOptions, mark_of
from tokcore.ui.analyze.efficiency.text_analysis import TextAnalysis
from tokcore.ui.glossary import help_for
from tokcore.ui.widgets.document import show
from tokcore.ui.widgets.messages import notice
from tokcore.ui.widgets.model_picker import Choices, pick_models


def draw_section(section: str, analysis: TextAnalysis, options: ReportOptions) -> None:
    if section in ("cost", "recommendation"):
        ask_needs(options)
        pick_models(analysis.tokenizers, options.models, "report", partial(_keep_models, options))
    if not analysis.measuring.is_ready("Analyzing"):
        return
    report = analysis.report()
    match section:
        case "profile":
            _draw_profile(report)
        case "counts":
            _draw_premium(report)
            show([*layout.count_blocks(report), *layout.premium_blocks(report)])
        case "inefficiencies":
            _draw_inefficiencies(report, analysis, options)
        case "cost":
            _show_beside_chart(advice.cost_blocks(report))
        case _:
            show(advice.recommendation_blocks(report))
            _draw_premium(report)
            with st.container(key="report-custom"):
                _draw_custom(report, analysis, options)


def _keep_models(options: ReportOptions, choices: Choices) -> None:
    options.models = options.models | choices


def _draw_profile(report: AnalysisReport) -> None:
    summary, *charts = layout.profile_blocks(report)
    show([summary])
    columns = st.columns(3 if len(charts) == 3 else 2)
    for position, chart in enumerate(charts):
        with columns[position % len(columns)]:
            show([chart], key=f"profile-{position}")


def _draw_premium(report: AnalysisReport) -> None:
    for sentences in layout.premium_summary(report):
        notice(sentences)


def _draw_inefficiencies(
    report: AnalysisReport, analysis: TextAnalysis, options: ReportOptions
) -> None:
    with st.container():
        show(rewrite_blocks(report.tool_results))
        show_rewrites(analysis.text, report.rewrites)
    overview, examples = st.columns(2, gap="large")
    with overview:
        show(waste_blocks(report))
    with examples:
        show_findings(report, analysis.tokenizers, analysis.splits, options)


def _show_beside_chart(blocks: Iterable[Block]) -> None:
    left, right = st.columns([3, 2], gap="large")
    for block in blocks:
        with right if isinstance(block, Chart) else left:
            show([block])


def _draw_custom(report: AnalysisReport, analysis: TextAnalysis, options: ReportOptions) -> None:
    custom, training = report.recommendation.custom, analysis.training
    if training or (custom.status == "not run" and options.use_case == "training"):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            about = help_for("embedding width")
            ask_number("Embedding width", options, "embedding_width", 1, 256, about=about)
            st.button(
                "Stop or clear training" if training else "Train custom tokenizers",
                on_click=setattr,
                args=(options, "trained_on", "" if training else mark_of(analysis.text)),
            )
    if not training:
        show(advice.custom_blocks(custom))
    elif training.is_ready("Training"):
        show(advice.custom_blocks(analysis.report(with_training=True).recommendation.custom))
