"""Keeps the keyboard focus on the page when the Apply, Undo or Redo button disappears."""

from __future__ import annotations

import time

import streamlit as st

from tokcore.ui.edit.session import EditSession

STEPS_KEY = "edit-steps"

_SCRIPT = f"""{{
  const steps = document.querySelector(".st-key-{STEPS_KEY}");
  Object.assign(steps, {{tabIndex: -1, role: "group", ariaLabel: "Applied steps"}});
  Object.assign(steps.style, {{outline: "none", scrollMarginTop: "5rem"}});
  steps.focus();
}}"""


def keep_focus(session: EditSession) -> None:
    """Move the focus to the applied steps, which also scrolls them into view."""
    if session.lost_focus:
        session.lost_focus = False
        # The browser runs a script again only if its text has changed.
        script = f"<script>{_SCRIPT} // {time.monotonic_ns()}</script>"
        st.html(script, unsafe_allow_javascript=True)
