"""Searching much text for many strings that start alike, such as special tokens."""

import re
from collections.abc import Iterable, Sequence


def longest_first(strings: Iterable[str]) -> str:
    """A pattern that matches the longest of these strings."""
    return "|".join(map(re.escape, sorted(strings, key=len, reverse=True)))


def occurring(strings: Sequence[str], texts: Sequence[str]) -> list[str]:
    """Those of the strings that are in any text."""
    found: set[str] = set()
    for first in {string[0] for string in strings}:
        # A search for one character is many times quicker than any other.
        if holders := [text for text in texts if first in text]:
            found.update(_starting_with(first, strings, holders))
    starts = {each[:end] for each in found for end in range(1, len(each) + 1)}
    return [string for string in strings if string in starts]


def _starting_with(first: str, strings: Sequence[str], texts: Sequence[str]) -> set[str]:
    """At each `first` in the texts, the longest string that starts there."""
    rests = [string[1:] for string in strings if string[0] == first]
    # Compiling thousands of alternatives is slow, and most texts rule them out by two characters.
    for width in (1, None):
        pattern = re.compile(f"{re.escape(first)}(?=({longest_first({r[:width] for r in rests})}))")
        matches = {match for text in texts for match in pattern.findall(text)}
        if not matches:
            break
    return {first + match for match in matches}
