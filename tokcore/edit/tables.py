"""An edit's steps and tokens as tables."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from tokcore.util.tables import Column, Columns
from tokcore.vocabulary.quoting import legible

if TYPE_CHECKING:
    from tokcore.edit.reports import Change

_SIZES = ("size_before", "size_after", "merges_removed", "merges_added")
_TOKEN_LISTS = ("removed", "stranded", "kept_structural", "added", "intermediate")


def step_columns(changes: Sequence[Change]) -> Columns:
    """One row for each step, with its lists of tokens as counts."""
    return {
        "step": Column(int, range(1, len(changes) + 1)),
        "action": Column(str, [change.action for change in changes]),
        **{name: Column(int, [getattr(each, name) for each in changes]) for name in _SIZES},
        **{
            name: Column(int, [len(getattr(each, name)) for each in changes])
            for name in _TOKEN_LISTS
        },
        "coverage": Column(float, [change.coverage for change in changes]),
    }


def token_columns(changes: Sequence[Change]) -> Columns:
    """One row for each token that a step affects: as it reads, and as it is stored."""
    rows = [
        (number, legible(token, change.byte_level), token, effect)
        for number, change in enumerate(changes, 1)
        for effect, tokens in change.groups()
        for token in tokens
    ]
    kinds = {"step": int, "token": str, "stored": str, "effect": str}
    return {
        name: Column(kind, [row[index] for row in rows])
        for index, (name, kind) in enumerate(kinds.items())
    }
