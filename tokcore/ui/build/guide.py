"""A few questions that lead to a mode."""

import streamlit as st

from tokcore.train.guide import advise
from tokcore.train.recipe import MODE_TITLES
from tokcore.ui.build.state import BuildState
from tokcore.ui.shell.state import bind
from tokcore.ui.widgets.messages import notice

_GOALS = {
    "smoke test": "A smoke test of my training code",
    "fine-tune": "Fine-tuning a trained model",
    "new model": "Training a new model",
}
_WRITINGS = {
    "chinese": "Mostly Chinese",
    "spaced": "A language with spaces between words",
    "mixed": "Many languages",
}


def show_guide(state: BuildState) -> None:
    answers = state.guide
    with st.expander("Which mode do I need? Answer a few questions", icon=":material/signpost:"):
        st.radio(
            "What is it for?",
            list(_GOALS),
            index=None,
            format_func=_GOALS.__getitem__,
            **bind(answers, "goal"),
        )
        if answers.goal is None:
            return
        if answers.goal == "new model":
            st.radio(
                "What is the text?",
                list(_WRITINGS),
                format_func=_WRITINGS.__getitem__,
                **bind(answers, "writing"),
            )
            st.checkbox(
                "The model must write any text exactly: capitals, spaces, code, emoji",
                **bind(answers, "exact_text"),
            )
            if answers.writing == "chinese" and not answers.exact_text:
                st.checkbox(
                    "I have a large corpus, and want each word as one token",
                    **bind(answers, "whole_words"),
                )
        advice = advise(answers.goal, answers.writing, answers.exact_text, answers.whole_words)
        notice(advice.reason, "good")

        def follow() -> None:
            state.mode, state.bpe_from = advice.mode or state.mode, "bytes"

        if advice.mode:
            st.button(f"Use {MODE_TITLES[advice.mode]} mode", on_click=follow)
