"""The corpus uploader, which asks for the text field and encoding when they are unclear."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from typing import TYPE_CHECKING, Literal, overload

import streamlit as st

from tokcore.documents import BadRecord, Corpus, FieldError
from tokcore.documents.file_kinds import format_by_name
from tokcore.documents.files import Upload
from tokcore.documents.shard import NoDocuments, Reading
from tokcore.errors import TokcoreError
from tokcore.ui.shell.caching import cached
from tokcore.ui.shell.state import AttachedFile, PageState, bind, per_visitor, shown
from tokcore.ui.widgets.messages import notice
from tokcore.ui.widgets.uploads import guard_encoding, upload_files
from tokcore.util.wording import listed

if TYPE_CHECKING:
    from tokcore.corpus import TokenFrequencies

MAX_CHARACTERS = 10**9
_FORMATS = (
    "Plain text, Markdown, source code, JSON Lines with a text or chat messages, a JSON array, "
    "CSV or Parquet, also as gzip or zstd. The files stay in memory and are never part of a link."
)
_FIELD_HELP = (
    "Choose a field, or type one. Dots enter objects and lists: `body.text`, `turns[].text` for "
    "every item, `choices.0.text` for the first. `+` joins fields: `title+abstract+body`, or "
    "`instruction+input+output` for a prompt and its reply."
)


class CorpusFiles(PageState):
    files: list[AttachedFile] = []  # noqa: RUF012
    field: str | None = None
    encoding: str | None = None
    whole_files: bool = False
    skip_bad: bool = False


@dataclass(frozen=True)
class _Look:
    """What reading the start of a corpus found."""

    choices: tuple[str, ...] = ()
    field: str | None = None
    error: TokcoreError | None = None


def files_of(key: str) -> CorpusFiles:
    """The visitor's files and answers for one uploader. No link carries them."""
    return per_visitor(f"corpus.{key}", _state_class(key))


@overload
def corpus_upload(
    key: str,
    label: str = ...,
    frequencies: Literal[False] = ...,
    then: Callable[[], object] | None = ...,
) -> Corpus | None: ...
@overload
def corpus_upload(
    key: str, label: str = ..., frequencies: bool = ..., then: Callable[[], object] | None = ...
) -> Corpus | TokenFrequencies | None: ...
def corpus_upload(
    key: str,
    label: str = "Corpus files",
    frequencies: bool = False,
    then: Callable[[], object] | None = None,
) -> Corpus | TokenFrequencies | None:
    """The corpus, or None while there are no files or a question is open.

    With `frequencies`, saved token frequencies are taken too. `then` runs when the files change.
    """
    state = files_of(key)

    def forget_answers() -> None:
        state.field = state.encoding = None
        state.skip_bad = False
        if then:
            then()

    also = " Token frequencies that were saved from a count work too." * frequencies
    # A single container, so that later elements keep their positions when a question appears.
    with st.container():
        files = upload_files(state, "files", label, help=_FORMATS + also, then=forget_answers)
        if files:
            shown().add_corpus(listed([file.name for file in files], 3))
            with guard_encoding(state, "encoding"):
                if saved := _saved_frequencies(files):
                    if frequencies:
                        return saved
                    raise TokcoreError(f"{files[0].name} contains token frequencies, not text.")
                return _ask(state)
    return None


def _ask(state: CorpusFiles) -> Corpus | None:
    formats = {format_by_name(file.name) for file in state.files}
    plain = formats <= {"lines", "files", None} and formats != {"files"}
    corpus = Corpus(
        tuple(state.files),
        state.field,
        state.encoding,
        "files" if plain and state.whole_files else None,
        state.skip_bad,
        MAX_CHARACTERS,
    )
    look = _look(corpus)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if look.choices or isinstance(look.error, FieldError) or state.field:
            st.selectbox(
                "Text field",
                list(dict.fromkeys([*look.choices, *filter(None, [state.field])])),
                index=None,
                placeholder=look.field or "Choose or type, as in title+body",
                # A field may first appear after the records that the choices come from.
                accept_new_options=True,
                help=_FIELD_HELP,
                width=280,
                **bind(state, "field"),
            )
        if plain and not look.field:
            st.toggle("One document per file, not per line", **bind(state, "whole_files"))
        st.toggle("Skip bad records", **bind(state, "skip_bad"))
    if isinstance(look.error, FieldError) and look.error.choices:
        notice(str(look.error), "note")
        return None
    if isinstance(look.error, BadRecord):
        raise with_advice(look.error)
    if look.error:
        raise look.error.with_traceback(None)
    return corpus


def with_advice(error: BadRecord) -> TokcoreError:
    return TokcoreError(f"{error} Fix it, or turn on “Skip bad records”.")


@cached(entries=4)
def _look(corpus: Corpus) -> _Look:
    """Read each file's start, so that a question comes before the long work and not during it."""
    choices: tuple[str, ...] = ()
    field = None
    try:
        choices = tuple(corpus.fields().text_choices())
        for file in corpus.files:
            if readings := _first_readings(replace(corpus, files=(file,))):
                field = field or readings[0].field
    except TokcoreError as error:
        return _Look(error.choices if isinstance(error, FieldError) else choices, field, error)
    return _Look(choices, field)


def _first_readings(corpus: Corpus) -> list[Reading]:
    with suppress(NoDocuments):
        return next(corpus.shards(characters=2**16)).readings
    return []


@cached(entries=2)
def _saved_frequencies(files: list[Upload]) -> TokenFrequencies | None:
    from tokcore.corpus.frequencies import saved_frequencies

    return saved_frequencies(Corpus(tuple(files)))


@cache
def _state_class(key: str) -> type[CorpusFiles]:
    # Widgets are keyed by their state's class, and a page may have two uploaders.
    return type(f"CorpusFiles.{key}", (CorpusFiles,), {"__module__": __name__})
