"""Ties a session to its browser tab: a reload resumes the work, and leaving cancels it."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st
from streamlit import runtime
from streamlit.runtime.scriptrunner import ScriptRunContext, StopException, get_script_run_ctx

from tokcore.ui.shell.folders import read_asset
from tokcore.ui.shell.priority import prioritised
from tokcore.ui.shell.state import per_visitor, visitor_objects
from tokcore.ui.shell.tabs import TABS, Tab
from tokcore.util.cancellation import cancellable

_HINT_COOKIE = "tokcore_reload"
_ANSWERED = "reload.answered"
_SECONDS_TO_DISCONNECT = 2.0

_exchange_tokens = st.components.v2.component("tokcore_reload", js=read_asset("reload.js"))


def resume_after_reload() -> None:
    """Take over the work that this tab had before it was reloaded."""
    tab = _tab()
    answer = st.session_state.get("reload", {}).get("answer")
    if isinstance(answer, dict) and _ANSWERED not in st.session_state:
        resumed = _resume(str(answer.get("previous")), tab)
        st.session_state[_ANSWERED] = True
        if resumed:
            st.rerun()
    answered = _ANSWERED in st.session_state
    # Without the hint the page is drawn at once, and again if the tab turns out to have a token.
    waiting = not answered and st.context.cookies.get(_HINT_COOKIE) == "1"
    data = {"token": tab.token, "waiting": waiting, "answered": answered}
    _exchange_tokens(key="reload", data=data, on_answer_change=lambda: None)
    if waiting:
        st.stop()


@contextmanager
def cancelled_on_leaving() -> Iterator[None]:
    """Slow work in this block stops when the tab has gone, or when a newer run replaces it."""
    tab, server, stop_if_replaced = _tab(), runtime.get_instance(), _context().yield_check

    def check() -> None:
        # This acts on the run's own thread only; other threads' work may serve the next run.
        stop_if_replaced()
        if not server.is_active_session(tab.session_id):
            raise StopException
        give_way()

    with prioritised(tab) as give_way, cancellable(check):
        yield


def _resume(token: str, new: Tab) -> bool:
    earlier, is_connected = TABS.find(token, new.user), runtime.get_instance().is_active_session
    if earlier is None or earlier is new:
        return False
    # A proxy may report the end of the old connection after the start of the new one.
    deadline = time.monotonic() + _SECONDS_TO_DISCONNECT
    while is_connected(earlier.session_id) and time.monotonic() < deadline:
        time.sleep(0.05)
    return TABS.resume(earlier, new, is_connected)


def _tab() -> Tab:
    def open_tab() -> Tab:
        user = st.user.get("sub"), st.user.get("email")
        return TABS.open(_context().session_id, visitor_objects(), user)

    return per_visitor("tab", open_tab)


def _context() -> ScriptRunContext:
    context = get_script_run_ctx()
    assert context
    return context
