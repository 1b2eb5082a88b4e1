"""Which parts of a text are code, structured data, URLs or scientific notation."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from tokcore.analysis.text_arrays import Places, TextArrays
from tokcore.analysis.text_blocks import matches
from tokcore.util.masks import Mask, covered, runs

_FENCED = re.compile(r"\n[ \t]*```[^\n`]*\n(?:[^\n]*\n)*?[ \t]*```")
_CODE_LINE = re.compile(
    r"""\n[ \t]*+(?:
        (?:async[ ])?(?:def|fn|func|function)[ ]?[\w$]*+[(<]
      | (?:class|struct|interface|enum|impl)[ ]\w++(?:[(:<]|[ ](?:\{|extends|implements))
      | import[ ](?:[\w.]++(?:[ ]as[ ]\w++|;)?\r?$|[{("*]) | from[ ][\w.]++[ ]import[ ]
      | (?:const|let|var)[ ](?:mut[ ])?[\w$]++[ ]?[=:;] | \#(?:include|define|!/) | // | /\*
      | (?:if|elif|for|while|with|except)[ ](?=[^\n]*:\r?\n[ \t])
        (?:[^\n]*[(\[=<>._] | (?:not[ ]|[\w, ]+[ ](?:in|is|as)[ ])?\w+:)
      | select[ ](?=[^\n]*;\r?$)[^\n]*[ ]from[ ]
      | (?:else|try|finally):\r?$ | @[\w.]++(?:\(|\r?$) | [)\]}][)\]};,:]*+\r?$
      | (?:SELECT|INSERT[ ]INTO|DELETE[ ]FROM|CREATE[ ]TABLE|FROM|WHERE|(?:GROUP|ORDER)[ ]BY)[ ]
      | (?:\$[ ]|sudo[ ]|(?:pip|npm|apt)[ ]install[ ])[a-z.-]
      | [A-Za-z_$][\w.$\[\]"']*+(?:(?::[ ][\w\[\]]++)?[ ]?[-+*/|:]?=[ ]?[^\s=](?![^\n]*\.\r?$)
                                  |\((?:[^\n]*[),;])?\r?$)
    )""",
    re.VERBOSE | re.MULTILINE | re.ASCII,
)
# In prose, a space comes before a bracket. With one class first, the search can skip ahead.
_CODE_LINE_END = re.compile(
    r"[{}(\[)](?:(?<=[{}])\r?$|(?<=[\w)\]][(\[])[^\r\n(\[]*+(?<=;)\r?$|(?<=\))\);)", re.MULTILINE
)
_DATA_LINE = re.compile(
    r"""\n[ \t]*+(?:
        [\[{ ]*+"[^"\n]*+"[ ]?: | \[[\[ ]*+(?:"|-?[\d.]++,) | (?:"[^"\n]*+"|-?[\d.]++),\r?$
      | <[/?!]?[A-Za-z][^<>\n]*+> | \|[^\n]*\|\r?$
    )""",
    re.VERBOSE | re.MULTILINE,
)
_BRACKET_LINE = re.compile(r"\n[ \t]*+[\[\]{}][\[\]{}, ]*+\r?$", re.MULTILINE)
_KEYED_LINE = re.compile(r"\n[ \t]*+(?:-[ ])?[a-z_][\w.-]*+:(?=\s)|\n[ \t]++-[ ]", re.ASCII)
_URL = re.compile(r"(?:https?://|ftp://|www\.)[^\s<>\"')\]]+")
_NOTATION = re.compile(
    r"""[\d\\^_$±×÷°µ²³¹\u0391-\u03c9⁰-₟←-⇿∀-⋿](?:
        (?<=\d)(?<![\w.]\d)[\d.]*+(?:[eE][-+−]?\d++\b|[ ]?[×x*][ ]?10(?:\^\S+|[⁰-⁻²³¹]+))
      | (?<=\\)[a-zA-Z]{2,}+(?=[{_^ (\\$]) (?:\{[^{}\n]*+\})*+
      | (?<=[\^_])\{[^{}\n]*+\} | (?<=\w\^)[-\w]++
      | (?<=\$)(?=[^$\n]{0,200}[\\^_=])[^\s\d$({][^$\n]{0,200}\$
      | (?<=[\u0391-\u03c9])(?<![\u0370-\u03ff].)(?![\u0370-\u03ff'’]|[ ][\u0370-\u03ff])
      | (?<=[±×÷°µ²³¹⁰-₟←-⇿∀-⋿])[ ]?[\w.]*+
    )""",
    re.VERBOSE,
)
_FEWEST_ROWS = 3
# Notation is dense: a paper full of it is still mostly words.
_DECIDING_SHARES = {"code": 0.3, "structured data": 0.3, "URLs": 0.3, "scientific notation": 0.06}


@dataclass(frozen=True)
class Domains:
    masks: dict[str, Mask]
    """The visible characters of each domain. None is in two."""

    @property
    def shares(self) -> dict[str, float]:
        sizes = {name: int(np.count_nonzero(mask)) for name, mask in self.masks.items()}
        return {name: size / sum(sizes.values()) for name, size in sizes.items() if size}

    @property
    def main(self) -> str:
        shares = self.shares
        weights = {name: shares.get(name, 0) / least for name, least in _DECIDING_SHARES.items()}
        heaviest = max(weights, key=weights.__getitem__)
        return heaviest if weights[heaviest] >= 1 else "general"


def find_domains(anatomy: TextArrays) -> Domains:
    text, lines = anatomy.text, _Lines(anatomy)
    data = lines.matching(_DATA_LINE) | _in_rows(lines.matching(_KEYED_LINE)) | lines.tabular()
    brackets = lines.matching(_BRACKET_LINE)
    code = (lines.matching(_CODE_LINE) | lines.matching(_CODE_LINE_END)) & ~data & ~brackets
    # An indented line or a lone bracket is whatever the line before it is.
    follows = (lines.indented | brackets) & ~code & ~data
    leader = np.maximum.accumulate(np.where(follows, 0, np.arange(len(follows))))
    code, data = code[leader], data[leader]
    fenced = _FENCED.finditer(lines.text) if "```" in text else ()
    found = {
        "URLs": _mask(matches(_URL, text) if "://" in text or "www." in text else (), len(text)),
        "structured data": lines.spread(data | (brackets & ~code)),
        "code": lines.spread(code) | _mask(fenced, len(lines.text))[1:],
        "scientific notation": _mask(matches(_NOTATION, text), len(text)),
    }
    left, masks = anatomy.visible, {}
    for name, mask in found.items():
        masks[name], left = mask & left, left & ~mask
    return Domains({"general": left, **masks})


class _Lines:
    def __init__(self, anatomy: TextArrays) -> None:
        self._anatomy = anatomy
        # A pattern that opens with a line break is found much faster than one that opens with ^.
        self.text = "\n" + anatomy.text
        self._starts = np.append(0, anatomy.line_breaks + 1)
        self.indented: Mask = ~np.append(anatomy.visible, False)[self._starts]

    def matching(self, pattern: re.Pattern[str]) -> Mask:
        places = np.fromiter((match.start() for match in matches(pattern, self.text)), np.int64)
        return self._count(places) > 0

    def tabular(self) -> Mask:
        """Rows with the same number of separators. In prose, a space follows a comma."""
        points, visible = self._anatomy.points, self._anatomy.visible
        found = np.zeros(len(self._starts), dtype=np.bool_)
        for separator in ",;\t":
            places = np.flatnonzero(points[1:-1] == ord(separator)) + 1
            counts = self._count(places[visible[places - 1] & visible[places + 1]])
            starts, ends = runs((counts[1:] == counts[:-1]) & (counts[1:] > 0)).T
            found |= _in_rows(covered(starts, ends + 1, len(counts)))
        return found

    def spread(self, lines: Mask) -> Mask:
        return np.repeat(lines, np.diff(self._starts, append=len(self._anatomy.text)))

    def _count(self, places: Places) -> Places:
        lines = np.searchsorted(self._starts, places, "right") - 1
        return np.bincount(lines, minlength=len(self._starts))


def _in_rows(lines: Mask) -> Mask:
    starts, ends = runs(lines).T
    enough = ends - starts >= _FEWEST_ROWS
    return covered(starts[enough], ends[enough], len(lines))


def _mask(found: Iterable[re.Match[str]], length: int) -> Mask:
    mask = np.zeros(length, dtype=np.bool_)
    for match in found:
        mask[match.start() : match.end()] = True
    return mask
