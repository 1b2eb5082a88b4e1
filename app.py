"""The dashboard's entry point: streamlit run app.py"""

import streamlit as st
from starlette.middleware import Middleware

from tokcore.ui.shell.deep_links import PrepareOnRequest
from tokcore.ui.shell.folders import SHELL
from tokcore.ui.shell.private_logs import keep_logs_private
from tokcore.ui.shell.warm_up import lifespan

keep_logs_private()
app = st.App(SHELL, lifespan=lifespan, middleware=[Middleware(PrepareOnRequest)])
