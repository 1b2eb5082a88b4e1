"""The step that a form proposes, and the widgets that the forms share."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping
from typing import NamedTuple

import streamlit as st

from tokcore.edit import Editor
from tokcore.edit.arguments import tokens_in
from tokcore.report import Progress
from tokcore.ui.edit.state import EditState
from tokcore.ui.shell.state import bind
from tokcore.ui.widgets.text_input import live_text_area


class Proposal(NamedTuple):
    """A step to preview."""

    inputs: Hashable
    """The cache key: everything that the step depends on."""
    make: Callable[[Editor, Progress], object]
    picture: Callable[[int | None], None] | None = None
    """Draws the size curve, marking the given size. It is slow, so it is drawn last."""
    way_out: Callable[[], None] | None = None
    """Draws a button that fixes the input, below an error."""
    from_corpus: bool = False
    """The step is made from a corpus, so a link holds the step itself."""


def choose(label: str, state: EditState, name: str, titles: Mapping[str, str]) -> None:
    st.radio(
        label, list(titles), format_func=titles.__getitem__, horizontal=True, **bind(state, name)
    )


def token_lines(label: str, state: EditState, name: str, example: str) -> tuple[str, ...]:
    typed = live_text_area(label, state, name, height=120, placeholder=example)
    return tuple(tokens_in(typed.replace("\r", "").split("\n")))
