"""Choosing tokenizers: by name, by Hub id or URL, or by upload."""

from __future__ import annotations

import re
import time
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait

import streamlit as st
from streamlit.runtime.fragment import fragment

from tokcore.catalog import full_title
from tokcore.catalog.families import family_named, family_of_model
from tokcore.catalog.public import hub_address_of
from tokcore.errors import TokcoreError
from tokcore.render.palette import colours_for
from tokcore.tokenizer import Tokenizer
from tokcore.ui.shell.loading import Loading, forget, offered
from tokcore.ui.shell.shelf import shelf
from tokcore.ui.shell.state import PageState, bind, shown, widget_key
from tokcore.ui.widgets.messages import notice
from tokcore.ui.widgets.tokenizer_choices import show_choices
from tokcore.ui.widgets.tokenizer_upload import receive_upload, upload_button

MAX_CHOSEN = 8
_PLACEHOLDER = "Choose one, or type a Hub id or URL"
# How long after a load began a run still waits for it: alone, or once another is ready.
_WAIT_ALONE_SECONDS = 4.0
_WAIT_BESIDE_SECONDS = 0.3
_POLL_SECONDS = 0.25


def pick_tokenizer(
    state: PageState, name: str, label: str = "Tokenizer", must_split: bool = True
) -> Tokenizer | None:
    """A picker for a `TokenizerRef` field. None while it loads, or once it has shown why not."""

    def chosen() -> list[str]:
        return [ref] if (ref := getattr(state, name)) else []

    def choose(refs: list[str]) -> None:
        setattr(state, name, refs[-1] if refs else type(state).model_fields[name].default)

    def draw() -> None:
        st.selectbox(
            label,
            _options(chosen()),
            index=0 if chosen() else None,
            format_func=full_title,
            placeholder=_PLACEHOLDER,
            accept_new_options=True,
            **bind(state, name),
        )

    loaded = _pick(widget_key(state, name), label, draw, chosen, choose)
    if chosen() and not loaded:
        _refuse_link(chosen())
    return loaded[0] if loaded and (loaded[0].can_split or not must_split) else None


def pick_tokenizers(
    state: PageState, name: str, label: str = "Tokenizers", must_split: bool = True
) -> list[Tokenizer]:
    """A picker for a `list[TokenizerRef]` field. Gives those that are ready, in order."""

    def chosen() -> list[str]:
        return list(dict.fromkeys(getattr(state, name)))[:MAX_CHOSEN]

    def choose(refs: list[str]) -> None:
        setattr(state, name, list(dict.fromkeys(refs))[-MAX_CHOSEN:])

    def draw() -> None:
        choose(chosen())
        st.multiselect(
            label,
            _options(chosen()),
            format_func=full_title,
            placeholder=_PLACEHOLDER,
            accept_new_options=True,
            max_selections=MAX_CHOSEN,
            select_all=False,
            wrap=True,
            **bind(state, name),
        )
        _colour_tags(widget_key(state, name), chosen())

    loaded = _pick(widget_key(state, name), label, draw, chosen, choose)
    ready = [tokenizer for tokenizer in loaded if tokenizer.can_split or not must_split]
    refs = [tokenizer.name for tokenizer in ready]
    shown().add_part(state, name, refs)
    shown().left_out += [ref for ref in chosen() if ref not in refs]
    if chosen() and not ready:
        _refuse_link(chosen())
    return ready


def _refuse_link(refs: Sequence[str]) -> None:
    names = ", ".join(map(full_title, refs))
    shown().refuse_link(f"The page has no result for {names}. Load it, or choose another.")


def _colour_tags(key: str, refs: Sequence[str]) -> None:
    picker = ".st-key-picker-" + re.sub(r"[^\w-]", "-", key)
    rules = (
        f'{picker} [data-tag-index="{index}"] {{ --own: {colour}; }}'
        for index, colour in enumerate(colours_for(refs).values())
    )
    st.html(f"<style>{' '.join(rules)}</style>")


def _options(chosen: Sequence[str]) -> list[str]:
    return list(dict.fromkeys([*shelf().refs(), *shelf().typed, *offered(), *chosen]))


def _pick(
    key: str,
    label: str,
    draw: Callable[[], None],
    chosen: Callable[[], list[str]],
    choose: Callable[[list[str]], None],
) -> list[Tokenizer]:
    # One container whatever is said in it, so that what follows keeps its place on the page.
    with st.container(key=f"picker-{key}", gap="xsmall"):
        row = st.container(horizontal=True, vertical_alignment="bottom", wrap=False)
        with st.container():
            if uploaded := receive_upload(key):
                choose([*chosen(), uploaded])
        if (tidy := list(map(_tidied, chosen()))) != chosen():
            choose(tidy)
        with row:
            draw()
            upload_button(key, label, lambda gone: choose([r for r in chosen() if r != gone]))
        ready = _load(key, chosen())
        show_choices(
            key, ready, lambda old, new: choose([new if r == old else r for r in chosen()])
        )
    return ready


def _tidied(ref: str) -> str:
    """A typed model name or Hub URL, as the tokenizer that it stands for."""
    if ref in shelf() or ref in offered() or "?" in ref:
        return ref
    name = ref.strip()
    if family := family_named(name):
        return family.name
    if address := hub_address_of(name):
        pinned = address.revision not in (None, "main")
        return f"{address.name}@{address.revision}" if pinned else address.name
    # A model keeps its name, which decides its price.
    return name.lower() if family_of_model(name) else ref


def _load(key: str, refs: list[str]) -> list[Tokenizer]:
    loads = {ref: shelf().loading(ref) for ref in refs}
    _wait_briefly(list(loads.values()))
    ready, pending, failed = [], {}, {}
    for ref, load in loads.items():
        if not load.done():
            pending[ref] = load
            continue
        try:
            ready.append(shelf().get(ref))
        except TokcoreError as error:
            failed[ref] = str(error)
            continue
        if ref not in shelf() and ref not in offered():
            shelf().typed[ref] = None
    if failed:
        with st.container(horizontal=True, wrap=False, key=f"failed-{key}"):
            with st.container(gap="xxsmall"):
                for message in failed.values():
                    notice(message, "warning")
            st.button("Retry", key=f"{key}.retry", on_click=forget, args=(list(failed),))
    if pending:
        with st.container(key=f"loading-{key}"):
            fragment(_rerun_when_loaded, run_every=_POLL_SECONDS)(pending)
    return ready


def _wait_briefly(loads: list[Future[Tokenizer]]) -> None:
    while pending := [load for load in loads if isinstance(load, Loading) and not load.done()]:
        any_ready = any(load.done() and not load.exception() for load in loads)
        patience = _WAIT_BESIDE_SECONDS if any_ready else _WAIT_ALONE_SECONDS
        left = max(load.started for load in pending) + patience - time.monotonic()
        if left <= 0:
            return
        wait(pending, left, FIRST_COMPLETED)


def _rerun_when_loaded(pending: dict[str, Future[Tokenizer]]) -> None:
    if any(load.done() for load in pending.values()):
        st.rerun()
    with shown().unrecorded():
        notice(f"Loading {', '.join(pending)}…", "caption")
