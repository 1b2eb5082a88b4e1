"""Unicode properties of many characters at once."""

import unicodedata
from collections.abc import Callable, Sequence
from functools import cache

import numpy as np
import regex
from numpy.typing import NDArray

from tokcore.util.script_names import SCRIPT_VALUES

CODE_POINTS = 0x110000
_BLOCK = 2**17

CATEGORIES = ("letter", "mark", "number", "punctuation", "symbol", "whitespace", "other")
_CATEGORY = regex.compile(r"(\p{L}+)|(\p{M}+)|(\p{N}+)|(\p{P}+)|(\p{S}+)|(\p{White_Space}+)")


SCRIPTS = tuple("CJK" if name == "HAN" else name for name in SCRIPT_VALUES)
"""Values of Unicode's Script property, with COMMON, INHERITED and UNKNOWN among them."""

UNSPACED_SCRIPTS = (
    *("CJK", "HIRAGANA", "KATAKANA", "BOPOMOFO", "YI", "TIBETAN", "JAVANESE", "BALINESE"),
    *("THAI", "LAO", "KHMER", "MYANMAR", "TAILE", "NEWTAILUE", "TAITHAM", "TAIVIET", "AHOM"),
)
"""The scripts that leave no space between words."""
_UNSPACED = np.isin(SCRIPTS, UNSPACED_SCRIPTS)


def script_named(name: str) -> str | None:
    """The entry of SCRIPTS for any of a script's names, such as Han, CJK, Latn or old_italic."""
    squeezed = regex.sub(r"[\s_-]", "", name).upper()
    value = "HAN" if squeezed == "CJK" else squeezed
    if value in SCRIPT_VALUES:
        return SCRIPTS[SCRIPT_VALUES.index(value)]
    if not (value.isascii() and value.isalpha()):
        return None
    # A short code: `regex` knows those, so find one character that has it.
    try:
        found = regex.search(rf"\p{{Script={value}}}", characters(np.arange(CODE_POINTS)))
    except regex.error:
        return None
    return SCRIPTS[scripts_of(np.array([ord(found[0])]))[0]] if found else None


def characters(code_points: NDArray[np.integer]) -> str:
    return code_points.astype("<u4").tobytes().decode("utf-32-le", "surrogatepass")


class CharacterTable:
    """Maps each character to a small number, computed when the character is first seen."""

    def __init__(self, classify: Callable[[str], Sequence[int] | NDArray[np.uint8]]) -> None:
        self._classify = classify
        # Stores value + 1, so that zero means unseen and untouched memory pages cost nothing.
        self._table = np.zeros(CODE_POINTS, dtype=np.uint8)

    def __call__(self, code_points: NDArray[np.integer]) -> NDArray[np.uint8]:
        if len(code_points) <= _BLOCK or code_points.ndim > 1:
            return self._look_up(code_points)
        # `take` first copies its indices to 64 bits, which in blocks stays in the cache.
        starts = range(0, len(code_points), _BLOCK)
        return np.concatenate([self._look_up(code_points[at : at + _BLOCK]) for at in starts])

    def _look_up(self, code_points: NDArray[np.integer]) -> NDArray[np.uint8]:
        values = self._table.take(code_points)
        if not values.all():
            wanted = np.zeros(int(code_points.max()) + 1, dtype=np.bool_)
            wanted[code_points[values == 0]] = True
            unseen = np.flatnonzero(wanted)
            self._table[unseen] = np.add(self._classify(characters(unseen)), 1)
            values = self._table.take(code_points)
        values -= 1
        return values


def _matching_group(pattern: "regex.Pattern[str]", text: str, otherwise: int) -> NDArray[np.uint8]:
    groups = np.full(len(text), otherwise, dtype=np.uint8)
    for run in pattern.finditer(text):
        groups[run.start() : run.end()] = (run.lastindex or 0) - 1
    return groups


@cache
def _script_pattern() -> "regex.Pattern[str]":
    return regex.compile("|".join(rf"(\p{{Script={name}}}+)" for name in SCRIPT_VALUES))


scripts_of = CharacterTable(lambda text: _matching_group(_script_pattern(), text, 0))
"""Each code point's index in SCRIPTS."""

categories_of = CharacterTable(
    lambda text: _matching_group(_CATEGORY, text, CATEGORIES.index("other"))
)
"""Each code point's index in CATEGORIES."""


def spaces_of(code_points: NDArray[np.integer]) -> NDArray[np.bool_]:
    """Which code points have Unicode's White_Space property."""
    return np.equal(categories_of(code_points), CATEGORIES.index("whitespace"))


def unspaced_of(code_points: NDArray[np.integer]) -> NDArray[np.bool_]:
    """Which code points belong to one of UNSPACED_SCRIPTS."""
    return _UNSPACED[scripts_of(code_points)]


def without_accents(text: str) -> str:
    return str(regex.sub(r"(?=\p{M})\p{Script=Inherited}", "", unicodedata.normalize("NFD", text)))
