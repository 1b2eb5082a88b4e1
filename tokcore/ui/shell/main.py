"""What surrounds every page. Streamlit runs this file for each interaction."""

# ruff: noqa: E402
import streamlit as st

from tokcore.ui.shell.warm_up import wait_for_imports

wait_for_imports()

from tokcore.render.media.html import asset
from tokcore.ui.shell.folders import read_asset
from tokcore.ui.shell.navigation import PAGES, navigate
from tokcore.ui.shell.session import cancelled_on_leaving, resume_after_reload
from tokcore.ui.shell.sharing import open_link, share_button
from tokcore.ui.shell.sign_in import require_sign_in
from tokcore.ui.shell.state import visit
from tokcore.ui.widgets.messages import guard, notice
from tokcore.ui.widgets.text_input import follow_typing

# Before the menu, or the browser fetches the page's icon from Google to use as its favicon.
st.set_page_config(page_icon=read_asset("icon.svg"), layout="wide")
page = navigate()
st.set_page_config(f"{page.title} · tokcore")
st.logo(read_asset("logo.svg"), size="large")
st.html(f"<style>{asset('blocks.css')}{read_asset('theme.css')}</style>")
require_sign_in()
resume_after_reload()
follow_typing()

header = st.container(horizontal=True, vertical_alignment="center", wrap=False)
with header.container(horizontal=True, key="page-title"):
    st.title(page.title, anchor=False, width="content")
    notice(PAGES[visit().page].question, "caption")
with header:
    share_button()
with st.container(), guard(), cancelled_on_leaving():
    open_link()
with guard(), cancelled_on_leaving():
    page.run()
