"""The text's English version, which turns an estimated premium into a measured one."""

import streamlit as st

from tokcore.ui.analyze.efficiency.state import ReportOptions, mark_of
from tokcore.ui.shell.folders import read_sample
from tokcore.ui.shell.state import bind, shown
from tokcore.ui.widgets.messages import notice

_LONGEST_VERSION = 1_000_000


def ask_english(text: str, options: ReportOptions) -> None:
    def tie_to_text() -> None:
        options.english_of = mark_of(text)

    def use_sample() -> None:
        options.english = read_sample("hindi-in-english")
        tie_to_text()

    st.text_area(
        "English version",
        placeholder="Paste the same text in English, to measure the difference",
        height=80,
        max_chars=_LONGEST_VERSION,
        **bind(options, "english", then=tie_to_text),
    )
    if options.english_for(text):
        shown().add(options, "english_of")
        return
    # A translation of an earlier text would give that text away.
    shown().add_part(options, "english", "")
    if text == read_sample("hindi"):
        st.button("Use the sample's English version", on_click=use_sample)
    elif options.english:
        notice("The text has changed, so this English version is not used.", "caption")
        st.button("Use it anyway", on_click=tie_to_text)
