"""Offsets that do not split a character from its marks, an emoji sequence or a flag."""

import regex

_GRAPHEME = regex.compile(r"\X")
_FLAG_LETTERS_BEFORE = regex.compile(r"(?r)\p{Regional_Indicator}*")
_CONTEXT = 32
"""Characters to look back. The longest standard sequences have about ten."""


def grapheme_start(text: str, offset: int) -> int:
    """The last boundary at or before `offset`."""
    return _around(text, offset)[0]


def grapheme_end(text: str, offset: int) -> int:
    """The first boundary at or after `offset`."""
    return _around(text, offset)[1]


def _around(text: str, offset: int) -> tuple[int, int]:
    pair = text[offset - 1 : offset + 1]
    if not 0 < offset < len(text) or (pair.isascii() and pair != "\r\n"):
        return offset, offset
    # Flags pair up from the start of their run, however long it is.
    start = _FLAG_LETTERS_BEFORE.match(text, 0, max(offset - _CONTEXT, 0)).start()
    for found in _GRAPHEME.finditer(text, start, offset + _CONTEXT):
        if found.end() >= offset:
            break
    return (offset, offset) if found.end() == offset else found.span()
