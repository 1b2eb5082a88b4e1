"""What will this data set or request log cost, and what overflows?"""

import streamlit as st

from tokcore.ui.corpus import counts, example, view
from tokcore.ui.corpus.state import CorpusState
from tokcore.ui.shell.state import page_state, shown
from tokcore.ui.widgets.corpus_upload import corpus_upload, files_of
from tokcore.ui.widgets.messages import notice
from tokcore.ui.widgets.model_picker import pick_models
from tokcore.ui.widgets.pickers import pick_tokenizers

state = page_state(CorpusState)
if shared := state.shared_report:
    view.show_shared(state, shared)
    st.stop()
state.report, state.counted_here = None, True

left, right = st.columns(2)
with left:
    corpus = corpus_upload("corpus", "Data set or request log")
    if not files_of("corpus").files:
        corpus = example.example_log()
        notice(example.CAPTION, "caption")
with right:
    tokenizers = pick_tokenizers(state, "tokenizers", "Tokenizers")
    if corpus is None or not tokenizers:
        st.stop()
    counts.choose_window_and_group(state, corpus)
state.models = pick_models(tokenizers, state.models, key="corpus")
shown().add(state, "models")

counted, files = counts.count(state, corpus, tokenizers)
report = counted.report(state.window, state.models)
report, models = view.show_report(state, report, is_own=corpus is not example.example_log())
with models:
    state.report = report = counts.with_all_models(state, corpus, counted, report)
view.show_end(state, report, files)
