"""Counting on the page, and showing the report."""

import io
from collections.abc import Callable, Sequence
from functools import partial

import streamlit as st

from tokcore.corpus import CorpusReport
from tokcore.corpus.counting import tally_corpus
from tokcore.corpus.export import DocumentWriter, csv_from_parquet
from tokcore.corpus.summary import CountedCorpus
from tokcore.corpus.totals import LONGEST_KEPT
from tokcore.documents import BadRecord, Corpus
from tokcore.documents.interpreter import BY_FILE
from tokcore.render.reports.corpus import details, listed_part, overview
from tokcore.report import Progress
from tokcore.tokenizer import TokenCounter
from tokcore.ui.corpus.state import CorpusState
from tokcore.ui.glossary import help_for
from tokcore.ui.shell.caching import cached
from tokcore.ui.shell.state import bind, shown
from tokcore.ui.widgets.corpus_upload import with_advice
from tokcore.ui.widgets.document import download, downloads, show
from tokcore.ui.widgets.messages import notice

_WINDOWS = ("512", "2K", "4K", "8K", "16K", "32K", "128K", "1M")


def choose_window_and_group(state: CorpusState, corpus: Corpus) -> None:
    groups = _group_choices(corpus)
    if state.by not in groups:
        state.by = None
    with st.container(horizontal=True):
        st.selectbox(
            "Window",
            list(dict.fromkeys([*_WINDOWS, *filter(None, [state.window])])),
            index=None,
            placeholder="Each model's own",
            accept_new_options=True,
            help=f"{help_for('context window')} 8K is 8,192 tokens; you can type any number.",
            width=170,
            **bind(state, "window"),
        )
        if groups:
            st.selectbox(
                "Group by", groups, None, placeholder="No groups", width=170, **bind(state, "by")
            )


@cached(entries=2)
def _group_choices(corpus: Corpus) -> list[str]:
    labels = [name for name in corpus.fields().label_choices() if name != corpus.field]
    return list(dict.fromkeys(labels + [BY_FILE] * (len(corpus.files) > 1)))


@cached(entries=2)
def count(
    corpus: Corpus, tokenizers: Sequence[TokenCounter], by: str | None, progress: Progress
) -> tuple[CountedCorpus, bytes]:
    """The count, and each document's as Parquet, so that an export needs no second pass."""
    file, names = io.BytesIO(), [tokenizer.name for tokenizer in tokenizers]
    try:
        with DocumentWriter(file, "parquet", names, by is not None) as writer:
            counted = tally_corpus(corpus, tokenizers, by, writer=writer, progress=progress)
    except BadRecord as error:
        raise with_advice(error) from None
    return counted, file.getvalue()


def show_report(state: CorpusState, report: CorpusReport, documents: bytes | None = None) -> None:
    # The page is drawn from the part that a link holds, so the two cannot differ.
    listed = listed_part(report, LONGEST_KEPT)
    shown().add_result(state, "report", listed)
    show(overview(listed))
    if documents is not None and report.frequencies:
        files: list[tuple[str, Callable[[], bytes], str]] = [
            ("Each document (CSV)", partial(csv_from_parquet, documents), "documents.csv"),
            ("Each document (Parquet)", lambda: documents, "documents.parquet"),
            ("Token frequencies", report.frequencies.to_bytes, "frequencies.json"),
        ]
        with st.container(horizontal=True):
            for label, content, name in files:
                download(label, content, name, "application/octet-stream")
    show(details(listed, LONGEST_KEPT))
    with shown().unrecorded():
        notice("Download this report", "caption")
    downloads(report, "corpus-report")


def show_shared(state: CorpusState, report: CorpusReport) -> None:
    notice(f"A shared report on {report.corpus}. The corpus itself was not shared.", "note")
    st.button("Count a corpus of your own", on_click=setattr, args=(state, "report", None))
    show_report(state, report)
