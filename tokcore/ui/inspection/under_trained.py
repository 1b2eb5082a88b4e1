"""The Inspect page's candidates for under-trained tokens."""

from __future__ import annotations

import streamlit as st

from tokcore.render.document import Heading
from tokcore.render.reports import under_trained as layout
from tokcore.tokenizer import Tokenizer
from tokcore.ui.inspection.state import InspectState
from tokcore.ui.shell.navigation import go_to
from tokcore.ui.widgets.document import show
from tokcore.ui.widgets.messages import guard, notice, progress
from tokcore.ui.widgets.model_weights import model_input, under_trained
from tokcore.weights.sources import own_hub_id
from tokcore.weights.under_trained import Candidates


def show_under_trained(state: InspectState, tokenizer: Tokenizer) -> Candidates | None:
    show([Heading(layout.TITLE)])
    with st.container(horizontal=True, vertical_alignment="bottom"):
        model, own = model_input(state, tokenizer), own_hub_id(tokenizer)
        if own and model != own:
            st.button("Use this tokenizer's model", on_click=setattr, args=(state, "weights", own))
    found = None
    with st.container(), guard():
        if not model:
            notice(
                "Name a model that uses this tokenizer to list the tokens that it barely learned. "
                "Only its token tables are read. For a folder, run tokcore inspect --weights.",
                "caption",
            )
            return None
        with st.spinner("Reading the model's token table"), progress("Scoring") as report:
            found = under_trained(tokenizer, model, progress=report)
        show(layout.blocks(*found))
        if found.tokens and st.button("Delete them in Edit", icon=":material/edit:"):
            step = {"action": "delete", "deletion": "under_trained", "k": len(found.tokens)}
            go_to("edit", tokenizer=state.tokenizer, weights=model, **step)
    return found
