"""Loading a picker's tokenizers without holding up the page, and saying which failed."""

import time
from collections.abc import Collection
from concurrent.futures import FIRST_COMPLETED, Future, wait

import streamlit as st
from streamlit.runtime.fragment import fragment

from tokcore.catalog import title
from tokcore.catalog.models import model_ids
from tokcore.errors import TokcoreError
from tokcore.tokenizer import TokenCounter
from tokcore.ui.shell.loading import Loading, forget_failures, offered
from tokcore.ui.shell.registry import registry
from tokcore.ui.shell.state import shown
from tokcore.ui.widgets.messages import notice

# How long a run waits for a load: when no tokenizer is ready yet, and when one is.
_WAIT_ALONE_SECONDS = 4.0
_WAIT_BESIDE_SECONDS = 0.3
_POLL_SECONDS = 0.25


def load_chosen(key: str, refs: list[str], defaults: Collection[str]) -> list[TokenCounter]:
    """Those that are ready. If one of `defaults` fails, the page runs again to replace it."""
    loads = {ref: registry().loading(ref) for ref in refs}
    _wait_briefly(list(loads.values()))
    ready, pending, failed = [], {}, {}
    for ref, load in loads.items():
        if not load.done():
            pending[ref] = load
            continue
        try:
            ready.append(registry().get(ref))
        except TokcoreError as error:
            if ref in defaults and isinstance(load, Loading):
                st.rerun()
            failed[ref] = str(error)
            continue
        if ref not in registry() and ref not in offered() and ref not in model_ids():
            registry().typed[ref] = None
    if failed:
        with st.container(horizontal=True, wrap=False, key=f"failed-{key}"):
            with st.container(gap="xxsmall"):
                for message in failed.values():
                    notice(message, "warning")
            st.button("Retry", key=f"{key}.retry", on_click=forget_failures, args=(list(failed),))
    if pending:
        with st.container(key=f"loading-{key}"):
            fragment(_rerun_when_loaded, run_every=_POLL_SECONDS)(pending)
    return ready


def _wait_briefly(loads: list[Future[TokenCounter]]) -> None:
    while pending := [load for load in loads if isinstance(load, Loading) and not load.done()]:
        any_ready = any(load.done() and not load.exception() for load in loads)
        patience = _WAIT_BESIDE_SECONDS if any_ready else _WAIT_ALONE_SECONDS
        left = max(load.started for load in pending) + patience - time.monotonic()
        if left <= 0:
            return
        wait(pending, left, FIRST_COMPLETED)


def _rerun_when_loaded(pending: dict[str, Future[TokenCounter]]) -> None:
    if any(load.done() for load in pending.values()):
        st.rerun()
    with shown().unrecorded():
        notice(f"Loading {', '.join(map(title, pending))}…", "caption")
