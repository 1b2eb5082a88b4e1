"""Showing a corpus report: key figures and charts first, then the tables."""

from collections.abc import Callable, Iterable, Sequence

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from tokcore.corpus import CorpusReport
from tokcore.corpus.totals import LONGEST_KEPT
from tokcore.render.document import Block, Paragraph
from tokcore.render.reports import corpus as sections
from tokcore.render.reports import corpus_bill, corpus_ranking, model_table
from tokcore.render.reports.corpus_caching import caching, without_excerpts
from tokcore.render.reports.corpus_figures import figures
from tokcore.render.reports.corpus_headline import headline, key_figures
from tokcore.ui.corpus.state import CorpusState
from tokcore.ui.shell.state import bind, shown
from tokcore.ui.widgets.document import download, downloads, show, show_metric
from tokcore.ui.widgets.messages import notice, plain
from tokcore.ui.widgets.model_rows import show_model_rows

Download = tuple[str, Callable[[], bytes], str]
"""A button's label, what makes its file, and the file's name."""


def show_report(
    state: CorpusState, report: CorpusReport, is_own: bool
) -> tuple[CorpusReport, DeltaGenerator]:
    """Returns the report as shown, and the place for its table of models.

    A visitor's own prompts are quoted only on request.
    """
    if is_own and not state.excerpts:
        report = without_excerpts(report)
    # The page is drawn from the part that a link holds, so the two cannot differ.
    listed = sections.listed_part(report, LONGEST_KEPT)
    with st.container(key="corpus-report"):
        show([Paragraph(headline(listed), "lead")])
        with st.container(horizontal=True, key="corpus-figures"):
            for label, value, detail in key_figures(listed):
                options = {"delta_color": "off", "delta_arrow": "off"}
                show_metric(label, value, plain(detail) or None, border=True, **options)
        show(sections.cautions(listed))
        if is_own and listed.typed_markers:
            st.toggle("Markers are special tokens", **bind(state, "special_markers"))
        _side_by_side([chart] for chart in figures(listed))
        if sections.any_overflow(listed):
            show(sections.longest(listed, LONGEST_KEPT))
        show(corpus_ranking.groups(listed))
        show(caching(listed))
        if is_own and listed.caching and listed.caching.breaks:
            help = "Up to 90 characters of two prompts. A link holds them only while this is on."
            st.toggle(
                "Show the text where the requests differ", help=help, **bind(state, "excerpts")
            )
        show(corpus_bill.bill(listed))
        models = st.container()
        _side_by_side([corpus_bill.parts(listed), corpus_bill.days(listed)])
        show(corpus_ranking.ranking(listed))
        _side_by_side([sections.lengths(listed), sections.cost(listed)])
        longest = () if sections.any_overflow(listed) else sections.longest(listed, LONGEST_KEPT)
        _side_by_side([longest, sections.words(listed)])
    return report, models


def show_models(report: CorpusReport) -> None:
    if report.models:
        show([model_table.lead(report.models, sections.subject(report))])
        show_model_rows(report.models, sections.subject(report))
        show([sections.models_note(report)])


def show_end(state: CorpusState, report: CorpusReport, files: Sequence[Download] = ()) -> None:
    shown().add_result(state, "report", sections.listed_part(report, LONGEST_KEPT))
    show(sections.reading(report))
    if files:
        with st.container(horizontal=True):
            for label, content, name in files:
                download(label, content, name, "application/octet-stream")
    with shown().unrecorded():
        notice("Download this report", "caption")
    downloads(report, "corpus-report")


def show_shared(state: CorpusState, report: CorpusReport) -> None:
    notice(f"A shared report on {report.corpus}. The corpus itself was not shared.", "note")
    st.button("Count a corpus of your own", on_click=setattr, args=(state, "report", None))
    with show_report(state, report, is_own=False)[1]:
        show_models(report)
    show_end(state, report)


def _side_by_side(parts: Iterable[Iterable[Block]]) -> None:
    """Two to a row; one that is left over takes the whole width."""
    filled = [blocks for blocks in map(list, parts) if blocks]
    for start in range(0, len(filled), 2):
        row = filled[start : start + 2]
        for column, blocks in zip(st.columns(len(row), gap="large"), row, strict=True):
            with column:
                show(blocks)
