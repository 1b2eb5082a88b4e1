"""The baseline for the dashboard: a bare Streamlit page that echoes its input while it is typed."""

from pathlib import Path

import streamlit as st

typing = (Path(__file__).parents[1] / "assets" / "typing.js").read_text()
st.components.v2.component("typing", js=typing)()
st.title("Echo")
st.text(st.text_area("Text", "Hello", key="live-text"))
