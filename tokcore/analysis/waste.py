"""Tokens wasted on long words, split characters, white space and numbers."""

import numpy as np
from numpy.typing import NDArray

from tokcore.analysis.examples import Waste, tokens_over
from tokcore.analysis.text_arrays import NUMBER, Places, TextArrays, among
from tokcore.tokenizer import Split
from tokcore.util.lazy import lazy
from tokcore.util.masks import Mask, runs
from tokcore.util.wording import counted, rough_percent

LONG_WORD_TOKENS = 3

_RULE_MARKS = tuple(map(ord, "-=*_#~`─━═"))
_INVISIBLE = tuple(map(ord, "\u00ad\u200b\u2060\ufeff"))
_LONGEST_NUMBER = 60


class WasteFinder:
    """Holds what is the same for every tokenizer."""

    def __init__(self, anatomy: TextArrays) -> None:
        self._anatomy = anatomy

    def long_words(self, split: Split) -> Waste:
        starts, ends = self._anatomy.words.T
        tokens = tokens_over(split, starts, ends)
        long = np.flatnonzero(tokens >= LONG_WORD_TOKENS)
        words = f"{counted(len(long), 'word')} ({rough_percent(len(long) / max(len(starts), 1))})"
        verb = "takes three or more tokens" if len(long) == 1 else "take three or more tokens each"
        detail = f"{words} {verb}."
        return Waste("long words", detail, starts[long], ends[long], tokens[long] - 1)

    def split_characters(self, split: Split) -> Waste:
        """Emoji, symbols and characters of scripts without words, spelled out in bytes."""
        shared = split.starts[1:][split.starts[1:] < split.ends[:-1]]
        outside = self._anatomy.visible[shared] & ~self._anatomy.spaced_letters[shared]
        outside &= self._anatomy.points[shared] > 127
        starts, extra = np.unique(shared[outside], return_counts=True)
        verb = "has no token of its own and is" if len(starts) == 1 else "have no token and are"
        detail = f"{counted(len(starts), 'character')} {verb} split into bytes."
        return Waste("split characters", detail, starts, starts + 1, extra)

    def white_space(self, split: Split) -> Waste:
        first, last = runs(self.layout_tokens(split)).T
        starts, ends = split.starts[first], split.ends[last - 1]
        breaks = self._anatomy.line_breaks
        ends_a_line = np.searchsorted(breaks, ends) > np.searchsorted(breaks, starts)
        wasted = last - first - ends_a_line
        some = wasted > 0
        detail = "These tokens hold only spaces, indentation, extra line breaks or lines like ---."
        return Waste("white space", detail, starts[some], ends[some], wasted[some])

    def layout_tokens(self, split: Split) -> Mask:
        content = self._content_before
        return np.equal(content[split.ends], content[split.starts]) & (split.ends > split.starts)

    def numbers(self, split: Split) -> Waste:
        starts, ends = self._numbers
        lengths, cuts = ends - starts, _cuts(split, starts, ends)
        thousands = sum(1 << place for place in range(3, _LONGEST_NUMBER, 3))
        digit_by_digit = cuts == (1 << lengths) - 2
        off_place_value = ((cuts & ~thousands) != 0) & ~digit_by_digit
        # Lengths that are cut in more than one way.
        one_way = np.zeros(_LONGEST_NUMBER + 1, dtype=np.int64)
        one_way[lengths] = cuts
        varies = np.isin(lengths, lengths[cuts != one_way[lengths]])
        odd = (cuts != 0) & (off_place_value | varies)
        detail = (
            f"{counted(int(odd.sum()), 'number')} {'is' if odd.sum() == 1 else 'are'} not split at "
            "the thousands, or not split like other numbers of the same length."
        )
        wasted = np.bitwise_count(cuts[odd]).astype(np.int64)
        return Waste("numbers", detail, starts[odd], ends[odd], wasted)

    @lazy
    def _content_before(self) -> NDArray[np.int32]:
        """At each offset, how many characters so far are neither white space nor formatting."""
        points = self._anatomy.points
        layout = ~self._anatomy.visible | among(points, _INVISIBLE)
        tripled = np.flatnonzero((points[:-2] == points[1:-1]) & (points[:-2] == points[2:]))
        rules = tripled[among(points[tripled], _RULE_MARKS)]
        layout[rules] = layout[rules + 1] = layout[rules + 2] = True
        return np.cumsum(np.append(False, ~layout), dtype=np.int32)

    @lazy
    def _numbers(self) -> tuple[Places, Places]:
        starts, ends = runs(self._anatomy.groups == NUMBER).T
        usual = (ends - starts > 1) & (ends - starts <= _LONGEST_NUMBER)
        return starts[usual], ends[usual]


def _cuts(split: Split, starts: Places, ends: Places) -> Places:
    """For each number, a bit for each cut in it: bit n is set if n digits follow a cut."""
    cuts = np.zeros(len(starts), dtype=np.int64)
    first = np.searchsorted(split.starts, starts, "right")
    inside = np.searchsorted(split.starts, ends) - first
    owners = np.repeat(np.arange(len(starts)), inside)
    tokens = first[owners] + np.arange(len(owners)) - (np.cumsum(inside) - inside)[owners]
    np.bitwise_or.at(cuts, owners, 1 << (ends[owners] - split.starts[tokens]))
    return cuts
