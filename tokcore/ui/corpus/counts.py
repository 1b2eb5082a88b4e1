"""The Corpus page's options, and the counts that it keeps between runs."""

import io
from collections.abc import Sequence
from functools import partial

import streamlit as st

from tokcore.corpus import CorpusReport
from tokcore.corpus.counting import export_terms, tally_corpus
from tokcore.corpus.export import DocumentWriter, finish_export
from tokcore.corpus.model_costs import ModelCosts
from tokcore.corpus.summary import CountedCorpus
from tokcore.documents import BadRecord, Corpus
from tokcore.documents.interpreter import BY_FILE
from tokcore.render.media.html import block_html
from tokcore.render.reports import model_table
from tokcore.report import Progress
from tokcore.tokenizer import Markers, TokenCounter
from tokcore.ui.corpus.example import example_log
from tokcore.ui.corpus.state import CorpusState
from tokcore.ui.corpus.view import Download, show_models
from tokcore.ui.glossary import help_for
from tokcore.ui.shell.caching import cached
from tokcore.ui.shell.state import bind, per_visitor
from tokcore.ui.widgets.corpus_upload import with_advice
from tokcore.ui.widgets.messages import progress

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


def count(
    state: CorpusState, corpus: Corpus, tokenizers: Sequence[TokenCounter]
) -> tuple[CountedCorpus, list[Download]]:
    """The count, and the files that can be made from it without a second pass."""
    markers: Markers = "special" if state.special_markers else "text"
    with progress("Counting") as bar:
        if corpus is example_log() and state.by is None:
            counted, draft = _count_example(tokenizers, progress=bar)
        else:
            counted, draft = _count(corpus, tokenizers, state.by, markers, progress=bar)
    terms = export_terms(tokenizers, state.models, state.window)
    export = partial(finish_export, draft, tokenizers=tokenizers, terms=terms)
    return counted, [
        ("Each document (CSV)", partial(export, "csv"), "documents.csv"),
        ("Each document (Parquet)", partial(export, "parquet"), "documents.parquet"),
        ("Token frequencies", lambda: counted.frequencies.to_bytes(), "frequencies.json"),
    ]


@cached(entries=4)
def _count_example(
    tokenizers: Sequence[TokenCounter], progress: Progress
) -> tuple[CountedCorpus, bytes]:
    """Its arguments are public, so visitors share the result."""
    return _count(example_log(), tokenizers, None, "text", progress=progress)


@cached(entries=2)
def _count(
    corpus: Corpus,
    tokenizers: Sequence[TokenCounter],
    by: str | None,
    markers: Markers,
    progress: Progress,
) -> tuple[CountedCorpus, bytes]:
    file = io.BytesIO()
    try:
        with DocumentWriter(file, "parquet", tokenizers, by is not None) as writer:
            counted = tally_corpus(
                corpus, tokenizers, by, writer=writer, progress=progress, markers=markers
            )
    except BadRecord as error:
        raise with_advice(error) from None
    return counted, file.getvalue()


def with_all_models(
    state: CorpusState, corpus: Corpus, counted: CountedCorpus, report: CorpusReport
) -> CorpusReport:
    """Offer the table of models, and fill it in as each tokenizer's count arrives."""
    if report.has_only_usage:
        return report
    help = "Counts it once more with each model's own tokenizer, which may need a download."
    if not st.toggle("Price it on all current models", help=help, **bind(state, "all_models")):
        return report
    kept = per_visitor("corpus.model_costs", list[tuple[CountedCorpus, ModelCosts]])
    if not kept or kept[0][0] is not counted:
        kept[:] = [(counted, ModelCosts(corpus, counted))]
    costs = kept[0][1]
    with progress("Counting") as bar:
        slot = st.empty()
        while costs.pending:
            with slot.container():
                st.html(block_html(model_table.table(costs.added_to(report).models)))
            costs.count_next(bar)
    slot.empty()
    report = costs.added_to(report)
    show_models(report)
    return report
