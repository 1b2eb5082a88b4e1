"""What the Languages page shows of its report."""

import streamlit as st

from tokcore.catalog import title
from tokcore.languages import LanguagesReport, ParallelText
from tokcore.render.document import Heading
from tokcore.render.reports import language_figures as figures
from tokcore.render.reports import languages as layout
from tokcore.tokenizer import TokenCounter
from tokcore.ui.glossary import help_for
from tokcore.ui.languages.inputs import choose_window
from tokcore.ui.languages.state import LanguagesState
from tokcore.ui.shell.state import shown
from tokcore.ui.widgets.document import csv_download, downloads, heading, show, show_figure
from tokcore.ui.widgets.messages import guard, notice, plain
from tokcore.ui.widgets.token_view import Pane, show_tokens

_LANGUAGES_WITHOUT_SCROLLING = 60


def show_answer(report: LanguagesReport, state: LanguagesState) -> None:
    notice(layout.verdict(report), "lead")
    for language in _looked_at(state)[1:]:
        notice(layout.language_verdict(report, language), "plain")
    show(layout.provenance(report))


def show_charts(report: LanguagesReport, tokenizer: TokenCounter, state: LanguagesState) -> None:
    marked = _looked_at(state)
    is_long = len(report.by_language()) > _LANGUAGES_WITHOUT_SCROLLING
    heat_title = f"Premium over {report.reference_name}"
    ranked_title = f"Ranked for {title(tokenizer.name)}"
    heat, ranked = st.columns(2, gap="medium")
    with heat:
        st.markdown(f"**{plain(heat_title)}**", help=help_for("premium"))
        with st.container(height=720 if is_long else "content", border=is_long):
            show_figure(heat_title, figures.heat_map(report, marked), key="heat-chart-0")
        if is_long:
            notice(f"Scroll the charts for all {len(report.by_language()):,} languages.", "caption")
    with ranked:
        st.markdown(f"**{plain(ranked_title)}**", help=help_for("loss"))
        if not report.ranking(tokenizer.name):
            notice(f"It is lossy on {report.reference_name}, so nothing can be ranked.")
            return
        with st.container(height=720 if is_long else "content", border=is_long):
            figure = figures.ranking(report, tokenizer.name, marked)
            show_figure(ranked_title, figure, key="rank-chart-0")
        if lossy := sum(row.lossy for row in report.rows if row.tokenizer == tokenizer.name):
            notice(f"Left out as lossy: {lossy} of the languages.", "caption")


def show_sentence(tokenizer: TokenCounter, text: ParallelText, state: LanguagesState) -> None:
    panes = [
        Pane(tokenizer, text.sentences[language][state.sentence - 1], title=text.name_of(language))
        for language in _looked_at(state)
    ]
    with guard():
        show_tokens(panes, key="sentence", height=220)


def show_evenness(report: LanguagesReport) -> None:
    heading("How even each tokenizer is", help=help_for("Gini"))
    show([layout.summary_table(report)])
    notice(layout.SUMMARY_NOTE, "caption")


def show_window(report: LanguagesReport, state: LanguagesState) -> None:
    grouped = report.by_language()
    close = report.model_copy(
        update={"rows": tuple(row for key in _looked_at(state) for row in grouped[key])}
    )
    show([Heading("What fits the window")])
    choose_window(state)
    show([layout.window_table(close)])
    notice("How many sentences like these fit, with their characters in brackets.", "caption")


def show_figures(report: LanguagesReport, tokenizer: TokenCounter) -> None:
    heading(f"Every language with {title(tokenizer.name)}")
    show([layout.tokenizer_table(report, tokenizer.name)])
    with shown().unrecorded():
        heading("Every figure")
    table = layout.rows_table([row for rows in report.costliest_first() for row in rows])
    with st.container(horizontal=True):
        csv_download("CSV", table.columns, lambda: table.rows, "languages")
        downloads(report, "languages")


def _looked_at(state: LanguagesState) -> list[str]:
    return list(dict.fromkeys([state.reference, *state.languages]))
