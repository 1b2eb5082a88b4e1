"""The inefficiencies of one tokenizer, highlighted in its split."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

import streamlit as st

from tokcore.analysis.report import AnalysisReport, Rewrite
from tokcore.analysis.rewrites import FORMATS, rewritten
from tokcore.catalog import title
from tokcore.render.reports.analysis_waste import (
    finding_blocks,
    finding_name,
    rewrite_blocks,
)
from tokcore.tokenizer import CountedText, TokenCounter
from tokcore.ui.analyze.choice import choose_one
from tokcore.ui.analyze.efficiency.state import ReportOptions
from tokcore.ui.widgets.document import download, show
from tokcore.ui.widgets.messages import notice, plain
from tokcore.ui.widgets.token_view import Pane, show_tokens


def show_findings(
    report: AnalysisReport,
    tokenizers: Sequence[TokenCounter],
    splits: Sequence[CountedText],
    options: ReportOptions,
) -> None:
    if not report.inefficiencies:
        return
    wasteful = {finding.tokenizer for finding in report.inefficiencies}
    names = {each.name: plain(title(each.name)) for each in tokenizers if each.name in wasteful}
    name = choose_one(
        "Examples for", names, options, "lit_tokenizer", report.inefficiencies[0].tokenizer
    )
    own = [finding for finding in report.inefficiencies if finding.tokenizer == name]
    show(finding_blocks(own))
    kinds: dict[str, str] = {finding.kind: finding_name(finding) for finding in own}
    kind = choose_one("Highlight", kinds, options, "lit_kind", own[0].kind)
    finding = next(each for each in own if each.kind == kind)
    notice(finding.detail, "caption")
    place = [tokenizer.name for tokenizer in tokenizers].index(name)
    spans = sorted(span for example in finding.examples for span in example.spans)
    pane = Pane(tokenizers[place], splits[place].text, splits[place], title(name), spans)
    show_tokens([pane], "findings", height=220, show_spaces=kind == "white space")


def show_rewrites(text: str, rewrites: Sequence[Rewrite]) -> None:
    """With a download of the best rewrite, and of each other format."""
    if not rewrites:
        return
    show(rewrite_blocks(rewrites))
    with st.container(horizontal=True):
        for position, rewrite in enumerate(rewrites):
            if not position or rewrite.steps[0] in FORMATS:
                label = f"Rewritten text: {', '.join(rewrite.steps)}"
                content = partial(rewritten, text, rewrite.steps)
                download(
                    plain(label), content, "rewritten.txt", "text/plain", f"rewritten-{position}"
                )
