"""Naming a model on the Hub, and reading its weights for a page."""

from __future__ import annotations

import streamlit as st

from tokcore.report import Progress
from tokcore.tokenizer import Tokenizer
from tokcore.ui.shell.caching import cached
from tokcore.ui.shell.state import PageState, bind
from tokcore.weights.sources import open_public_model, own_hub_id
from tokcore.weights.under_trained import Candidates, find_under_trained

MAX_NAME_LENGTH = 200
MAX_TABLE_BYTES = 1_500_000_000


def model_input(state: PageState, tokenizer: Tokenizer, label: str = "Model on the Hub") -> str:
    """The state's `weights` field."""
    typed = st.text_input(
        label,
        max_chars=MAX_NAME_LENGTH,
        placeholder=own_hub_id(tokenizer) or "owner/name",
        width=420,
        **bind(state, "weights"),
    )
    return (typed or "").strip()


@cached(entries=4)
def under_trained(tokenizer: Tokenizer, model: str, progress: Progress) -> Candidates:
    progress(0, "opening the model")
    return find_under_trained(tokenizer, open_public_model(model), progress, MAX_TABLE_BYTES)
