"""Renaming and removing the tokenizers that a visitor uploaded, edited or built."""

from __future__ import annotations

from collections.abc import Callable

import streamlit as st
from pydantic import BaseModel

from tokcore.catalog.upload_names import LONGEST_NAME
from tokcore.errors import TokcoreError
from tokcore.ui.shell.registry import registry
from tokcore.ui.shell.state import Attachments, visit
from tokcore.ui.widgets.messages import notice, plain


def show_own_tokenizers(key: str, on_remove: Callable[[str], None]) -> None:
    error = f"{key}.rename-error"

    def change_name(ref: str, field: str) -> None:
        try:
            rename(ref, st.session_state.pop(field))
        except TokcoreError as refusal:
            st.session_state[error] = str(refusal)

    def remove(ref: str) -> None:
        registry().remove(ref)
        on_remove(ref)

    if registry().refs():
        notice("Your tokenizers. To rename one, type a name and press Enter.", "caption")
    for ref in registry().refs():
        field = f"{key}.name.{ref}"
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            st.text_input(
                f"Name of {plain(ref)}",
                ref,
                key=field,
                on_change=change_name,
                args=(ref, field),
                label_visibility="collapsed",
            )
            st.button(
                "Remove",
                key=f"{key}.remove.{ref}",
                icon=":material/close:",
                type="tertiary",
                on_click=remove,
                args=(ref,),
            )
    if message := st.session_state.pop(error, None):
        notice(message, "bad")


def rename(ref: str, name: str) -> None:
    """Every page that has chosen the tokenizer keeps it."""
    if not 0 < len(name.strip()) <= LONGEST_NAME:
        raise TokcoreError(f"A name must have 1 to {LONGEST_NAME} characters.")
    new = registry().rename(ref, name)
    for state in visit().states.values():
        _replace_ref(state, ref, new)


def _replace_ref(state: BaseModel, old: str, new: str) -> None:
    for name, value in state:
        # Dumping a field is what tells a ref from any other string.
        held = Attachments()
        state.model_dump(include={name}, context=held)
        if old not in held.refs:
            continue
        if isinstance(value, BaseModel):
            _replace_ref(value, old, new)
        elif isinstance(value, list):
            setattr(state, name, [new if each == old else each for each in value])
        elif value == old:
            setattr(state, name, new)
