"""Choosing tokenizers: by name, by Hub id or URL, or by upload."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Mapping, Sequence

import streamlit as st

from tokcore.catalog import full_title, title
from tokcore.catalog.loading import is_count_only, no_vocabulary, with_vocabulary
from tokcore.render.palette import colours_for
from tokcore.tokenizer import TokenCounter, Tokenizer
from tokcore.ui.shell.default_tokenizers import Defaults
from tokcore.ui.shell.loading import forget_failures
from tokcore.ui.shell.registry import registry
from tokcore.ui.shell.state import PageState, bind, per_visitor, shown, widget_key
from tokcore.ui.widgets.messages import guard, notice, plain
from tokcore.ui.widgets.picker_loading import load_chosen
from tokcore.ui.widgets.picker_options import labels_of, options_with, tidied
from tokcore.ui.widgets.tokenizer_choices import show_choices
from tokcore.ui.widgets.tokenizer_upload import drop_zone, receive_upload, rename_menu, upload_menu

MAX_CHOSEN = 8
_PLACEHOLDER = "Search by model or maker, or type a Hub id"


def pick_tokenizer(
    state: PageState,
    name: str,
    label: str = "Tokenizer",
    must_split: bool = True,
    droppable: bool = False,
) -> Tokenizer | None:
    """A picker for a `TokenizerRef` field. None while it loads, or after showing an error.

    If `droppable`, files go into a drop zone below it, not into a menu.
    """

    def chosen() -> list[str]:
        return [ref] if (ref := getattr(state, name)) else []

    def choose(refs: list[str]) -> None:
        setattr(state, name, refs[-1] if refs else type(state).model_fields[name].default)

    def draw() -> None:
        labels = labels_of(options_with(chosen()))
        st.selectbox(
            label,
            list(labels),
            index=0 if chosen() else None,
            format_func=lambda ref: labels.get(ref, ref),
            placeholder=_PLACEHOLDER,
            accept_new_options=True,
            **bind(state, name),
        )

    def to_load() -> list[str]:
        return [ref for ref in chosen() if ref in registry() or not is_count_only(ref)]

    key = widget_key(state, name)
    loaded = _pick(key, label, draw, chosen, choose, to_load=to_load, droppable=droppable)
    with guard():
        if chosen() != to_load():
            raise no_vocabulary(chosen()[0])
        for tokenizer in map(with_vocabulary, loaded):
            return tokenizer if tokenizer.can_split or not must_split else None
    if chosen():
        _refuse_link(chosen())
    return None


def pick_tokenizers(
    state: PageState,
    name: str,
    label: str = "Tokenizers",
    lineups: Mapping[str, Sequence[str]] | None = None,
) -> list[TokenCounter]:
    """A picker for a `list[TokenizerRef]` field. Gives those that are ready, in order.

    Each of `lineups` gets a button that chooses its tokenizers.
    """
    key, field = widget_key(state, name), type(state).model_fields[name]
    defaults = per_visitor(
        f"{key}.defaults", lambda: Defaults(field.get_default(call_default_factory=True))
    )

    def chosen() -> list[str]:
        return list(dict.fromkeys(getattr(state, name)))[:MAX_CHOSEN]

    def choose(refs: list[str]) -> None:
        setattr(state, name, list(dict.fromkeys(refs))[-MAX_CHOSEN:])

    def draw() -> None:
        choose(chosen())
        labels = labels_of(options_with(chosen()))
        st.multiselect(
            label,
            list(labels),
            format_func=lambda ref: labels.get(ref, ref),
            placeholder=_PLACEHOLDER,
            accept_new_options=True,
            max_selections=MAX_CHOSEN,
            select_all=False,
            wrap=True,
            **bind(state, name),
        )
        _colour_tags(key, chosen())

    def choose_lineup(refs: Sequence[str]) -> None:
        forget_failures(refs)
        defaults.reset(refs)
        choose(list(refs))

    choose(defaults.settle(chosen()))
    with st.container(gap="xxsmall"):
        loaded = _pick(key, label, draw, chosen, choose, defaults.refs)
        _offer_lineups(key, lineups or {}, choose_lineup)
        _say_missing([ref for ref in dict.fromkeys(defaults.missing) if ref not in chosen()])
    ready = [each for each in loaded if not isinstance(each, Tokenizer) or each.can_split]
    refs = [tokenizer.name for tokenizer in ready]
    shown().add_part(state, name, refs)
    shown().left_out += [ref for ref in chosen() if ref not in refs]
    if chosen() and not ready:
        _refuse_link(chosen())
    return ready


def _offer_lineups(
    key: str, lineups: Mapping[str, Sequence[str]], choose: Callable[[Sequence[str]], None]
) -> None:
    if lineups:
        with st.container(horizontal=True, key=f"lineups-{key}"):
            for label, refs in lineups.items():
                st.button(
                    label,
                    key=f"{key}.lineup.{label}",
                    help=plain(", ".join(map(title, refs))),
                    icon=":material/swap_horiz:",
                    type="tertiary",
                    on_click=choose,
                    args=(refs,),
                )


def _say_missing(refs: Sequence[str]) -> None:
    if refs:
        with shown().unrecorded():
            names = ", ".join(map(title, refs))
            notice(f"Could not download {names}. Run tokcore fetch while online.", "caption")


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


def _pick(
    key: str,
    label: str,
    draw: Callable[[], None],
    chosen: Callable[[], list[str]],
    choose: Callable[[list[str]], None],
    defaults: Collection[str] = (),
    to_load: Callable[[], list[str]] | None = None,
    droppable: bool = False,
) -> list[TokenCounter]:
    def forget(gone: str) -> None:
        choose([ref for ref in chosen() if ref != gone])

    # One container whatever is said in it, so that what follows keeps its place on the page.
    with st.container(key=f"picker-{key}", gap="xsmall"):
        row = st.container(horizontal=True, vertical_alignment="bottom", wrap=False)
        if droppable:
            drop_zone(key, label)
        with st.container():
            if uploaded := receive_upload(key, chosen()):
                choose([*chosen(), uploaded])
        if (tidy := list(map(tidied, chosen()))) != chosen():
            choose(tidy)
        with row:
            draw()
            if droppable:
                rename_menu(key, forget)
            else:
                upload_menu(key, label, forget)
        ready = load_chosen(key, (to_load or chosen)(), defaults)
        tokenizers = [each for each in ready if isinstance(each, Tokenizer)]
        show_choices(
            key, tokenizers, lambda old, new: choose([new if r == old else r for r in chosen()])
        )
    return ready
