"""Pieces of the reader's text, for the lessons that have no tokenizer behind them."""

from collections.abc import Collection, Iterable, Sequence
from html import escape

import streamlit as st

from tokcore.render.cells import visible
from tokcore.render.document import Paragraph
from tokcore.tokenizer import Tokenizer
from tokcore.ui.shell.state import shown
from tokcore.vocabulary.token_labels import token_label


def spelt_out(piece: str) -> str:
    """With its spaces and line breaks made visible."""
    return visible(piece).replace(" ", "␣")


def token_texts(tokenizer: Tokenizer, ids: Iterable[int]) -> list[str]:
    """Bytes that are no whole character are written as escapes."""
    return [token_label(token) for token in tokenizer.bytes_of(list(ids))]


def show_pieces(
    pieces: Sequence[str], below: Sequence[str] = (), marked: Collection[str] = ()
) -> None:
    """`below` has a small label for each piece."""
    spans = [
        f'<span class="{"marked" if piece in marked else ""}">{escape(spelt_out(piece))}'
        + (f"<small>{escape(below[place])}</small></span>" if below else "</span>")
        for place, piece in enumerate(pieces)
    ]
    labelled = [
        spelt_out(piece) + (f" ({below[place]})" if below else "")
        for place, piece in enumerate(pieces)
    ]
    shown().add_blocks(Paragraph("│".join(labelled)))
    kind = "pieces marking" if marked else "pieces"
    st.html(f'<div class="{kind}" dir="auto" tabindex="0">{"".join(spans)}</div>')
