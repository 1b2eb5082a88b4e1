"""Every token that steps remove, add or spare, in one table."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import streamlit as st

from tokcore.edit import Change
from tokcore.render.cells import visible
from tokcore.tokenizer.pipeline import Pipeline
from tokcore.tokenizer.spelling import read_spellings, show_bytes
from tokcore.ui.document import csv_download
from tokcore.ui.messages import notice

_COLUMNS = ("Text", "Stored as", "What happens")
_SHOWN_OF_EACH = 1000


def show_token_table(changes: Sequence[Change], pipeline: Pipeline) -> None:
    """Left out where tokens are only removed, since the Compare report lists those."""
    if not any(change.added or change.stranded or change.kept_structural for change in changes):
        return
    groups = [group for change in changes for group in change.groups()]

    def rows(limit: int | None = None) -> Iterator[tuple[str, str, str]]:
        for fate, tokens in groups:
            texts = map(show_bytes, read_spellings(tokens[:limit], pipeline)[0])
            yield from ((text, token, fate) for token, text in zip(tokens, texts, strict=False))

    shown = [
        (visible(text).replace(" ", "␣"), visible(token), fate)
        for text, token, fate in rows(_SHOWN_OF_EACH)
    ]
    st.dataframe(dict(zip(_COLUMNS, zip(*shown, strict=True), strict=True)), hide_index=True)
    with st.container(horizontal=True, vertical_alignment="center"):
        csv_download("Changed tokens (CSV)", _COLUMNS, rows, "changed-tokens")
        if any(len(tokens) > _SHOWN_OF_EACH for _, tokens in groups):
            notice(f"The table has the first {_SHOWN_OF_EACH:,} of each kind.", "caption")
