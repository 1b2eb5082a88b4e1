"""What the Languages page shows of its report."""

from functools import partial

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
    for language in _highlighted(state)[1:]:
        notice(layout.language_verdict(report, language), "plain")
    show(layout.provenance(report))


def show_charts(report: LanguagesReport, tokenizer: TokenCounter, state: LanguagesState) -> None:
    marked, name = _highlighted(state), tokenizer.name
    charts = []
    if figures.has_heat_map(report):
        draw = partial(figures.heat_map, report, marked)
        charts.append((layout.heat_map_title(report), draw))
    if figures.has_ranking(report, name):
        draw = partial(figures.ranking, report, name, marked)
        charts.append((f"Most expensive languages with {title(name)}", draw))
    is_long = len(report.by_language()) > _LANGUAGES_WITHOUT_SCROLLING
    columns = st.columns(len(charts), gap="medium") if charts else []
    for column, (caption, draw) in zip(columns, charts, strict=True):
        with column:
            st.markdown(f"**{plain(caption)}**", help=help_for("premium"))
            with st.container(height=720 if is_long else "content", border=is_long):
                show_figure(caption, draw(), key=f"{draw.func.__name__}-chart-0")
    if is_long:
        notice(f"Scroll the charts to see all {len(report.by_language()):,} languages.", "caption")
    if any(row.lossy for row in report.rows):
        notice(layout.LOSSY_NOTE, "caption")


def show_sentence(tokenizer: TokenCounter, text: ParallelText, state: LanguagesState) -> None:
    panes = [
        Pane(tokenizer, text.sentences[language][state.sentence - 1], title=text.name_of(language))
        for language in _highlighted(state)
    ]
    with guard():
        show_tokens(panes, key="sentence", height=220)


def show_evenness(report: LanguagesReport) -> None:
    heading("How evenly each tokenizer treats languages", help=help_for("Gini"))
    show([layout.summary_table(report)])
    notice(layout.SUMMARY_NOTE, "caption")


def show_window(report: LanguagesReport, state: LanguagesState) -> None:
    grouped = report.by_language()
    close = report.model_copy(
        update={"rows": tuple(row for key in _highlighted(state) for row in grouped[key])}
    )
    show([Heading("Sentences that fit in the context window")])
    choose_window(state)
    show([layout.window_table(close)])
    notice("Each cell has the number of sentences, then of characters in brackets.", "caption")


def show_figures(report: LanguagesReport, tokenizer: TokenCounter) -> None:
    heading(f"Every language with {title(tokenizer.name)}")
    show([layout.tokenizer_table(report, tokenizer.name)])
    with shown().unrecorded():
        heading("Download the figures for all tokenizers")
    table = layout.rows_table([row for rows in report.costliest_first() for row in rows])
    with st.container(horizontal=True):
        csv_download("CSV", table.columns, lambda: table.rows, "languages")
        downloads(report, "languages")


def _highlighted(state: LanguagesState) -> list[str]:
    return list(dict.fromkeys([state.reference, *state.languages]))
