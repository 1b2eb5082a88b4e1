"""Rules that a vocabulary was trained with, read from its tokens.

SentencePiece's trainer keeps digits, scripts and punctuation apart and limits a token's length,
but a tokenizer.json records none of that.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, Self

import numpy as np
from numpy.typing import NDArray

from tokcore.util.masks import Mask
from tokcore.util.text import code_points
from tokcore.util.unicode import CATEGORIES, SCRIPTS, categories_of, scripts_of

Rule = Literal["single_digits", "numbers_apart", "punctuation_apart", "one_script", "space_first"]

RULE_DESCRIPTIONS: dict[Rule, str] = {
    "single_digits": "one digit per token",
    "numbers_apart": "no letters with numbers",
    "punctuation_apart": "no letters with punctuation",
    "one_script": "one script per token",
    "space_first": "white space only at the start",
}

_EXCEPTIONS = 0.001
"""A rule holds if at most this share of the tokens break it."""
_AT_THE_LENGTH_LIMIT = 10
"""If at least this many tokens have the greatest length, that length is taken as a limit."""
_LETTER, _MARK, _NUMBER, _PUNCTUATION, _SYMBOL, _SPACE = map(
    CATEGORIES.index, ("letter", "mark", "number", "punctuation", "symbol", "whitespace")
)
_SHARED = [SCRIPTS.index("COMMON"), SCRIPTS.index("INHERITED")]
_KANA, _HAN = [SCRIPTS.index("HIRAGANA"), SCRIPTS.index("KATAKANA")], SCRIPTS.index("CJK")

Points = NDArray[np.uint32]


@dataclass(frozen=True)
class TokenRules:
    rules: tuple[Rule, ...] = ()
    longest: int | None = None
    """The limit on a token's characters, if there is one."""

    @classmethod
    def of(cls, texts: Sequence[str]) -> Self:
        """From the text of a vocabulary's ordinary tokens."""
        lengths = np.fromiter(map(len, texts), np.int64, len(texts))
        points, owners = code_points("".join(texts)), np.repeat(np.arange(len(texts)), lengths)
        inner = np.flatnonzero(owners[:-1] == owners[1:])
        if not inner.size:
            return cls()
        broken = _broken_by(points[inner], points[inner + 1])
        allowed = {rule: _EXCEPTIONS * len(texts) * (rule != "single_digits") for rule in broken}
        rules = (r for r in broken if len(np.unique(owners[inner[broken[r]]])) <= allowed[r])
        is_limit = np.count_nonzero(lengths == lengths.max()) >= _AT_THE_LENGTH_LIMIT
        return cls(tuple(rules), int(lengths.max()) if is_limit else None)

    def forbidden(self, pairs: Sequence[str]) -> Mask:
        """For each string of two characters, whether the rules forbid it inside a token."""
        points = code_points("".join(pairs))
        broken = _broken_by(points[::2], points[1::2])
        forbidden = np.zeros(len(pairs), np.bool_)
        for rule in self.rules:
            forbidden |= broken[rule]
        return forbidden


def _broken_by(left: Points, right: Points) -> dict[Rule, Mask]:
    """For each rule, which of these adjacent characters break it."""
    points = np.stack([left, right])
    categories, scripts = categories_of(points), scripts_of(points)
    has_script = ~np.isin(scripts, _SHARED)
    letter = (categories == _LETTER) | ((categories == _MARK) & has_script)
    scripts[np.isin(scripts, _KANA)] = _HAN
    space = categories == _SPACE

    def beside_letter(kinds: list[int]) -> Mask:
        beside: Mask = np.any(letter & np.isin(categories, kinds)[::-1], axis=0)
        return beside

    return {
        "single_digits": np.any((points >= ord("0")) & (points <= ord("9")), axis=0),
        "numbers_apart": beside_letter([_NUMBER]),
        "punctuation_apart": beside_letter([_PUNCTUATION, _SYMBOL]),
        "one_script": np.all(letter & has_script, axis=0) & (scripts[0] != scripts[1]),
        "space_first": (space[0] != space[1]) & (left != ord(" ")),
    }
