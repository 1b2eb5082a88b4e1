"""Every token that steps remove, add or spare, in one table."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from tokcore.edit import Change
from tokcore.render.document import Table
from tokcore.tokenizer.pipeline import Pipeline
from tokcore.tokenizer.spelling import read_spellings, show_bytes
from tokcore.ui.document import csv_download, show
from tokcore.ui.messages import notice

_COLUMNS = ("Token", "Text", "What happens")
_SHOWN_OF_EACH = 1000


def show_token_table(changes: Sequence[Change], pipeline: Pipeline) -> None:
    groups = [group for change in changes for group in change.groups() if group[1]]

    def rows(limit: int | None = None) -> Iterator[tuple[str, str, str]]:
        for fate, tokens in groups:
            texts = map(show_bytes, read_spellings(tokens[:limit], pipeline)[0])
            yield from ((token, text, fate) for token, text in zip(tokens, texts, strict=False))

    if not groups:
        return
    show([Table(_COLUMNS, list(rows(_SHOWN_OF_EACH)))])
    if any(len(tokens) > _SHOWN_OF_EACH for _, tokens in groups):
        notice(
            f"The table holds the first {_SHOWN_OF_EACH:,} of each kind; the file, all.", "caption"
        )
    csv_download("Changed tokens (CSV)", _COLUMNS, rows, "changed-tokens")
