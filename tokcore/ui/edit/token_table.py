"""A table of the tokens that steps add, strand or keep."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

import streamlit as st

from tokcore.edit import Change
from tokcore.edit.reports import REMOVED
from tokcore.render.cells import visible
from tokcore.tokenizer.pipeline import Pipeline
from tokcore.tokenizer.spelling import read_spellings, show_bytes
from tokcore.ui.widgets.document import csv_download, show_grid
from tokcore.ui.widgets.messages import notice
from tokcore.vocabulary.token_labels import token_label

_COLUMNS = ("Text", "Stored as", "What happens")
_SHOWN_OF_EACH = 1000

_Groups = Sequence[tuple[str, Sequence[str]]]
_TextOf = Callable[[bytes], str]


def show_token_table(changes: Sequence[Change], pipeline: Pipeline) -> None:
    """Tokens deleted on request are only in the CSV, since the Compare report lists them."""
    groups: list[tuple[str, Sequence[str]]] = []
    for change in changes:
        # What a later step removes is no longer added.
        gone = set(change.removed)
        groups = [(fate, [t for t in tokens if t not in gone]) for fate, tokens in groups]
        groups += change.groups()
    notable = [(fate, tokens) for fate, tokens in groups if tokens and fate != REMOVED]
    if not notable:
        return

    def rows(
        among: _Groups = groups, limit: int | None = None, text_of: _TextOf = show_bytes
    ) -> Iterator[tuple[str, str, str]]:
        for fate, tokens in among:
            texts = map(text_of, read_spellings(tokens[:limit], pipeline)[0])
            yield from ((text, token, fate) for token, text in zip(tokens, texts, strict=False))

    labels, stored, fates = zip(*rows(notable, _SHOWN_OF_EACH, token_label), strict=True)
    columns = dict(zip(_COLUMNS, (labels, tuple(map(visible, stored)), fates), strict=True))
    if pipeline.byte_level:
        del columns["Stored as"]  # Unreadable outside ASCII; the CSV has it.
    show_grid(columns)
    with st.container(horizontal=True, vertical_alignment="center"):
        csv_download("Changed tokens (CSV)", _COLUMNS, rows, "changed-tokens")
        if any(len(tokens) > _SHOWN_OF_EACH for _, tokens in notable):
            notice(f"The table shows the first {_SHOWN_OF_EACH:,} of each kind.", "caption")
