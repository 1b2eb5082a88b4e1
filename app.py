"""The dashboard's entry point: streamlit run app.py"""

import streamlit as st

from tokcore.ui.folders import SHELL
from tokcore.ui.warm_up import lifespan

app = st.App(SHELL, lifespan=lifespan)
