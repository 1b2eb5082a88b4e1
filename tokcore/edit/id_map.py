"""The map from old ids to new, for carrying a model's embeddings over to an edit."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from tokcore.edit.draft import Draft
from tokcore.edit.mutable_model import MutableModel
from tokcore.inspection.edit_base import PublicBase
from tokcore.report import Frozen
from tokcore.tokenizer.spelling import BYTE_FALLBACK

_BYTE_TOKENS = list(BYTE_FALLBACK)


class NewToken(Frozen):
    id: int
    token: str
    old_ids: tuple[int, ...]
    """The ids that spell it in the source."""


class IdMap(Frozen):
    embedding_rows: int
    """The highest new id, plus one."""
    old_to_new: dict[int, int]
    """For every token that is kept."""
    new_tokens: tuple[NewToken, ...]
    source: PublicBase | None = None
    """What was edited, if it is a built-in tokenizer or a Hub repository."""


def map_ids(source: Draft, edited: Draft) -> IdMap:
    kept, old = edited.source_ids >= 0, MutableModel(source)
    return IdMap(
        embedding_rows=int(edited.ids[-1]) + 1,
        old_to_new=dict(
            zip(edited.source_ids[kept].tolist(), edited.ids[kept].tolist(), strict=True)
        ),
        new_tokens=tuple(
            NewToken(
                id=int(edited.ids[row]),
                token=edited.spellings[row],
                old_ids=tuple(int(source.ids[r]) for r in _old_rows(old, edited.spellings[row])),
            )
            for row in np.flatnonzero(~kept).tolist()
        ),
    )


def _old_rows(old: MutableModel, spelling: str) -> Iterator[int]:
    source = old.draft
    for piece in [spelling] if spelling in old else old.split(spelling):
        if piece in old:
            yield source.row_of[piece]
        elif source.falls_back_to_bytes:
            yield from (source.row_of[_BYTE_TOKENS[byte]] for byte in piece.encode())
        elif source.unknown_row is not None:
            yield source.unknown_row
