"""Keeping as much of a text as fits a size."""

from bisect import bisect_left
from typing import Literal

from tokcore.catalog import Source
from tokcore.chunking.budget import Budget, checked_text
from tokcore.chunking.graphemes import grapheme_end, grapheme_start
from tokcore.errors import TokcoreError

Keep = Literal["start", "end", "both"]

GAP = "\n...\n"
_CHARACTERS_PER_TOKEN = 6
"""A first guess at how much text to split. It is doubled until the text overflows."""
_MARGIN = 4
"""Extra tokens to split beyond the cut, so that the last kept tokens have their context."""


def truncate(text: str, tokenizer: Source, size: int, keep: Keep = "start", gap: str = GAP) -> str:
    """As much as fits `size` tokens, the model's own special tokens included.

    With `keep="both"`, `gap` replaces the middle, if there is room for it.
    """
    if keep not in ("start", "end", "both"):
        raise TokcoreError(f"keep must be 'start', 'end' or 'both', not {keep!r}.")
    text, budget = checked_text(text), Budget(tokenizer, size)
    kept = _longest(text, budget, budget.tokens, from_end=keep == "end")
    if keep != "both" or len(kept) == len(text):
        return kept
    gap = gap if 2 * budget.count(gap) < budget.tokens else ""
    head = _longest(text, budget, (budget.tokens - budget.count(gap) + 1) // 2)
    return _longest(text[len(head) :], budget, budget.tokens, from_end=True, before=head + gap)


def _longest(
    text: str, budget: Budget, tokens: int, from_end: bool = False, before: str = ""
) -> str:
    """`before`, then the longest start or end of the text that brings it to at most `tokens`."""

    def piece(length: int) -> str:
        if from_end:
            return before + text[grapheme_end(text, len(text) - length) :]
        return before + text[: grapheme_start(text, length)]

    def overflows(length: int) -> bool:
        return budget.count(piece(length)) > tokens

    room = tokens - budget.count(before)
    lengths = _token_lengths(text, budget, room + _MARGIN, from_end)
    too_long = len(text) + 1
    # A word can take fewer tokens than its start does, so whole tokens are tried first.
    for length in [*sorted(set(lengths), reverse=True), 0]:
        if not overflows(length):
            break
        too_long = length
    more = bisect_left(range(length + 1, too_long), True, key=overflows)
    return piece(length + more)


def _token_lengths(text: str, budget: Budget, tokens: int, from_end: bool) -> list[int]:
    """The characters that 0, 1, ... `tokens` tokens cover, from one end of the text."""
    length = max(tokens, 1) * _CHARACTERS_PER_TOKEN
    while True:
        part = text[-length:] if from_end else text[:length]
        split = budget.tokenizer.split(part)
        if len(split) > tokens + _MARGIN or length >= len(text):
            break
        length *= 2
    covered = (len(part) - split.ends[::-1]) if from_end else split.starts
    return [*covered[: tokens + 1].tolist(), *([len(text)] if len(split) <= tokens else [])]
