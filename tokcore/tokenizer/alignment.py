"""Offsets for tokens whose library gives none, found by searching the text for each token."""

import unicodedata
from collections.abc import Sequence
from functools import lru_cache

_MAX_GAP = 200
"""How far ahead a token is looked for, in characters. This keeps the search linear."""


@lru_cache(maxsize=2**16)
def _folded(text: str) -> str:
    """The text without case, accents, compatibility forms or white space."""
    decomposed = unicodedata.normalize("NFKD", text).casefold()
    return "".join(c for c in decomposed if not (c.isspace() or unicodedata.combining(c)))


def align(text: str, tokens: Sequence[str | None]) -> list[tuple[int, int]]:
    """Each token's start and end. None is an unknown token, which covers the unmatched text."""
    parts = list(map(_folded, text))
    folded = "".join(parts)
    sources = [offset for offset, part in enumerate(parts) for _ in part]
    offsets: list[tuple[int, int]] = []
    position = end = waiting = 0

    def share_gap(limit: int) -> None:
        """Unknown tokens take a character each, and the last one the rest."""
        gap = [offset for offset in range(end, limit) if not text[offset].isspace()]
        for number in range(waiting):
            own = gap[number:] if number == waiting - 1 else gap[number : number + 1]
            own = own or gap[-1:]
            offsets.append((own[0], own[-1] + 1) if own else (end, end))

    for token in tokens:
        wanted = None if token is None else _folded(token)
        if wanted == "" and not waiting:
            # The token is only a space or a word marker.
            width = int(end < len(text) and not parts[end])
            offsets.append((end, end + width))
            end += width
            continue
        first = position + bool(waiting)
        found = (
            folded.find(wanted, first, first + waiting + len(wanted) + _MAX_GAP) if wanted else -1
        )
        if not wanted or found < 0:
            waiting += 1
            continue
        start = sources[found]
        share_gap(start)
        if token and token[0] == " " and start > end and text[start - 1] == " ":
            start -= 1
        position = found + len(wanted)
        end, waiting = sources[position - 1] + 1, 0
        offsets.append((start, end))
    share_gap(len(text))
    return offsets
