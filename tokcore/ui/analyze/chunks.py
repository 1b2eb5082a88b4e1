"""The text cut into chunks that fit a size."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

import streamlit as st

from tokcore import chunking
from tokcore.catalog import title
from tokcore.render.reports.chunks import chunk_blocks
from tokcore.tokenizer import TokenCounter, Tokenizer
from tokcore.ui.analyze.choice import choose_one
from tokcore.ui.analyze.context import window_of
from tokcore.ui.analyze.state import LONGEST_WINDOW, AnalyzeState
from tokcore.ui.shell.state import bind
from tokcore.ui.widgets.background import task_for
from tokcore.ui.widgets.document import download, show
from tokcore.ui.widgets.messages import notice, plain


def show_chunks(state: AnalyzeState, tokenizers: Sequence[TokenCounter]) -> None:
    splitting = {each.name: each for each in tokenizers if isinstance(each, Tokenizer)}
    if not splitting:
        notice("To cut the text into chunks, add a tokenizer whose vocabulary is public.")
        return
    tokenizer = _ask_options(state, splitting)
    text, size, overlap = state.text, state.chunks.size, state.chunks.overlap
    key = text, tokenizer.digest, size, overlap
    task = task_for("chunk", key, lambda _: chunking.chunk(text, tokenizer, size, overlap))
    if not task.is_ready("Cutting the text"):
        return
    chunks = task.result()
    lead, *rest = chunk_blocks(chunks, size, title(tokenizer.name), tokenizer.framing_length)
    show([lead])
    if chunks:
        with st.container(horizontal=True):
            lines = partial(chunking.to_json_lines, chunks)
            download("Chunks as JSON Lines", lines, "chunks.jsonl", "application/jsonl", "chunks")
            if len(chunks) > 1:
                start = partial(chunking.truncate, text, tokenizer, size)
                download("Text truncated to this size", start, "truncated.txt", "text/plain")
    show(rest)


def _ask_options(state: AnalyzeState, tokenizers: dict[str, Tokenizer]) -> Tokenizer:
    options, names = state.chunks, {name: plain(title(name)) for name in tokenizers}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        chosen = choose_one("Count with", names, options, "tokenizer", next(iter(names)))
        for field, least in ("size", 1), ("overlap", 0):
            label = f"{field.capitalize()}, tokens"
            st.number_input(
                label, least, LONGEST_WINDOW, step=64, width=165, **bind(options, field)
            )
        window = window_of(state, tokenizers[chosen])
        if window and window != options.size:
            label = f"Use the window, {window:,}"
            st.button(label, type="tertiary", on_click=setattr, args=(options, "size", window))
    return tokenizers[chosen]
