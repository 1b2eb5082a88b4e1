"""The inputs of the steps that learn from a corpus, and their size curves."""

from __future__ import annotations

from collections.abc import Hashable
from functools import partial

import streamlit as st

from tokcore.corpus import TokenFrequencies
from tokcore.documents import Corpus, Texts, open_corpus
from tokcore.documents.sampling import sample_texts
from tokcore.edit import Editor, SizeCurve
from tokcore.edit.curves import MOST_PLOTTED
from tokcore.edit.extension import learn
from tokcore.edit.steps import MAX_NEW_TOKENS, Counts, DeleteRarest, Step, Trim
from tokcore.edit.token_usage import count_uses
from tokcore.errors import TokcoreError
from tokcore.report import Progress
from tokcore.ui.edit.curve import show_curve
from tokcore.ui.edit.proposal import Proposal, choose, token_lines
from tokcore.ui.edit.session import EditSession
from tokcore.ui.edit.state import EditState
from tokcore.ui.glossary import help_for
from tokcore.ui.shell.state import bind, shown
from tokcore.ui.widgets.corpus_upload import corpus_upload
from tokcore.ui.widgets.document import show
from tokcore.ui.widgets.messages import notice
from tokcore.vocabulary.categories import traits_of
from tokcore.vocabulary.group_titles import group_title, script_title
from tokcore.vocabulary.presets import ALWAYS_KEPT, PRESETS

_CHARACTERS = {
    "all": "All, so that no text becomes unknown",
    "corpus": "Only those in the corpus",
    "none": "None: treat them like other tokens",
}


def trim(session: EditSession, editor: Editor) -> Proposal | None:
    state, corpus = session.state, _corpus(session, frequencies=True)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        choose("Trim to", state, "target", {"coverage": "Cover the corpus", "size": "A size"})
        if state.target == "size":
            st.number_input("Size", 1, step=1000, width=200, **bind(state, "size"))
        else:
            label, about = "Coverage, in %", help_for("coverage")
            st.number_input(
                label, 0.01, 100.0, step=0.5, help=about, width=200, **bind(state, "coverage")
            )
    presets = [name for name in PRESETS if name not in ALWAYS_KEPT]
    presets += [f"script:{script}" for script in scripts_in(editor)]
    with st.container(horizontal=True):
        options = dict.fromkeys([*presets, *state.keep])
        st.multiselect("Also keep", options, format_func=group_title, **bind(state, "keep"))
        _choose_characters(state, editor)
    if corpus is None:
        return _from_link(state, "trim")
    keep, characters = tuple(state.keep), state.characters
    size, coverage = (state.size, None) if state.target == "size" else (None, state.coverage / 100)

    def make(trial: Editor, report: Progress) -> None:
        counts = _counts(session, editor, corpus, report)
        step = Trim(size=size, coverage=coverage, keep=keep, characters=characters, counts=counts)
        trial.apply(step)

    def curve(report: Progress) -> SizeCurve:
        if isinstance(corpus, TokenFrequencies):
            raise TokcoreError(
                "To compare sizes, upload the corpus itself instead of its frequencies."
            )
        return editor.trim_curve(corpus, keep=keep, characters=characters, progress=report)

    inputs = ("trim", _identity(corpus), keep, characters)
    picture = partial(show_curve, session, inputs, curve)
    return Proposal((inputs, size, coverage), make, picture, from_corpus=True)


def extend(session: EditSession, editor: Editor) -> Proposal | None:
    state, corpus = session.state, _corpus(session, frequencies=False)
    st.number_input("New tokens", 1, MAX_NEW_TOKENS, step=100, width=200, **bind(state, "count"))
    if not isinstance(corpus, Corpus):
        return _from_link(state, "extend")
    count, most = state.count, max(state.count, MOST_PLOTTED)

    def make(trial: Editor, report: Progress) -> None:
        learned = session.remember(
            "learned",
            (corpus.digest(), most, state.revision),
            lambda: learn(
                editor.version, sample_texts(corpus, report), most, report, state.revision
            ),
        )
        trial.apply(learned.cut_to(count))

    def curve(report: Progress) -> SizeCurve:
        measuring = editor.copy()
        measuring.revision = state.revision
        return measuring.extend_curve(corpus, progress=report)

    inputs = ("extend", corpus.digest())
    picture = partial(show_curve, session, (inputs, state.revision), curve)
    return Proposal((inputs, count), make, picture, from_corpus=True)


def rarest(session: EditSession, editor: Editor) -> Proposal | None:
    state = session.state
    with st.container(horizontal=True):
        st.number_input("How many", 1, step=100, width=200, **bind(state, "k"))
        _choose_characters(state, editor)
    choose(
        "Rarest by",
        state,
        "rarest_by",
        {"ranks": "The tokenizer's own order", "corpus": "A corpus"},
    )
    corpus = _corpus(session, frequencies=True) if state.rarest_by == "corpus" else None
    exclude = token_lines("Tokens to keep, one per line", state, "exclude", " the")
    if corpus is None and state.rarest_by == "corpus":
        return _from_link(state, "delete_rarest")
    k, characters = state.k, state.characters

    def make(trial: Editor, report: Progress) -> None:
        counts = _counts(session, editor, corpus, report) if corpus else None
        step = DeleteRarest(k=k, exclude=exclude, characters=characters, counts=counts)
        trial.apply(step.model_copy(update={"revision": trial.revision}))

    inputs = (k, exclude, characters, corpus and _identity(corpus))
    return Proposal(inputs, make, from_corpus=corpus is not None)


def scripts_in(editor: Editor) -> list[str]:
    names = traits_of(editor.source).scripts.totals()
    scripts = (name if name == "CJK" else name.title() for name in names if name.isupper())
    return sorted(scripts, key=script_title)


def _choose_characters(state: EditState, editor: Editor) -> None:
    # Bytes spell every character, and are always kept.
    if not (editor.source.pipeline.byte_level or editor.source.pipeline.byte_fallback):
        label = "Single characters to keep"
        st.selectbox(
            label, _CHARACTERS, format_func=_CHARACTERS.__getitem__, **bind(state, "characters")
        )


def _corpus(session: EditSession, *, frequencies: bool) -> Corpus | TokenFrequencies | None:
    state = session.state
    choose("Corpus", state, "corpus_from", {"files": "Files", "text": "The text on this page"})
    corpus: Corpus | TokenFrequencies | None
    if state.corpus_from == "text":
        corpus = open_corpus(Texts([state.text])) if state.text.strip() else None
    else:
        corpus = corpus_upload("edit", "Corpus files", frequencies=frequencies)
    if corpus is None and session.had_corpus:
        state.from_corpus = state.curve = None
    session.had_corpus = corpus is not None
    return corpus


def _identity(corpus: Corpus | TokenFrequencies) -> Hashable:
    return corpus.digest() if isinstance(corpus, Corpus) else corpus


def _counts(
    session: EditSession, editor: Editor, corpus: Corpus | TokenFrequencies, report: Progress
) -> Counts:
    count = partial(count_uses, editor.version, corpus, report)
    return session.remember("counts", _identity(corpus), count)


def _from_link(state: EditState, op: str) -> Proposal | None:
    step: Step | None = state.from_corpus
    if step is None or step.op != op:
        return None
    notice("This step came with the link, without its corpus. Upload one to change it.", "caption")
    if state.curve:
        show(state.curve.document().blocks)
        shown().add(state, "curve")
    return Proposal("link", lambda trial, _: trial.apply(step), from_corpus=True)
