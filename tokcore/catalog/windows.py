"""A context window's size, as people type it."""

from __future__ import annotations

import re

from tokcore.errors import TokcoreError

_WINDOW = re.compile(r"(\d{1,3}(?:[,_ ]\d{3}){1,3}|\d{1,10})\s*([km]?)", re.IGNORECASE)


def parse_window(window: int | str | None, name: str = "window") -> int | None:
    """A number of tokens, perhaps typed as `8K`, which is 8,192."""
    if window is None:
        return None
    typed = _WINDOW.fullmatch(str(window).strip())
    if not typed or not (number := int(re.sub(r"\D", "", typed[1]))):
        raise TokcoreError(
            f"The {name} must be a number of tokens, such as 8192 or 8K, not {window!r}."
        )
    return number * {"": 1, "k": 2**10, "m": 2**20}[typed[2].lower()]
