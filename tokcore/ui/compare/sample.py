"""Both tokenizers on the visitor's text, and the removed tokens weighted by use."""

from __future__ import annotations

from typing import TYPE_CHECKING

import streamlit as st

from tokcore.compare.alignment import Alignment
from tokcore.compare.comparison import Comparison
from tokcore.compare.report import ComparisonReport, Losses, WeightedSurvival
from tokcore.compare.sections import EncodingDiff
from tokcore.render.document import Cell, Paragraph, Table
from tokcore.render.reports.comparison_charts import usage_chart
from tokcore.tokenizer import Tokenizer
from tokcore.ui.compare.state import CompareState, CorpusUsage
from tokcore.ui.compare.view import comparison_of
from tokcore.ui.shell.caching import cached
from tokcore.ui.shell.state import shown
from tokcore.ui.widgets.corpus_upload import corpus_upload
from tokcore.ui.widgets.document import show
from tokcore.ui.widgets.messages import guard, notice, progress
from tokcore.ui.widgets.splits import split_text
from tokcore.ui.widgets.token_view import Pane, show_tokens
from tokcore.util.wording import counted, percent
from tokcore.vocabulary.quoting import bracketed

if TYPE_CHECKING:
    from tokcore.corpus import TokenFrequencies
    from tokcore.documents import Corpus
    from tokcore.report import Progress

_DIFFERENCES_SHOWN = 200


@cached(entries=1)
def aligned(base: Tokenizer, other: Tokenizer, text: str) -> tuple[list[tuple[int, int]], Table]:
    alignment = Alignment(base, other, (split_text(base, text), split_text(other, text)))
    rows: list[list[Cell]] = [
        [bracketed(each.base), bracketed(each.other), each.times]
        for each in alignment.differences(_DIFFERENCES_SHOWN)
    ]
    return alignment.spans, Table(["Base", "Other", "Times"], rows)


def show_splits_aligned(comparison: Comparison, report: ComparisonReport, text: str) -> None:
    base, other = comparison.base, comparison.other
    if report.encoding is None:
        notice(
            "One of the two cannot split this text."
            if text
            else "Enter a text to see both splits.",
            "caption",
        )
        return
    spans, differences = aligned(base, other, text)
    notice(_in_a_sentence(report.encoding, report.losses, len(spans)), "plain")
    show_tokens([Pane(each, text, highlights=spans) for each in (base, other)], "compare", 280)
    if spans:
        with st.expander("Differences, most frequent first"):
            show([differences])


def _in_a_sentence(encoding: EncodingDiff, losses: Losses, places: int) -> str:
    if not places:
        return f"Both split it into the same {counted(encoding.base_tokens, 'token')}."
    is_lossy = any(loss and loss.lossy for loss in (losses.base_on_texts, losses.other_on_texts))
    change = "but text is lost" if is_lossy else f"{encoding.length_ratio - 1:+.1%}"
    return (
        f"The splits differ in {counted(places, 'place')}, marked below: "
        f"{encoding.base_tokens:,} tokens become {encoding.other_tokens:,} ({change})."
    )


@cached(entries=1)
def _usage_in(
    base: Tokenizer, other: Tokenizer, corpus: Corpus | TokenFrequencies, progress: Progress
) -> WeightedSurvival:
    return comparison_of(base, other).usage_in(corpus, progress)


def weigh_by_use(
    state: CompareState, comparison: Comparison, report: ComparisonReport
) -> ComparisonReport:
    """Show how often the removed tokens are used. Returns the report, weighted by any corpus."""
    base, other = comparison.base, comparison.other

    def forget() -> None:
        state.corpus_usage = None

    answer, source = st.columns([3, 2], gap="medium")
    with source, guard():
        label = "Weight by a corpus or saved frequencies instead"
        if corpus := corpus_upload("compare", label, frequencies=True, then=forget):
            with progress("Counting") as counting:
                usage = _usage_in(base, other, corpus, progress=counting)
            state.corpus_usage = CorpusUsage(digests=(base.digest, other.digest), usage=usage)
    kept = state.corpus_usage
    if kept and kept.digests == (base.digest, other.digest):
        report = report.model_copy(update={"usage": kept.usage})
        shown().add_result(state, "corpus_usage", kept)
    with answer:
        if report.usage and report.usage.scripts:
            _show_usage(report, report.usage, bool(kept and report.usage is kept.usage))
    return report


def _show_usage(report: ComparisonReport, usage: WeightedSurvival, by_corpus: bool) -> None:
    removed, used = report.vocabulary.removed_fraction, 1 - usage.overall.kept_fraction
    sentence = (
        f"The removed tokens are {percent(removed)} of the base's vocabulary, "
        f"and {percent(used)} of the tokens in {usage.source}."
    )
    if not removed:
        sentence = f"No token is removed, so every token in {usage.source} is kept."
    show([Paragraph(sentence)])
    if not (chart := usage_chart(report)):
        return
    opened = st.expander("By script", by_corpus, key=f"usage-{by_corpus}", on_change="rerun")
    if opened.open:
        with opened:
            show(chart)
    else:
        shown().add_blocks(*chart)
