"""The Upload button beside a picker, and what becomes of its files."""

from __future__ import annotations

from collections.abc import Callable

import streamlit as st

from tokcore.catalog import load
from tokcore.documents.files import Upload
from tokcore.errors import EncodingError, TokcoreError
from tokcore.tokenizer import LoadOptions, SourceFiles
from tokcore.ui.shell.registry import registry
from tokcore.ui.shell.state import AttachedFile, PageState, per_visitor, shown
from tokcore.ui.widgets.messages import notice, plain
from tokcore.ui.widgets.uploads import guard_encoding, take_files

_FORMATS = (
    "tokenizer.json, a SentencePiece .model, a rank file, vocab.txt, vocab.json with merges.txt, "
    "tekken.json, GGUF or a zip. Choose the files of one tokenizer together, configs included."
)


class _TokenizerFiles(PageState):
    """Files that have arrived at a picker and are not yet a tokenizer."""

    picker: str = ""
    files: list[AttachedFile] = []  # noqa: RUF012
    encoding: str | None = None
    refusal: str | None = None


def upload_button(key: str, label: str, on_remove: Callable[[str], None]) -> None:
    arrived = per_visitor("tokenizer-files", _TokenizerFiles)
    popover = f"{key}.upload"

    def receive(files: list[Upload]) -> None:
        arrived.picker, arrived.files, arrived.encoding = key, files, None
        arrived.refusal = None
        st.session_state[popover] = False

    def remove(ref: str) -> None:
        registry().remove(ref)
        on_remove(ref)

    opened = st.popover("Upload", icon=":material/upload:", key=popover, on_change="rerun")
    with opened, shown().unrecorded():
        take_files(f"{label}: files", key, receive)
        notice(_FORMATS, "caption")
        for ref in registry().refs():
            st.button(
                f"Remove {plain(ref)}",
                key=f"{key}.remove.{ref}",
                icon=":material/close:",
                type="tertiary",
                on_click=remove,
                args=(ref,),
            )


def receive_upload(key: str) -> str | None:
    """Register what was uploaded at this picker, and give its ref; or show why not."""
    arrived = per_visitor("tokenizer-files", _TokenizerFiles)
    if arrived.picker != key:
        return None
    if arrived.files:
        with guard_encoding(arrived, "encoding"), st.spinner("Reading the tokenizer"):
            if ref := _register(arrived):
                return ref
    if arrived.refusal or arrived.files:
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            if arrived.refusal:
                notice(arrived.refusal, "bad")
            st.button("Dismiss", key=f"{key}.dismiss", on_click=_dismiss, args=(arrived,))
    return None


def _register(arrived: _TokenizerFiles) -> str | None:
    files = {file.name: file.data for file in arrived.files}
    # The largest file holds the vocabulary.
    name = max(files, key=lambda file: len(files[file]))
    ref = None
    try:
        ref = registry().add(load(SourceFiles(name, files, LoadOptions(encoding=arrived.encoding))))
    except EncodingError:
        raise
    except TokcoreError as error:
        # Kept as a sentence, so that the files are not read again at each run.
        arrived.refusal = str(error)
    arrived.files = []
    return ref


def _dismiss(arrived: _TokenizerFiles) -> None:
    arrived.files, arrived.refusal = [], None
