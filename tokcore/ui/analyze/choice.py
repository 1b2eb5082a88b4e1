"""A choice among options that change with the text."""

import streamlit as st

from tokcore.ui.shell.state import PageState, show_in_widget, shown, widget_key


def choose_one(
    label: str, labels: dict[str, str], state: PageState, field: str, default: str
) -> str:
    """Gives `default` until the visitor chooses, and whenever their choice is not an option."""
    key, wanted = widget_key(state, field), getattr(state, field)
    chosen: str = wanted if wanted in labels else default
    shown().add_part(state, field, chosen)
    st.pills(
        label,
        list(labels),
        format_func=labels.__getitem__,
        required=True,
        **show_in_widget(key, chosen),
        on_change=lambda: setattr(state, field, st.session_state[key]),
    )
    return chosen
