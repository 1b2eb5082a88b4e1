"""Visitors' files. They move from the uploader into a page's state, so they outlive the page."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import chain, count

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from tokcore.documents.files import Upload
from tokcore.errors import EncodingError, TokcoreError
from tokcore.ui.shell.state import AttachedFile, PageState, bind, per_visitor, shown, widget_key
from tokcore.ui.widgets.messages import notice, plain

MAX_FILES_BYTES = 500 * 2**20
ENCODINGS = {
    "utf-8": "UTF-8",
    "windows-1252": "Western European (windows-1252)",
    "gb18030": "Simplified Chinese (gb18030, GBK)",
    "big5": "Traditional Chinese (big5)",
    "shift_jis": "Japanese (shift_jis)",
    "euc-kr": "Korean (euc-kr)",
    "windows-1250": "Central European (windows-1250)",
    "windows-1251": "Cyrillic (windows-1251)",
    "windows-1256": "Arabic (windows-1256)",
    "utf-16le": "UTF-16 without a BOM (utf-16le)",
}
_LISTED_FILES = 6


def take_files(
    label: str,
    key: str,
    receive: Callable[[list[Upload]], None],
    multiple: bool = True,
    help: str | None = None,
) -> None:
    """An uploader that hands its files to `receive` and is then empty again."""
    rounds: dict[str, int] = per_visitor("upload-rounds", dict)
    uploader = f"{key}.upload-{rounds.get(key, 0)}"

    def hand_over() -> None:
        chosen = st.session_state[uploader]
        # A click just after an upload reports it again, with the files that were released.
        reported = chosen if isinstance(chosen, list) else [chosen]
        files = [file for file in reported if isinstance(file, UploadedFile)]
        if files:
            rounds[key] = rounds.get(key, 0) + 1
            receive([Upload(name=file.name, data=file.getvalue()) for file in files])
            _release([file.file_id for file in files])

    st.file_uploader(
        label, accept_multiple_files=multiple, key=uploader, help=help, on_change=hand_over
    )


def _release(file_ids: list[str]) -> None:
    """Streamlit would keep each file until the visitor leaves, however many they send."""
    from streamlit.runtime.scriptrunner import get_script_run_ctx

    if context := get_script_run_ctx():
        remove = getattr(context.uploaded_file_mgr, "remove_file", None)
        for file_id in file_ids if remove else []:
            remove(context.session_id, file_id)  # type: ignore[misc]


def upload_files(
    state: PageState,
    name: str,
    label: str,
    multiple: bool = True,
    help: str | None = None,
    then: Callable[[], object] | None = None,
    stands_alone: Callable[[Upload], bool] = lambda file: False,
) -> list[Upload]:
    """Keep uploads in a `list[AttachedFile]` field. Different files of one name are numbered.

    A file that `stands_alone` replaces all earlier ones, and any later upload replaces it.
    """
    key = widget_key(state, name)
    refused: set[str] = per_visitor("refused-uploads", set)

    def keep(files: list[Upload]) -> None:
        if sum(len(file.data) for file in files) > MAX_FILES_BYTES:
            refused.add(key)
            return
        setattr(state, name, files)
        if then:
            then()

    def receive(new: list[Upload]) -> None:
        earlier = getattr(state, name) if multiple else []
        if earlier and any(map(stands_alone, [*new, *earlier])):
            earlier = []
        keep(with_files(earlier, new))

    take_files(label, key, receive, multiple, help)
    if key in refused:
        refused.discard(key)
        notice(
            f"The limit is {MAX_FILES_BYTES >> 20} MB of files. For more, use the command line.",
            "bad",
        )
    files: list[AttachedFile] = getattr(state, name)
    shown().add(state, name)
    if files:
        _list_files(files, key, keep)
    return files


def with_files(earlier: list[Upload], new: list[Upload]) -> list[Upload]:
    """A second `data.csv` becomes `data (2).csv`, unless its content is the same."""
    files = {file.name: file for file in earlier}
    for file in new:
        stem, dot, suffixes = file.name.partition(".")
        numbered = (f"{stem} ({number}){dot}{suffixes}" for number in count(2))
        name = next(n for n in chain([file.name], numbered) if files.get(n, file).data == file.data)
        files[name] = Upload(name, file.data)
    return list(files.values())


def _list_files(files: list[Upload], key: str, keep: Callable[[list[Upload]], None]) -> None:
    labels = [f"{plain(file.name)} · {_size(len(file.data))}" for file in files]
    choices = [(label, files[:i] + files[i + 1 :]) for i, label in enumerate(labels)]
    if len(files) > _LISTED_FILES:
        choices = [(f"{len(files):,} files · {_size(sum(len(f.data) for f in files))}", [])]
    with st.container(horizontal=True):
        for index, (label, rest) in enumerate(choices):
            st.button(
                label,
                key=f"{key}.remove-{index}",
                icon=":material/close:",
                help="Remove",
                on_click=keep,
                args=(rest,),
            )


def _size(size: int) -> str:
    return (
        f"{size / 2**20:.1f} MB"
        if size >= 2**20
        else f"{max(size / 2**10, 0.1 * bool(size)):.1f} KB"
    )


@contextmanager
def guard_encoding(state: PageState, name: str) -> Iterator[None]:
    """Like `guard`, and ask for the encoding when a file needs one or has been given one."""
    question = st.container()
    asking = getattr(state, name) is not None
    if asking:
        with question:
            _choose_encoding(state, name)
    try:
        yield
    except TokcoreError as error:
        notice(str(error), "bad")
        if isinstance(error, EncodingError) and not asking:
            with question:
                _choose_encoding(state, name)


def _choose_encoding(state: PageState, name: str) -> None:
    st.selectbox(
        "Encoding",
        list(dict.fromkeys([*ENCODINGS, *filter(None, [getattr(state, name)])])),
        index=None,
        format_func=lambda encoding: ENCODINGS.get(encoding, encoding),
        placeholder="Choose or type the file's encoding",
        accept_new_options=True,
        width=360,
        **bind(state, name),
    )
