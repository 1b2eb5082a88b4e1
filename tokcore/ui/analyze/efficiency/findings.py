"""The inefficiencies of one tokenizer, lit up in its split."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

import streamlit as st

from tokcore.analysis.report import AnalysisReport, Rewrite
from tokcore.analysis.rewrites import rewritten
from tokcore.catalog import title
from tokcore.render.reports.analysis_waste import finding_blocks, finding_name, rewrite_blocks
from tokcore.tokenizer import Split, Tokenizer
from tokcore.ui.analyze.efficiency.state import ReportOptions
from tokcore.ui.shell.state import show_in_widget, shown
from tokcore.ui.widgets.document import download, show
from tokcore.ui.widgets.messages import notice, plain
from tokcore.ui.widgets.token_view import Pane, show_tokens


def show_findings(
    report: AnalysisReport,
    tokenizers: Sequence[Tokenizer],
    splits: Sequence[Split],
    options: ReportOptions,
) -> None:
    if not report.inefficiencies:
        return
    wasteful = {finding.tokenizer for finding in report.inefficiencies}
    names = {each.name: plain(title(each.name)) for each in tokenizers if each.name in wasteful}
    name = _choose("Look at", names, options, "lit_tokenizer", report.inefficiencies[0].tokenizer)
    own = [finding for finding in report.inefficiencies if finding.tokenizer == name]
    show(finding_blocks(own))
    kinds: dict[str, str] = {finding.kind: finding_name(finding) for finding in own}
    kind = _choose("Light up the examples of", kinds, options, "lit_kind", own[0].kind)
    finding = next(each for each in own if each.kind == kind)
    notice(finding.detail, "caption")
    place = [tokenizer.name for tokenizer in tokenizers].index(name)
    spans = sorted(span for example in finding.examples for span in example.spans)
    pane = Pane(tokenizers[place], splits[place].text, splits[place], title(name), spans)
    show_tokens([pane], "findings", height=220, show_spaces=kind == "white space")


def show_rewrites(text: str, rewrites: Sequence[Rewrite]) -> None:
    if not rewrites:
        return
    show(rewrite_blocks(rewrites))
    best = partial(rewritten, text, rewrites[0].steps)
    download("Text after the top row's rewrite", best, "rewritten.txt", "text/plain", "rewritten")


def _choose(
    label: str, labels: dict[str, str], options: ReportOptions, field: str, default: str
) -> str:
    """Until the visitor chooses, and when their choice is gone, this follows the worst finding."""
    key, wanted = f"report-{field}", getattr(options, field)
    chosen: str = wanted if wanted in labels else default
    shown().add_part(options, field, chosen)
    st.pills(
        label,
        list(labels),
        format_func=labels.__getitem__,
        required=True,
        **show_in_widget(key, chosen),
        on_change=lambda: setattr(options, field, st.session_state[key]),
    )
    return chosen
