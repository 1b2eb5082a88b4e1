"""The lessons in order: each is a term of the glossary and a live example."""

from collections.abc import Callable
from html import escape
from typing import get_args

import streamlit as st

from tokcore.tokenizer import Tokenizer
from tokcore.ui.glossary import entry_for, search
from tokcore.ui.learn import basic_splits, models, subwords, vocabularies
from tokcore.ui.learn.state import LearnState, Lesson
from tokcore.ui.shell.state import bind, shown
from tokcore.ui.widgets.document import heading
from tokcore.ui.widgets.messages import notice
from tokcore.ui.widgets.pickers import pick_tokenizer

LESSONS: tuple[Lesson, ...] = get_args(Lesson)
EXCERPT_CHARACTERS = 2000

_ON_TEXT: dict[Lesson, Callable[[str, LearnState], None]] = {
    "White-space splitting": basic_splits.white_space,
    "Character-level splitting": basic_splits.characters,
    "Byte-level splitting": basic_splits.utf8_bytes,
    "Byte-pair encoding": basic_splits.byte_pairs,
    "WordPiece": subwords.wordpiece,
    "Unigram": subwords.unigram,
}
_ON_TOKENIZER: dict[Lesson, Callable[[str, LearnState, Tokenizer], None]] = {
    "Tokenization": vocabularies.tokenization,
    "Vocabulary": vocabularies.vocabulary,
    "Token id": vocabularies.token_ids,
    "Embedding": models.embedding,
    "Context window": models.context_window,
    "Large language model": models.language_model,
}


def choose_lesson(state: LearnState) -> None:
    with st.container(gap="xsmall"):
        st.caption("Choose a lesson, or [search the glossary](#glossary).")
        st.pills(
            "Lesson", LESSONS, required=True, label_visibility="collapsed", **bind(state, "lesson")
        )


def show_lesson(text: str, state: LearnState) -> None:
    heading(state.lesson)
    notice(entry_for(state.lesson).text, "plain")
    excerpt = text if state.lesson == "Context window" else text[:EXCERPT_CHARACTERS]
    if not excerpt.strip():
        notice("Type some text above, or choose a sample, to see an example.")
    elif state.lesson in _ON_TEXT:
        _ON_TEXT[state.lesson](excerpt, state)
    else:
        example = st.container()
        with st.container(width=480):
            tokenizer = pick_tokenizer(state, "tokenizer", "Try another tokenizer")
        if tokenizer:
            with example:
                _ON_TOKENIZER[state.lesson](excerpt, state, tokenizer)
    if len(text) > len(excerpt):
        notice(f"This lesson uses your text's first {len(excerpt):,} characters.", "caption")


def offer_next_lesson(state: LearnState) -> None:
    for following in LESSONS[LESSONS.index(state.lesson) + 1 :][:1]:
        st.button(
            f"Next: {following}",
            key="next-lesson",
            icon=":material/arrow_forward:",
            on_click=setattr,
            args=(state, "lesson", following),
        )


@st.fragment
def show_glossary() -> None:
    """The search is no input of the page, so links and downloads leave it out."""
    with shown().unrecorded():
        heading("Glossary", anchor="glossary")
        query = st.text_input(
            "Search the glossary",
            type="search",
            live=True,
            max_chars=100,
            placeholder="Search the glossary",
            label_visibility="collapsed",
            width=420,
            key="glossary-search",
        )
        found = search(query)
        if not found:
            notice(f"No term matches “{query.strip()}”.", "caption")
    terms = (
        f"<div><dt>{escape(entry.term)}</dt><dd>{escape(entry.text if query else entry.short)}"
        "</dd></div>"
        for entry in found
    )
    st.html(f'<dl class="glossary{" found" * bool(query)}">{"".join(terms)}</dl>')
