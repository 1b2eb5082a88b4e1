"""Colours that are legible on light and dark backgrounds alike."""

from collections.abc import Iterable
from zlib import crc32

ACCENT = "#6366f1"
GOOD = "#16965a"
WARNING = "#c88000"
BAD = "#de3c46"
NEUTRAL = "#8086a0"

# The tokenizers that most charts show have a colour that no other takes.
_RESERVED = {
    "cl100k_base": "#6366f1",
    "o200k_base": "#14a99a",
    "bert": "#e8a013",
    "llama3": "#e1569b",
    "llama4": "#2d9cdb",
    "gpt2": "#9b6b43",
    "gpt-5": "#0f8a7e",
    "gemma3": "#d9822b",
    "qwen3": "#8b5cf6",
}
_OTHERS = ("#a855f7", "#7aa816", "#ee7433", "#5f7d9c", "#8a8f3c", "#2f8f5b", "#b23fae", "#1c7ea0")


def colour_of(name: str) -> str:
    """A tokenizer's colour, from its name alone."""
    return _RESERVED.get(name) or _OTHERS[crc32(name.encode(errors="replace")) % len(_OTHERS)]


def colours_for(names: Iterable[str]) -> dict[str, str]:
    """Each tokenizer's own colour, or a free one where two in one chart would clash."""
    colours = {name: colour_of(name) for name in names}
    free = [colour for colour in _OTHERS if colour not in colours.values()]
    taken = set()
    for name in sorted(colours):
        if colours[name] in taken and free:
            colours[name] = free.pop(0)
        taken.add(colours[name])
    return colours
