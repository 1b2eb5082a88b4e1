"""Uploading a tokenizer at a picker: in its Upload menu, or in a drop zone below it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence

import streamlit as st

from tokcore.catalog import load
from tokcore.catalog.upload_names import distinct_name, main_file, upload_name
from tokcore.documents.files import Upload
from tokcore.errors import EncodingError, TokcoreError
from tokcore.tokenizer import LoadOptions, SourceFiles
from tokcore.ui.shell.registry import built_in_names, registry
from tokcore.ui.shell.state import AttachedFile, PageState, per_visitor, shown
from tokcore.ui.widgets.messages import notice
from tokcore.ui.widgets.own_tokenizers import show_own_tokenizers
from tokcore.ui.widgets.uploads import guard_encoding, take_files

_FORMATS = (
    "Choose all files of one tokenizer together, with its configs: tokenizer.json, a "
    "SentencePiece .model, a rank file, vocab.txt, vocab.json with merges.txt, tekken.json, GGUF "
    "or a zip."
)


class _TokenizerFiles(PageState):
    """Files that have arrived at a picker and are not yet a tokenizer."""

    picker: str = ""
    files: list[AttachedFile] = []  # noqa: RUF012
    encoding: str | None = None
    refusal: str | None = None
    chosen: list[str] | None = None
    """What the picker held when they arrived."""


def upload_menu(key: str, label: str, on_remove: Callable[[str], None]) -> None:
    popover = f"{key}.upload"

    def receive(files: list[Upload]) -> None:
        _arrive(key, files)
        st.session_state[popover] = False

    opened = st.popover("Upload", icon=":material/upload:", key=popover, on_change="rerun")
    with opened, shown().unrecorded():
        take_files(f"{label}: files", key, receive)
        notice(_FORMATS, "caption")
        show_own_tokenizers(key, on_remove)


def rename_menu(key: str, on_remove: Callable[[str], None]) -> None:
    """The rest of the Upload menu, for a picker that has a drop zone."""
    if registry().refs():
        opened = st.popover("Rename", key=f"{key}.rename", on_change="rerun")
        with opened, shown().unrecorded():
            show_own_tokenizers(key, on_remove)


def drop_zone(key: str, label: str) -> None:
    with st.container(key=f"drop-zone-{key}"):
        take_files(f"{label}: files", key, lambda files: _arrive(key, files))


def receive_upload(key: str, chosen: list[str]) -> str | None:
    """Register what was uploaded at this picker and return its ref, or show the error."""
    arrived = _arrived()
    if arrived.picker != key:
        return None
    if arrived.chosen not in (None, chosen):
        # The visitor has moved on to another tokenizer.
        _dismiss(arrived)
    arrived.chosen = chosen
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


def _arrived() -> _TokenizerFiles:
    return per_visitor("tokenizer-files", _TokenizerFiles)


def _arrive(key: str, files: list[Upload]) -> None:
    arrived = _arrived()
    arrived.picker, arrived.files = key, files
    arrived.encoding = arrived.refusal = arrived.chosen = None


def _register(arrived: _TokenizerFiles) -> str | None:
    ref = None
    try:
        files = _by_name(arrived.files)
        tokenizer = load(
            SourceFiles(main_file(files), files, LoadOptions(encoding=arrived.encoding))
        )
        name = upload_name(files, tokenizer)
        if name in built_in_names():
            name += " (uploaded)"
        if name in registry() and registry().get(name).digest != tokenizer.digest:
            name = distinct_name(name, tokenizer, registry().get(name))
        ref = registry().add(tokenizer.renamed(name))
    except EncodingError:
        raise
    except TokcoreError as error:
        # Only the message is kept, so that the files are not read again at each run.
        arrived.refusal = str(error)
    arrived.files = []
    return ref


def _by_name(files: Sequence[Upload]) -> dict[str, bytes]:
    name, times = Counter(file.name for file in set(files)).most_common(1)[0]
    if times > 1:
        raise TokcoreError(
            f"{times} different files are named {name}. Upload one tokenizer at a time."
        )
    return {file.name: file.data for file in files}


def _dismiss(arrived: _TokenizerFiles) -> None:
    arrived.files, arrived.refusal = [], None
