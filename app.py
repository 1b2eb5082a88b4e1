"""The dashboard's entry point: streamlit run app.py"""

import streamlit as st

from tokcore.ui.folders import SHELL

app = st.App(SHELL)
