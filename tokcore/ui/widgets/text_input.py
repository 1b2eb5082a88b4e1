"""Text that is typed, pasted, uploaded or taken from a sample."""

from __future__ import annotations

import time
from os.path import commonprefix

import streamlit as st

from tokcore.documents.files import Upload
from tokcore.errors import TokcoreError
from tokcore.ui.shell.folders import read_asset, read_sample
from tokcore.ui.shell.state import (
    PageState,
    TextState,
    per_visitor,
    show_in_widget,
    shown,
    visit,
    widget_key,
)
from tokcore.ui.widgets.messages import notice
from tokcore.ui.widgets.uploads import guard_encoding, take_files
from tokcore.util.text import check_text, decode_text, well_formed

SAMPLES = {
    "Prose": "prose",
    "Code": "code",
    "Numbers": "numbers",
    "JSON": "json",
    "Mixed languages": "languages",
    "Hindi support": "hindi",
}
# A browser takes seconds to lay out a text area that holds more.
MAX_EDITED_CHARACTERS = 1_200_000
_PAUSE_SECONDS = 0.5

_typing = st.components.v2.component("tokcore_typing", js=read_asset("typing.js"))


class _TextFile(PageState):
    """An uploaded file, for as long as its encoding may need choosing."""

    file: Upload | None = None
    encoding: str | None = None
    text: str | None = None
    """The page's text since the upload. When it changes, the file and its error are dropped."""


def follow_typing() -> None:
    """Make every live text area on the page report while it is typed in."""
    _typing(key="typing")


def wait_for_pause() -> None:
    """After a keystroke, let the browser paint before slow work. More typing ends the run."""
    time.sleep(visit().seconds_to_paint)
    visit().seconds_to_paint = 0


def live_text_area(
    label: str,
    state: PageState,
    name: str,
    height: int = 150,
    placeholder: str | None = None,
    hide_label: bool = False,
) -> str:
    """A text area for a field, whose results follow the typing."""
    key = f"live-{widget_key(state, name)}"

    def write() -> None:
        typed = well_formed(st.session_state[key] or "")
        try:
            setattr(state, name, keep_line_ends(getattr(state, name), check_text(typed)))
            visit().seconds_to_paint = _PAUSE_SECONDS
        except TokcoreError as error:
            st.session_state[f"{key}.refusal"] = str(error)
            return
        # The input itself changes when it loses its error or its file, or is too long to edit.
        changes = refusal or per_visitor("text-file", _TextFile).file
        if shown().typing_fragment and not changes and len(typed) <= MAX_EDITED_CHARACTERS:
            st.rerun(shown().typing_fragment)

    text: str = getattr(state, name)
    shown().add(state, name)
    with st.container():
        st.text_area(
            label,
            height=height,
            on_change=write,
            placeholder=placeholder,
            label_visibility="collapsed" if hide_label else "visible",
            **show_in_widget(key, _as_browser_shows(text)),
        )
        if refusal := st.session_state.pop(f"{key}.refusal", None):
            notice(refusal, "bad")
    return text


def keep_line_ends(before: str, typed: str) -> str:
    """A text area turns each line end into LF. Put back those that the edit did not touch."""
    if "\r" not in before:
        return typed
    shown = _as_browser_shows(before)
    head = len(commonprefix([shown, typed]))  # noqa: RUF071
    tail = len(commonprefix([shown[head:][::-1], typed[head:][::-1]]))  # noqa: RUF071
    start, end = _position(before, head), _position(before, len(shown) - tail)
    edited = before[:start] + typed[head : len(typed) - tail] + before[end:]
    # A lone CR that meets an LF would fuse with it.
    return edited if _as_browser_shows(edited) == typed else typed


def _as_browser_shows(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _position(text: str, shown_position: int) -> int:
    """Where a position in the text area lies in the text, whose CRLFs take two characters."""
    position = shown_position
    while (moved := shown_position + text.count("\r\n", 0, position + 1)) != position:
        position = moved
    return position


def text_input(
    state: TextState, label: str = "Text", height: int = 150, hide_label: bool = False
) -> str:
    """The shared text, with its samples and upload."""
    upload = per_visitor("text-file", _TextFile)
    area, tools = st.container(), st.container(horizontal=True, gap="xsmall")
    with st.container():
        if upload.text not in (None, state.text):
            upload.file = upload.text = None
        if upload.file:
            with guard_encoding(upload, "encoding"):
                _read(upload.file, upload, state)
    with area:
        if len(state.text) > MAX_EDITED_CHARACTERS:
            notice(f"This text has {len(state.text):,} characters: too many to edit here.")
            shown().add(state, "text")
        else:
            live_text_area(label, state, "text", height, "Type or paste any text", hide_label)
    with tools:
        _draw_tools(state, upload)
    return state.text


def _read(file: Upload, upload: _TextFile, state: TextState) -> None:
    text = decode_text(file.data, file.name, upload.encoding)
    if not text:
        raise TokcoreError(f"{file.name} is empty.")
    state.text = upload.text = check_text(text, file.name)
    if upload.encoding is None:
        upload.file = None


def _draw_tools(state: TextState, upload: _TextFile) -> None:
    def use(text: str) -> None:
        state.text, upload.file = text, None

    def receive(files: list[Upload]) -> None:
        upload.file, upload.encoding, upload.text = files[0], None, state.text
        st.session_state["upload-text"] = False

    for title, name in SAMPLES.items():
        sample = read_sample(name)
        st.button(title, key=f"sample-{name}", on_click=use, args=(sample,), size="small")
    with st.popover(
        "Upload text", icon=":material/upload:", size="small", key="upload-text", on_change="rerun"
    ):
        take_files("Text file, up to 10 MB", "text", receive, multiple=False)
    st.button("Clear", key="clear-text", type="tertiary", on_click=use, args=("",), size="small")
