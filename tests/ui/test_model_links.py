from streamlit.testing.v1 import AppTest

from tokcore.catalog import load_public
from tokcore.sharing.links import make_link
from tokcore.sharing.snapshot import Snapshot
from tokcore.ui.shell.folders import SHELL


def test_a_link_keeps_hosted_names_which_decide_the_prices():
    refs = ["groq/llama-3.1-8b-instant", "us.meta.llama4-scout-17b-instruct-v1:0"]
    state = {"text": "mine", "tokenizers": refs}
    link = make_link(Snapshot("analyze", state, {ref: load_public(ref) for ref in refs}), "")
    app = AppTest.from_file(SHELL, default_timeout=60)
    app.query_params["s"] = link.url.partition("=")[2]
    assert app.run().multiselect[0].value == refs
