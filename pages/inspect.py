import streamlit as st

from tokcore.catalog import title
from tokcore.inspection.report import with_candidates
from tokcore.ui.inspection import view
from tokcore.ui.inspection.state import InspectState
from tokcore.ui.inspection.under_trained import show_under_trained
from tokcore.ui.shell.state import page_state
from tokcore.ui.widgets.document import downloads
from tokcore.ui.widgets.messages import notice
from tokcore.ui.widgets.pickers import pick_tokenizer
from tokcore.ui.widgets.text_input import text_input

state = page_state(InspectState)

left, right = st.columns(2, gap="medium")
with left:
    tokenizer = pick_tokenizer(state, "tokenizer", must_split=False)

if tokenizer:
    with right:
        base = view.pick_base(state, tokenizer)
    # The checks depend on the text, which is asked for below them.
    findings = st.container()
    # Not in an expander: the text may come from another page, and a link holds it.
    notice("The round-trip and Rényi efficiency checks use this text.", "caption")
    text = text_input(state, "Sample text", height=110)
    with findings:
        report = view.inspected(tokenizer, base, text)
        view.show_summary(report)
        view.show_health(report)
    view.show_search(state, tokenizer, report)
    view.show_explanation(state, tokenizer)
    report = with_candidates(report, show_under_trained(state, tokenizer))
    view.show_details(report)
    downloads(report, f"{tokenizer.name}-inspection", subject=title(tokenizer.name))
