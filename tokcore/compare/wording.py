"""Phrases that verdicts and health checks share."""

from collections.abc import Sequence


def quoted(text: str) -> str:
    return f'"{text}"'


def bracketed(tokens: Sequence[str]) -> str:
    return "".join(f"[{token}]" for token in tokens) or "nothing"


def hex_bytes(values: Sequence[int]) -> list[str]:
    return [f"0x{value:02X}" for value in values]
