"""The dashboard's entry point: streamlit run app.py"""

import streamlit as st

from tokcore.ui.shell.folders import SHELL
from tokcore.ui.shell.private_logs import keep_logs_private
from tokcore.ui.shell.warm_up import lifespan

keep_logs_private()
app = st.App(SHELL, lifespan=lifespan)
