"""Where a text is best cut: at a heading, paragraph, line, sentence or word, in that order.

A boundary is the offset at which the next piece starts, after any white space.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate

import regex

from tokcore.chunking.graphemes import grapheme_end, grapheme_start
from tokcore.tokenizer.segmenters import open_segmenter
from tokcore.util.text import well_formed

# One "#" also starts a comment in code, so it needs a blank line or prose under it.
_MARKDOWN_HEADING = re.compile(r"\n(#{1,6}) +\S.*\n(?=(.*))")
_CODE_LINE = re.compile(r"^[#@\s]|^[a-z_]|[=({]")
_UNDERLINE = re.compile(r"\n(?:===+|---+)[ \t\r]*(?=\n)")
_VISIBLE = regex.compile(r"\S")

_CLOSERS = r"[\p{Pe}\p{Pf}\p{Pi}\"']*"
_ABBREVIATION = r"(?<!\b(?:\p{Lu}|Mr|Mrs|Ms|Dr|Prof|St|Nr|No|vs|e\.g|i\.e))"
_SENTENCE_END = (
    rf"(?:{_ABBREVIATION}\.{_CLOSERS}\s+(?!\p{{Ll}})"
    rf"|(?!\.)[\p{{Sentence_Terminal}}…།]{_CLOSERS}\s+"
    r"|[。！？｡។။።][\p{Pe}\p{Pf}]*(?![\p{Pe}\p{Pf}\p{Sentence_Terminal}]))"
)
_WORD_END = r"(?:[^\S\u00a0\u2007\u202f]|[，、；：\u200b་](?![\p{Pe}\p{Pf}]))"


def _pattern(before: str, reverse: bool = True) -> "regex.Pattern[str]":
    return regex.compile(rf"{before}(?=[^\s\p{{M}}\u200d])", regex.REVERSE if reverse else 0)


_PARAGRAPH = regex.compile(r"(?r)\n[^\S\n]*\n")
# A line break inside a sentence only wraps it.
_LINE = regex.compile(r"(?r)\n(?<![\p{Ll},]\r?\n(?=[\p{L}\d]))")
_SENTENCE = _pattern(_SENTENCE_END)
_WRAPPED_LINE = regex.compile(r"(?r)\n")
_WORD = _pattern(_WORD_END)
# In Japanese a phrase ends with its particles; elsewhere punctuation is the last resort.
_UNSPACED_WORD = _pattern(r"(?:\p{Hiragana}(?=[\p{Han}\p{Katakana}])|[/,;&)\]}>_-](?!\p{Han}))")
_NEXT_SENTENCE = _pattern(rf"(?:{_SENTENCE_END}|\n\s*)", reverse=False)
_NEXT_WORD = _pattern(_WORD_END, reverse=False)
_HAN = regex.compile(r"\p{Han}{2}")
_THAI_AND_LAO_LEADING_VOWELS = "เแโใไເແໂໃໄ"
_WORD_CONTEXT = 12


class Boundaries:
    def __init__(self, text: str) -> None:
        self.text = text
        headings = sorted(_headings(text))
        self._headings = [start for start, _ in headings]
        self._after_headings = {self.skip_spaces(end) for _, end in headings}

    def skip_spaces(self, offset: int) -> int:
        found = _VISIBLE.search(self.text, offset)
        return found.start() if found else len(self.text)

    def headings_around(self, offset: int) -> tuple[int, int]:
        """The offsets of the headings around `offset`, or else of the text's ends."""
        index = bisect_right(self._headings, offset)
        before = self._headings[index - 1] if index else 0
        return before, self._headings[index] if index < len(self._headings) else len(self.text)

    def last_below_headings(self, after: int, limit: int) -> int:
        """The best boundary in (after, limit]. `limit` is not inside white space."""
        for pattern in (_PARAGRAPH, _LINE, _SENTENCE, _WRAPPED_LINE, _WORD, _UNSPACED_WORD):
            for found in pattern.finditer(self.text, after, limit + 1):
                boundary = self.skip_spaces(found.end())
                # A heading stays with the text under it.
                if after < boundary <= limit and boundary not in self._after_headings:
                    return boundary
        if limit in self._after_headings:
            return limit
        return next((each for each in self._within_a_run(limit) if each > after), limit)

    def first_from(self, start: int, end: int) -> int:
        """Where an overlap of at most text[start:end] begins. `end` means no overlap."""
        middle = (start + end + 1) // 2
        for pattern, latest in ((_NEXT_SENTENCE, middle), (_NEXT_WORD, middle)):
            found = pattern.search(self.text, max(start - 1, 0), latest + 1)
            if found and found.end() >= start:
                return int(found.end())
        found = _NEXT_WORD.search(self.text, max(start - 1, 0), end + 1)
        if found and self.text[start : found.start()].isascii():
            return int(found.end())
        return min(self.skip_spaces(grapheme_end(self.text, start)), end)

    def _within_a_run(self, limit: int) -> Iterator[int]:
        if _HAN.match(self.text, limit - 1):
            start = max(limit - _WORD_CONTEXT, 0)
            words = open_segmenter("rjieba")(well_formed(self.text[start : limit + _WORD_CONTEXT]))
            yield max(end for end in accumulate(map(len, words), initial=start) if end <= limit)
        boundary = grapheme_start(self.text, limit)
        if self.text[boundary - 1] in _THAI_AND_LAO_LEADING_VOWELS:
            yield boundary - 1
        yield boundary


def _headings(text: str) -> Iterator[tuple[int, int]]:
    """The start and end of each Markdown heading."""
    for found in _MARKDOWN_HEADING.finditer(f"\n{text}"):
        start, below = found.start(), found[2].rstrip()
        above = text[text.rfind("\n", 0, max(start - 1, 0)) + 1 : start]
        if len(found[1]) > 1 or not (_CODE_LINE.search(below) or above.startswith("#")):
            yield start, found.end() - 1
    for found in _UNDERLINE.finditer(text):
        start = text.rfind("\n", 0, found.start()) + 1
        if text[start : start + 1].isalnum() and not text[max(start - 3, 0) : start].strip()[1:]:
            yield start, found.end()
