"""A text as arrays: what each character is, and where its words are."""

import numpy as np
import regex
from numpy.typing import NDArray

from tokcore.util.lazy import lazy
from tokcore.util.masks import Mask, runs
from tokcore.util.text import code_points
from tokcore.util.unicode import (
    CATEGORIES,
    SCRIPTS,
    UNSPACED_SCRIPTS,
    CharacterTable,
    categories_of,
    characters,
    scripts_of,
)

Places = NDArray[np.int64]

# A letter's group is its script; the groups of other characters come after the scripts.
EMOJI, NUMBER, SPACE, SYMBOL, _JOINER = range(len(SCRIPTS), len(SCRIPTS) + 5)
GROUP_NAMES = (
    *(name if name == "CJK" else name.title() for name in SCRIPTS),
    *("emoji", "numbers", "white space", "punctuation and symbols"),
)

_CJK = SCRIPTS.index("CJK")
_WITH_CJK = [SCRIPTS.index(name) for name in ("HIRAGANA", "KATAKANA", "BOPOMOFO")]
_SHARED = [SCRIPTS.index(name) for name in ("COMMON", "INHERITED")]
_UNSPACED = [SCRIPTS.index(name) for name in UNSPACED_SCRIPTS]
_EMOJI = regex.compile(r"(?![©®™‼⁉])[\p{Extended_Pictographic}\p{Emoji_Presentation}]")
_APOSTROPHES = (ord("'"), ord("’"))


def _classify(text: str) -> NDArray[np.uint8]:
    points = code_points(text)
    scripts, categories = scripts_of(points), categories_of(points)
    letters = categories <= CATEGORIES.index("mark")
    groups = np.where(letters, scripts, SYMBOL).astype(np.uint8)
    groups[np.isin(groups, _WITH_CJK)] = _CJK
    groups[np.isin(groups, _SHARED) | (scripts == SCRIPTS.index("INHERITED"))] = _JOINER
    groups[categories == CATEGORIES.index("number")] = NUMBER
    groups[categories == CATEGORIES.index("whitespace")] = SPACE
    groups[[match.start() for match in _EMOJI.finditer(text)]] = EMOJI
    return groups


_groups_of = CharacterTable(_classify)


class TextArrays:
    def __init__(self, text: str) -> None:
        self.text = text
        self.points = code_points(text)
        self.groups = _groups_of(self.points)
        self._attach_joiners()
        self.visible: Mask = self.groups != SPACE
        self.letters: Mask = self.groups < EMOJI
        self.group_sizes = np.bincount(self.groups, minlength=len(GROUP_NAMES))

    def _attach_joiners(self) -> None:
        """Accents, joiners and an apostrophe inside a word belong to the character before them."""
        groups = self.groups
        quotes = np.flatnonzero(among(self.points[1:-1], _APOSTROPHES)) + 1
        groups[quotes[(groups[quotes - 1] < EMOJI) & (groups[quotes + 1] < EMOJI)]] = _JOINER
        joiners = groups == _JOINER
        starts, ends = runs(joiners).T
        before = np.where(starts > 0, groups[starts - 1], SYMBOL)
        groups[joiners] = np.repeat(np.where(before <= EMOJI, before, SYMBOL), ends - starts)

    @lazy
    def spaced_letters(self) -> Mask:
        """Letters of the scripts that put spaces between words."""
        present = [group for group in _UNSPACED if self.group_sizes[group]]
        return self.letters & ~among(self.groups, present)

    @lazy
    def words(self) -> Places:
        """Rows of (start, end)."""
        return runs(self.spaced_letters)

    @lazy
    def line_breaks(self) -> Places:
        return np.flatnonzero(self.points == ord("\n"))

    @lazy
    def next_visible(self) -> NDArray[np.int32]:
        """For each place, the first from there on that is not white space, or the text's end."""
        size = len(self.text)
        places = np.where(np.append(self.visible, True), np.arange(size + 1, dtype=np.int32), size)
        return np.minimum.accumulate(places[::-1])[::-1]

    def only(self, mask: Mask) -> tuple[str, Places]:
        """The masked characters with a space after each run, and where each stands in the text."""
        kept = mask.copy()
        kept[1:] |= mask[:-1]
        places = np.flatnonzero(kept)
        return characters(np.where(mask[places], self.points[places], ord(" "))), places


def among(values: NDArray[np.integer], wanted: list[int] | tuple[int, ...]) -> Mask:
    """As `np.isin`, which is several times slower for a few values."""
    found = np.zeros(len(values), dtype=np.bool_)
    for value in wanted:
        found |= values == value
    return found
