"""Choosing the parallel text, and its languages."""

from collections.abc import Sequence
from functools import cache

import streamlit as st

from tokcore.catalog import title
from tokcore.documents.files import Upload
from tokcore.languages import ParallelText, flores, read_parallel
from tokcore.languages.copies import read_copy, write_copy
from tokcore.languages.names import ENGLISH
from tokcore.languages.reader import holds_all_languages, read_flores
from tokcore.tokenizer import TokenCounter
from tokcore.ui.glossary import help_for
from tokcore.ui.languages.state import MAX_SHOWN, LanguagesState
from tokcore.ui.shell.caching import cached
from tokcore.ui.shell.state import bind, show_in_widget, shown
from tokcore.ui.widgets.messages import guard, notice, plain
from tokcore.ui.widgets.uploads import guard_encoding, upload_files

_SOURCES = {"passage": "Built-in passage", "flores": flores.NAME, "files": "My own"}
_WINDOWS = (8_192, 32_768, 128_000, 1_000_000)


def choose_source(state: LanguagesState) -> None:
    st.segmented_control(
        "Parallel text",
        list(_SOURCES),
        format_func=_SOURCES.__getitem__,
        required=True,
        help=help_for("parallel text"),
        **bind(state, "source"),
    )


def chosen_text(state: LanguagesState) -> ParallelText | None:
    """None until there is one; what is missing has then been asked for."""
    if state.source == "passage":
        return read_parallel()
    if state.source == "flores":
        return _published() if _has_flores() else None

    def start_afresh() -> None:
        state.reference, state.encoding, state.sentences = ENGLISH, None, None

    files = upload_files(
        state, "files", "Parallel text files", then=start_afresh, stands_alone=holds_all_languages
    )
    shown().add_part(state, "files", [])
    if not files and state.sentences:
        shown().add(state, "sentences")
        return _received(state.sentences)
    if not files:
        notice(
            "Upload a CSV table with one column per language. Or upload one text file per "
            "language, named like de.txt or eng_Latn.txt, with one sentence per line. A zip of "
            "such files works too."
        )
        return None
    with guard_encoding(state, "encoding"):
        text, copy = _uploaded(files, state.encoding)
        shown().add_part(state, "sentences", copy)
        return text
    shown().refuse_link("The uploaded files could not be read. Fix or remove them, then share.")
    return None


def choose_languages(state: LanguagesState, text: ParallelText) -> None:
    options = sorted(text.sentences, key=text.name_of)
    # What was chosen for another text may be missing from this one.
    if state.reference not in options:
        state.reference = text.default_reference
    kept = [language for language in state.languages if language in options]
    if state.languages and not kept:
        kept = [next(language for language in options if language != state.reference)]
    state.languages = kept
    st.multiselect(
        "Languages to highlight",
        options,
        format_func=text.name_of,
        max_selections=MAX_SHOWN,
        select_all=False,
        placeholder="Choose languages",
        width=300,
        **bind(state, "languages"),
    )
    st.selectbox(
        "Compared with",
        options,
        format_func=text.name_of,
        help=help_for("premium"),
        width=200,
        **bind(state, "reference"),
    )


def choose_tokenizer(state: LanguagesState, ready: Sequence[TokenCounter]) -> TokenCounter:
    """The one to split and rank with. While it is not ready, the first stands in for it."""
    by_place = {state.tokenizers.index(tokenizer.name): tokenizer for tokenizer in ready}
    place = state.ranked_by if state.ranked_by in by_place else min(by_place)
    if len(ready) > 1:
        binding = bind(state, "ranked_by")
        show_in_widget(binding["key"], place)
        st.segmented_control(
            "Tokenizer for the example and ranking",
            list(by_place),
            format_func=lambda place: plain(title(by_place[place].name)),
            required=True,
            **binding,
        )
        # A link holds only the tokenizers that are ready.
        shown().add_part(state, "ranked_by", list(by_place).index(place))
    return by_place[place]


def choose_sentence(state: LanguagesState, text: ParallelText) -> None:
    state.sentence = min(state.sentence, len(text))
    label = f"Sentence (1 to {len(text):,})"
    st.number_input(label, 1, len(text), step=1, width=170, **bind(state, "sentence"))


def choose_window(state: LanguagesState) -> None:
    st.selectbox(
        "Context window",
        list(dict.fromkeys([*_WINDOWS, "model", state.window])),
        format_func=lambda size: "Each model's own" if size == "model" else f"{size:,} tokens",
        help=help_for("context window"),
        width=220,
        **bind(state, "window"),
    )


def _has_flores() -> bool:
    if flores.flores_folder().is_dir():
        return True
    notice(
        f"{flores.NAME} has 997 professionally translated sentences in 204 languages. Download "
        "it once, with this button or with the command tokcore fetch flores."
    )
    if st.button("Download it (26 MB)", icon=":material/download:"):
        with guard(), st.spinner(f"Downloading {flores.NAME}"):
            flores.fetch_flores()
            st.rerun()
    return False


@cache
def _published() -> ParallelText:
    """One copy for all visitors."""
    return read_flores()


@cached(entries=1)
def _uploaded(files: list[Upload], encoding: str | None) -> tuple[ParallelText, Upload]:
    """The text, and its copy for a link."""
    with st.spinner("Reading the files"):
        text = read_parallel(files, encoding)
        return text, write_copy(text)


@cached(entries=1)
def _received(copy: Upload) -> ParallelText:
    return read_copy(copy)
