"""Phrases that verdicts and health checks share."""

from collections.abc import Sequence


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def some(items: Sequence[str], shown: int = 5, total: int | None = None) -> str:
    """`a, b and 3 more`."""
    listed = items[:shown]
    left = (len(items) if total is None else total) - len(listed)
    return ", ".join(listed) + (f" and {left:,} more" if left > 0 and listed else "")


def percent(share: float) -> str:
    """Never rounded to none or to all."""
    if 0 < share < 0.0005:
        return "<0.1%"
    return ">99.9%" if 0.9995 <= share < 1 else f"{share:.1%}"


def quoted(text: str) -> str:
    return f'"{text}"'


def bracketed(tokens: Sequence[str]) -> str:
    return "".join(f"[{token}]" for token in tokens) or "nothing"


def hex_bytes(values: Sequence[int]) -> list[str]:
    return [f"0x{value:02X}" for value in values]
