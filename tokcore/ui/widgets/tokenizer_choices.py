"""What a tokenizer's files left open: saying what was used, and letting the visitor change it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

import streamlit as st

from tokcore.catalog import load
from tokcore.catalog.families import family_of
from tokcore.catalog.loading import notes_to_show
from tokcore.errors import TokcoreError
from tokcore.tokenizer import Choice, Tokenizer
from tokcore.ui.shell.registry import registry
from tokcore.ui.shell.state import show_in_widget
from tokcore.ui.widgets.messages import notice, plain

_LABELS = {
    "pattern": "Split pattern",
    "lowercase": "Lower-case the text",
    "byte_level": "Byte-level",
    "mode": "Cut the text by",
}


def show_choices(
    key: str, tokenizers: Sequence[Tokenizer], on_replace: Callable[[str, str], None]
) -> None:
    for tokenizer in tokenizers:
        if not tokenizer.can_split:
            notice(f"{tokenizer.name} cannot split text. {tokenizer.contents.refusal}", "warning")
            for choice in tokenizer.choices:
                _choose(key, tokenizer, choice, on_replace)
    noted = [
        each
        for each in tokenizers
        if each.can_split
        and (notes_to_show(each) if family_of(each) else each.notes or each.choices)
    ]
    if not noted:
        return
    names = ", ".join(tokenizer.name for tokenizer in noted)
    # A guess about a visitor's own file is shown unasked.
    inferred = any(tokenizer.choices and tokenizer.name in registry() for tokenizer in noted)
    with st.expander(f"How the files of {plain(names)} were read", inferred, type="compact"):
        for tokenizer in noted:
            reasons = [choice.reason for choice in tokenizer.choices]
            for note in tokenizer.notes:
                if note not in reasons:
                    notice(f"{tokenizer.name}: {note}", "caption")
            for choice in tokenizer.choices:
                _choose(key, tokenizer, choice, on_replace)


def _choose(
    key: str, tokenizer: Tokenizer, choice: Choice, on_replace: Callable[[str, str], None]
) -> None:
    ref, widget = tokenizer.name, f"{key}.{choice.option}.{tokenizer.name}"

    def change() -> None:
        try:
            options = tokenizer.source.options.updated({choice.option: st.session_state[widget]})
            changed = load(replace(tokenizer.source, options=options))
            on_replace(ref, registry().add(changed, replace=ref))
        except TokcoreError as error:
            st.session_state[f"{widget}.refusal"] = str(error)

    known = [] if choice.value is None else [choice.value]
    with st.container(gap="xsmall"):
        st.selectbox(
            f"{plain(ref)}: {_LABELS.get(choice.option, choice.option)}",
            list(dict.fromkeys([*choice.alternatives, *known])),
            index=None,
            format_func=lambda value: {True: "yes", False: "no"}.get(value, value),
            placeholder="Choose" + (", or type a pattern" if choice.option == "pattern" else ""),
            accept_new_options=choice.option == "pattern",
            on_change=change,
            width=300,
            **show_in_widget(widget, choice.value),
        )
        if choice.value is not None:
            notice(choice.reason, "caption")
    if refusal := st.session_state.pop(f"{widget}.refusal", None):
        notice(refusal, "bad")
