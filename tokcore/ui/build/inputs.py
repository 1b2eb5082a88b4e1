"""What to build: the corpus, the mode and its options."""

from collections import deque
from dataclasses import replace
from functools import cache

import streamlit as st

from tokcore.documents import BadRecord, Corpus, Texts
from tokcore.documents.files import Upload
from tokcore.errors import TokcoreError
from tokcore.tokenizer.segmenters import DictionaryEntry, segmenter_version
from tokcore.train.dictionary import read_dictionary
from tokcore.train.example import drawn_sentences
from tokcore.train.recipe import MAX_SIZE, MODE_TITLES, MODES, Recipe
from tokcore.ui.build.state import SMALLEST_SIZE, BuildState
from tokcore.ui.glossary import help_for
from tokcore.ui.shell.caching import cached
from tokcore.ui.shell.state import bind
from tokcore.ui.widgets.corpus_upload import corpus_upload, files_of, with_advice
from tokcore.ui.widgets.messages import notice
from tokcore.ui.widgets.uploads import guard_encoding, upload_files

CORPUS_KEY = "build"
# Subword trainers hold the corpus in memory several times over, and the server is shared.
MAX_CHARACTERS = 50_000_000
_USUAL_COMPRESSION = 4
_EXAMPLE_SENTENCES = 6000

_ABOUT = {
    "char": "One token per Chinese character, digit or punctuation mark. Other words stay whole.",
    "word": "Each word is one token. A word that is not in the vocabulary becomes [UNK].",
    "bpe": "As in GPT: merges the most frequent pair of tokens until the size is reached.",
    "wordpiece": "As in BERT: splits rare words into pieces marked ##, and Chinese by character.",
    "unigram": "As in T5: keeps the most probable pieces. It works with or without spaces.",
}
_SEGMENTERS = {"rjieba": "rjieba", "thulac": "thulac", "spaces": "Spaces"}
_BPE_SOURCES = {"bytes": "Bytes", "characters": "Characters", "files": "Existing files"}


def has_upload() -> bool:
    return bool(files_of(CORPUS_KEY).files)


def choose_corpus() -> Corpus | None:
    """The visitor's, or the example while they have none; None while a question is open."""
    corpus = corpus_upload(CORPUS_KEY, "Corpus")
    if has_upload():
        return corpus and _within_limit(replace(corpus, max_characters=MAX_CHARACTERS))
    notice(
        f"JSON, JSON Lines, CSV or plain text, of up to {MAX_CHARACTERS // 10**6} million "
        f"characters. Without one, the page uses an example: {_EXAMPLE_SENTENCES:,} sentences of "
        "random Chinese words.",
        "caption",
    )
    return example_corpus()


def _within_limit(corpus: Corpus) -> Corpus | None:
    """Refuse now what a build would refuse after minutes of work."""
    may_be_over = (corpus.size or 0) > MAX_CHARACTERS // _USUAL_COMPRESSION
    if may_be_over and (refusal := _read_through(corpus)):
        notice(refusal, "bad")
        return None
    return corpus


@cached(entries=2)
def _read_through(corpus: Corpus) -> str | None:
    try:
        deque(corpus.shards(), maxlen=0)
    except BadRecord as error:
        return str(with_advice(error))
    except TokcoreError as error:
        return str(error)
    return None


@cache
def example_corpus() -> Corpus:
    return Corpus((Texts(tuple(drawn_sentences(_EXAMPLE_SENTENCES)), "the example corpus"),))


def choose_mode(state: BuildState) -> Recipe | None:
    """None where existing files are to be opened, or the dictionary cannot be read."""
    st.radio(
        "Mode", MODES, format_func=MODE_TITLES.__getitem__, horizontal=True, **bind(state, "mode")
    )
    notice(_ABOUT[state.mode], "caption")
    if state.mode == "bpe":
        st.radio(
            "Start from",
            list(_BPE_SOURCES),
            format_func=_BPE_SOURCES.__getitem__,
            horizontal=True,
            help=help_for("byte-level splitting"),
            **bind(state, "bpe_from"),
        )
    if state.opens_files:
        return None
    options: dict[str, object] = {"mode": state.mode}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.number_input(
            "Size",
            SMALLEST_SIZE,
            MAX_SIZE,
            step=1000,
            width=180,
            help=help_for("vocabulary size"),
            **bind(state, "size"),
        )
        if state.mode == "bpe":
            st.toggle("One token per digit", **bind(state, "split_digits"))
            options |= {"byte_level": state.bpe_from == "bytes", "split_digits": state.split_digits}
        elif state.mode != "unigram":
            st.toggle("Lower-case", help=help_for("normalisation"), **bind(state, "lowercase"))
            options["lowercase"] = state.lowercase
    if state.mode != "word":
        return Recipe.checked(**options)
    dictionary = _choose_segmenter(state)
    if dictionary is None:
        return None
    return Recipe.checked(**options, segmenter=state.segmenter, dictionary=dictionary)


def _choose_segmenter(state: BuildState) -> tuple[DictionaryEntry, ...] | None:
    st.radio(
        "Segmenter",
        list(_SEGMENTERS),
        format_func=_SEGMENTERS.__getitem__,
        horizontal=True,
        help=help_for("segmenter"),
        **bind(state, "segmenter"),
    )
    if state.segmenter == "spaces":
        return ()
    if state.segmenter == "thulac" and segmenter_version("thulac"):
        notice("thulac takes about half a minute for each million characters.", "caption")
    about = "Words to keep whole, one on each line. A frequency may follow, as in jieba."
    files = upload_files(
        state, "dictionary", "User dictionary (optional)", multiple=False, help=about
    )
    if not files:
        return ()
    with guard_encoding(state, "dictionary_encoding"):
        return _dictionary(files[0], state.dictionary_encoding)
    return None


@cached(entries=1)
def _dictionary(file: Upload, encoding: str | None) -> tuple[DictionaryEntry, ...]:
    return read_dictionary(file, encoding)


def choose_bpe_files(state: BuildState) -> None:
    upload_files(state, "encoder", "Encoder: encoder.json or vocab.json", multiple=False)
    upload_files(state, "merges", "Merges: vocab.bpe or merges.txt", multiple=False)
