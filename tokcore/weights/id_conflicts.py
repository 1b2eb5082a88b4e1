"""Whether a tokenizer gives its tokens the ids that a model's own tokenizer gives them."""

from __future__ import annotations

import re
from dataclasses import dataclass

from tokcore.tokenizer import Tokenizer
from tokcore.tokenizer.spelling import show_bytes
from tokcore.tokenizer.vocabulary import Vocabulary
from tokcore.util.wording import counted

PLACEHOLDER = re.compile(r"\[unused\d+\]|<unused\d+>|<\|?reserved[_a-z]*_?\d+\|?>|<SPECIAL_\d+>")
"""Tokens that only hold a place, and that no training text contains."""


@dataclass(frozen=True)
class IdConflicts:
    moved: list[tuple[str, int, int]]
    """A token, its id in the model's tokenizer, and its id here."""
    replaced: list[tuple[int, str, str]]
    """An id, the model's token, and the token here, which the model's tokenizer lacks."""
    untrained: list[str]
    """New tokens on ids that the model's tokenizer leaves unused."""

    @property
    def reason(self) -> str | None:
        """Why the model would misread this tokenizer's ids, if it would."""
        if self.moved:
            token, theirs, ours = self.moved[0]
            return (
                f"The model's own tokenizer gives {counted(len(self.moved), 'token')} a different "
                f"id: {token!r} is {theirs:,} there and {ours:,} here."
            )
        if self.replaced:
            token_id, own, other = self.replaced[0]
            return (
                f"The model's own tokenizer gives {counted(len(self.replaced), 'id')} a different "
                f"token: {token_id:,} is {own!r} there and {other!r} here."
            )
        return None


def id_conflicts(tokenizer: Tokenizer, own: Tokenizer) -> IdConflicts:
    conflicts = IdConflicts([], [], [])
    if tokenizer.digest == own.digest:
        return conflicts
    ours, theirs = tokenizer.vocabulary, own.vocabulary
    own_id_of: dict[bytes, int] = {}
    for row, own_row in enumerate(theirs.rows_of(ours.ids).tolist()):
        spelling = ours.spellings[row]
        # Formats spell one token in different ways, and may disagree on whether it is special.
        if own_row >= 0 and (
            theirs.spellings[own_row] == spelling or theirs.keys[own_row] == ours.keys[row]
        ):
            continue
        if PLACEHOLDER.fullmatch(spelling):
            continue
        own_id_of = own_id_of or dict(zip(theirs.keys, theirs.ids.tolist(), strict=True))
        token_id = int(ours.ids[row])
        own_id = own_id_of.get(ours.keys[row], theirs.id_of.get(spelling))
        if own_id is not None:
            conflicts.moved.append((_text(ours, row), own_id, token_id))
        elif own_row < 0 or PLACEHOLDER.fullmatch(theirs.spellings[own_row]):
            conflicts.untrained.append(_text(ours, row))
        else:
            conflicts.replaced.append((token_id, _text(theirs, own_row), _text(ours, row)))
    return conflicts


def _text(vocabulary: Vocabulary, row: int) -> str:
    return show_bytes(vocabulary.token_bytes[row])
