"""Pasted ids, back to text."""

from __future__ import annotations

import re
from collections.abc import Sequence

import streamlit as st

from tokcore.catalog import title
from tokcore.catalog.loading import with_vocabulary
from tokcore.errors import TokcoreError
from tokcore.render.document import Heading
from tokcore.tokenizer import TokenCounter
from tokcore.ui.analyze.state import AnalyzeState
from tokcore.ui.shell.state import shown
from tokcore.ui.widgets.document import show_code
from tokcore.ui.widgets.messages import guard, notice, plain
from tokcore.ui.widgets.text_input import live_text_area
from tokcore.util.wording import counted

# What Python prints around a tensor or an array.
_WRAPPING = re.compile(r"\b(?:tensor|array)\(|\b(?:dtype|device)=[\w.:'\"]+")
_INPUT_IDS = re.compile(r"""["']input_ids["']\s*:""")
_ID = re.compile(r"[0-9]{1,12}")
_SHOWN_IN_FULL = 1500


def draw_input(state: AnalyzeState) -> None:
    live_text_area("Token ids", state, "ids", placeholder="15571, 6693, 11", hide_label=True)
    notice("Paste a list, a printed tensor, or numbers with spaces or commas.", "caption")


def read_ids(text: str) -> list[int]:
    if encoded := _INPUT_IDS.search(text):
        # A tokenizer's whole output: the masks after the ids are not ids.
        text = re.split(r"""["']\w+["']\s*:|}""", text[encoded.end() :])[0]
    words = re.findall(r"[^\s,;\[\]()\ufeff]+", _WRAPPING.sub(" ", text))
    for word in words:
        if not _ID.fullmatch(word):
            raise TokcoreError(f"“{word[:40]}” is not a token id: ids are whole numbers from 0 up.")
    return list(map(int, words))


def show_results(state: AnalyzeState, tokenizers: Sequence[TokenCounter]) -> None:
    ids = read_ids(state.ids)
    if not ids:
        notice("Paste token ids above.", "lead")
        return
    notice(f"{counted(len(ids), 'id')}, decoded by each tokenizer.", "lead")
    for tokenizer in tokenizers:
        with st.container(gap="xsmall"), guard():
            st.markdown(f"**{plain(title(tokenizer.name))}**")
            shown().add_blocks(Heading(title(tokenizer.name)))
            text = with_vocabulary(tokenizer).decode(ids)
            long = len(text) > _SHOWN_IN_FULL
            show_code(text, height=300 if long else "content")
