"""Results that a keystroke redraws on their own, without the rest of the page."""

from collections.abc import Callable

import streamlit as st

from tokcore.ui.shell.session import cancelled_on_leaving
from tokcore.ui.shell.state import TextState, shown, visitor_objects
from tokcore.ui.widgets.messages import guard

_KEY = "live-results"


def show_live_results(state: TextState, draw: Callable[[], None]) -> None:
    """Call this last on a page. Nothing drawn before it may depend on the text or on `draw`."""
    above, is_page_run = shown(), True
    before = above.copy()

    @st.fragment(key=_KEY)
    def results() -> None:
        if not is_page_run:
            visitor_objects()["shown"] = before.copy()
            shown().add(state, "text")
        with guard(), cancelled_on_leaving():
            draw()

    results()
    is_page_run = False
    # Only once the whole page is drawn. A tokenizer that is still loading needs page runs.
    if not above.left_out:
        above.typing_fragment = before.typing_fragment = _KEY
