"""Both tokenizers on the visitor's text, and survival weighted by use."""

from __future__ import annotations

from typing import TYPE_CHECKING

import streamlit as st

from tokcore.compare.alignment import Alignment
from tokcore.compare.comparison import Comparison
from tokcore.compare.report import ComparisonReport, Losses, WeightedSurvival
from tokcore.compare.sections import EncodingDiff
from tokcore.render.document import Cell, Chart, Paragraph, Table
from tokcore.render.reports import comparison_figures as figures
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
            "The two cannot both split text." if text else "Enter a text to see both splits.",
            "caption",
        )
        return
    spans, differences = aligned(base, other, text)
    notice(_in_a_sentence(report.encoding, report.losses, len(spans)), "plain")
    show_tokens([Pane(each, text, highlights=spans) for each in (base, other)], "compare", 280)
    if spans:
        with st.expander("The differences, commonest first"):
            show([differences])


def _in_a_sentence(encoding: EncodingDiff, losses: Losses, places: int) -> str:
    if not places:
        return f"Both cut it into the same {counted(encoding.base_tokens, 'token')}."
    is_lossy = any(loss and loss.lossy for loss in (losses.base_on_texts, losses.other_on_texts))
    change = "but text is lost" if is_lossy else f"{encoding.length_ratio - 1:+.1%}"
    return (
        f"They differ in {counted(places, 'place')}, marked below: "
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
    """Show survival by use. Gives the report with a corpus's weights, where there is one."""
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
    if state.corpus_usage and state.corpus_usage.digests == (base.digest, other.digest):
        report = report.model_copy(update={"usage": state.corpus_usage.usage})
        shown().add_result(state, "corpus_usage", state.corpus_usage)
    with answer:
        if report.usage and report.usage.scripts:
            _show_usage(report, report.usage)
    return report


def _show_usage(report: ComparisonReport, usage: WeightedSurvival) -> None:
    sentence = (
        f"The other lacks {percent(report.vocabulary.removed_fraction)} of the base's vocabulary. "
        f"That is {percent(1 - usage.overall.kept_fraction)} of the tokens in {usage.source}."
    )
    chart = Chart("Survival weighted by use", lambda: figures.by_use(report.profile, usage))
    show([Paragraph(sentence), chart])
