"""Notices, errors and progress bars. Users' text in them is never rendered as markup."""

import html
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

import streamlit as st

from tokcore.errors import TokcoreError
from tokcore.render.document import Paragraph
from tokcore.render.media.markdown import escape as plain
from tokcore.report import Progress
from tokcore.ui.shell.state import shown
from tokcore.util.text import well_formed

__all__ = ["guard", "notice", "plain", "progress"]

Tone = Literal["plain", "lead", "caption", "note", "good", "warning", "bad"]

_COMMAND = re.compile(r"`(tokcore [^`]+)`")
_QUIET_SECONDS = 0.4
_REDRAW_SECONDS = 0.1


def notice(text: str, tone: Tone = "note") -> None:
    """Show any text as it is. Streamlit's own alerts would render it as Markdown."""
    shown().add_blocks(Paragraph(text, "note" if tone == "caption" else tone))
    role = ' role="alert"' if tone == "bad" else ""
    escaped = html.escape(well_formed(text))
    if tone in ("warning", "bad"):
        escaped = _COMMAND.sub(r"<code>\1</code>", escaped)
    st.html(f'<p class="notice {tone}"{role}>{escaped}</p>')


@contextmanager
def guard() -> Iterator[None]:
    """Show an error in place of the rest of the block."""
    try:
        yield
    except TokcoreError as error:
        notice(str(error), "bad")


@contextmanager
def progress(label: str) -> Iterator[Progress]:
    """A callback that draws a bar once work is slow. A rerun can stop the work at each draw."""
    slot = st.empty()
    next_draw = time.monotonic() + _QUIET_SECONDS

    def report(fraction: float, message: str) -> None:
        nonlocal next_draw
        if time.monotonic() >= next_draw:
            text = f"{label}: {message}" if message else label
            slot.progress(min(max(float(fraction), 0.0), 1.0), plain(text))
            next_draw = time.monotonic() + _REDRAW_SECONDS

    try:
        yield report
    finally:
        slot.empty()
