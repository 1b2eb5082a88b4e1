"""The tokens that steps add, strand or spare, in one table."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import streamlit as st

from tokcore.edit import Change
from tokcore.edit.reports import REMOVED
from tokcore.render.cells import visible
from tokcore.tokenizer.pipeline import Pipeline
from tokcore.tokenizer.spelling import read_spellings, show_bytes
from tokcore.ui.widgets.document import csv_download, show_grid
from tokcore.ui.widgets.messages import notice

_COLUMNS = ("Text", "Stored as", "What happens")
_SHOWN_OF_EACH = 1000

_Groups = Sequence[tuple[str, Sequence[str]]]


def show_token_table(changes: Sequence[Change], pipeline: Pipeline) -> None:
    """Those removed on request are in its CSV alone, since the Compare report lists them."""
    groups: list[tuple[str, Sequence[str]]] = []
    for change in changes:
        # What a later step removes is no longer added.
        gone = set(change.removed)
        groups = [(fate, [t for t in tokens if t not in gone]) for fate, tokens in groups]
        groups += change.groups()
    notable = [(fate, tokens) for fate, tokens in groups if tokens and fate != REMOVED]
    if not notable:
        return

    def rows(among: _Groups = groups, limit: int | None = None) -> Iterator[tuple[str, str, str]]:
        for fate, tokens in among:
            texts = map(show_bytes, read_spellings(tokens[:limit], pipeline)[0])
            yield from ((text, token, fate) for token, text in zip(tokens, texts, strict=False))

    shown = [
        (visible(text).replace(" ", "␣"), visible(token), fate)
        for text, token, fate in rows(notable, _SHOWN_OF_EACH)
    ]
    show_grid(dict(zip(_COLUMNS, zip(*shown, strict=True), strict=True)))
    with st.container(horizontal=True, vertical_alignment="center"):
        csv_download("Changed tokens (CSV)", _COLUMNS, rows, "changed-tokens")
        if any(len(tokens) > _SHOWN_OF_EACH for _, tokens in notable):
            notice(f"The table has the first {_SHOWN_OF_EACH:,} of each kind.", "caption")
