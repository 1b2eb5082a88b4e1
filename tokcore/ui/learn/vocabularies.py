"""Lessons on a real tokenizer: its tokens, its vocabulary and its ids."""

from collections import Counter

import streamlit as st

from tokcore.catalog import title
from tokcore.render.document import Cell, Table
from tokcore.tokenizer import Tokenizer
from tokcore.ui.learn.pieces import show_pieces, token_texts
from tokcore.ui.learn.state import LearnState
from tokcore.ui.shell.state import bind
from tokcore.ui.widgets.document import show, show_code
from tokcore.ui.widgets.messages import notice
from tokcore.ui.widgets.splits import split_text
from tokcore.ui.widgets.token_view import show_splits
from tokcore.vocabulary.token_labels import parse_label

_LISTED = 6
_FOUND = 60


def tokenization(text: str, state: LearnState, tokenizer: Tokenizer) -> None:
    tokens = len(split_text(tokenizer, text))
    name = title(tokenizer.name)
    notice(f"{name} splits these {len(text):,} characters into {tokens:,} tokens.", "lead")
    show_splits([tokenizer], text, key="lesson", height=280)


def vocabulary(text: str, state: LearnState, tokenizer: Tokenizer) -> None:
    used = Counter(split_text(tokenizer, text).ids.tolist())
    notice(
        f"{title(tokenizer.name)} has {tokenizer.vocab_size:,} tokens, "
        f"and this text uses {len(used):,} of them.",
        "lead",
    )
    commonest = dict(used.most_common(_LISTED))
    rows: list[list[Cell]] = [
        [piece, str(token), commonest[token]]
        for piece, token in zip(token_texts(tokenizer, commonest), commonest, strict=True)
    ]
    show([Table(["Most used in your text", "Id", "Count"], rows)])
    st.text_input("Find tokens that contain", max_chars=100, width=320, **bind(state, "search"))
    wanted, table = (
        parse_label(state.search),
        tokenizer.vocabulary,
    )
    found = table.ids[[row for row, each in enumerate(table.token_bytes) if wanted in each]]
    first = found[:_FOUND].tolist()
    show_pieces(token_texts(tokenizer, first), below=list(map(str, first)))
    notice(f"Showing {len(first):,} of {len(found):,} matches, with their ids.", "caption")


def token_ids(text: str, state: LearnState, tokenizer: Tokenizer) -> None:
    notice("Under each token is its id. The model sees only this list of ids.", "lead")
    show_splits([tokenizer], text, key="lesson", height=280, show_ids=True)
    show_code(str(split_text(tokenizer, text).ids.tolist()), height=110)
