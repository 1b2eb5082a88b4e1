"""Phrases that comparisons, health checks and edits share."""

from collections.abc import Sequence

from tokcore.tokenizer.spelling import show_bytes, unspell_bytes


def quoted(text: str) -> str:
    return f'"{text}"'


def legible(spelling: str, byte_level: bool) -> str:
    """A token for a list that spaces separate. `Ġå¿ĥ` is `␣心`; other spellings are readable."""
    return show_bytes(unspell_bytes(spelling)).replace(" ", "␣") if byte_level else spelling


def bracketed(tokens: Sequence[str]) -> str:
    return "".join(f"[{token}]" for token in tokens) or "nothing"


def hex_bytes(values: Sequence[int]) -> list[str]:
    return [f"0x{value:02X}" for value in values]
