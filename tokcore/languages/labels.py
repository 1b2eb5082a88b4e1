"""Which language a file's name or a column's header stands for.

Labels are read together, because most short codes are also words: the `id` of `text_id` is
Indonesian beside `text_en`, and that of `String ID` is not.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum

from tokcore.languages.names import find_language, words_in

_LONGEST_LABEL = 200
_MOST_WORDS_IN_A_NAME = 4
_FLORES_CODE = re.compile(r"[a-z]{3}_[A-Z][a-z]{3}(_[a-z]{4}\d{4})?")
_LOCALE = re.compile(r"[a-z]{2,3}[-_]r?[A-Z]{2}|[a-z]{2}[-_][A-Z][a-z]{3}.*|b\+.*")
_QUALIFIER = re.compile(r"(\s*\([^()]*\)( in [^()]*\([^()]*\))?|, [^._]+)?")
_TRADITIONAL = re.compile(r"traditional|taiwan|hong.?kong|maca[ou]|繁|\b(tw|hk|mo|hant)\b")
_SIMPLIFIED = re.compile(r"simplified|hans|简")

# Two-letter codes that are as often an English word, an abbreviation or a country.
_ALSO_WORDS = "am an as be ca cs ha he hi hr id is it kg km ml mr ms my no or ps se so st to ts uk"
_TEXT_WORDS = "text source src target tgt translation translated sentence value values lproj"


class LabelKind(IntEnum):
    WORD = 0
    """A code that may be an ordinary word."""
    CODE = 1
    LOCALE = 2
    NAME = 3


@dataclass(frozen=True)
class LanguageMention:
    code: str
    """The FLORES code."""
    part: str
    """The substring that names the language, with its region."""
    evidence: LabelKind
    before: tuple[str, ...]
    after: tuple[str, ...]
    """The label's other words, in lower case."""


def languages_in(labels: Sequence[str]) -> list[LanguageMention | None]:
    """For each label, its likeliest mention of a language."""
    mentions = [list(_mentions(label)) for label in labels]
    by_frame: defaultdict[object, list[LanguageMention]] = defaultdict(list)
    for each in (mention for own in mentions for mention in own):
        by_frame[each.before, each.after].append(each)
    # A frame such as `faq_*` is confirmed when it holds several languages, one of them clearly.
    confirmed = {
        frame
        for frame, found in by_frame.items()
        if len({each.code for each in found}) > 1 and any(map(_is_no_word, found))
    }

    def rank(each: LanguageMention) -> tuple[object, ...]:
        is_name = each.evidence == LabelKind.NAME
        # Latin is more often a script or a region, as in `Latin American Spanish`.
        named = is_name and each.code != "lat_Latn"
        place = -len(each.before) if is_name else -len(each.after)
        alone = not (each.before or each.after)
        in_series = (each.before, each.after) in confirmed
        others = len(each.before) + len(each.after)
        return alone, named, in_series and not is_name, -others, each.evidence, place

    def is_credible(each: LanguageMention) -> bool:
        others = {*each.before, *each.after}
        about_text = others <= set(_TEXT_WORDS.split()) and each.part.lower() not in (
            "id",
            "no",
            "to",
        )
        return bool(
            each.evidence or not others or about_text or (each.before, each.after) in confirmed
        )

    return [max(filter(is_credible, own), key=rank, default=None) for own in mentions]


def language_in(label: str) -> str | None:
    """The FLORES code for one label, such as `de`, `English (UK)` or `translation.de`."""
    (mention,) = languages_in([label])
    return mention.code if mention else None


def distinct_codes(labels: Sequence[str], codes: Sequence[str | None]) -> list[str]:
    """A FLORES code for each label; variants of one language, as pt-BR and pt-PT, keep theirs."""
    uses = Counter(codes)
    return [
        code if code and uses[code] == 1 else label
        for label, code in zip(labels, codes, strict=True)
    ]


def _is_no_word(mention: LanguageMention) -> bool:
    part = mention.part.lower()
    return (
        bool(mention.evidence)
        or part == "eng"
        or (len(part) == 2 and part not in _ALSO_WORDS.split())
    )


def _mentions(label: str) -> Iterator[LanguageMention]:
    """Every run of words that is a language's name or code."""
    found = words_in(label) if len(label) <= _LONGEST_LABEL else []
    words = tuple(word[0].casefold() for word in found)
    for first in range(len(found)):
        for last in range(first, min(first + _MOST_WORDS_IN_A_NAME, len(found))):
            start, end = found[first].start(), found[last].end()
            part = label[start:end]
            code = find_language(part) or (part if _FLORES_CODE.fullmatch(part) else None)
            # `run_id` and `cat-no` have the shape of a locale.
            if not code or (
                words[last] in ("id", "no")
                and words[last] != words[first]
                and not _LOCALE.fullmatch(part)
            ):
                continue
            evidence = _evidence(part, words[first], in_brackets=label[start - 1 : start] == "(")
            if evidence == LabelKind.NAME and (qualifier := _QUALIFIER.match(label, end)):
                part = label[start : qualifier.end()]
                code = _with_script(code, label.casefold())
            yield LanguageMention(code, part, evidence, words[:first], words[last + 1 :])


def _evidence(part: str, first_word: str, *, in_brackets: bool) -> LabelKind:
    if _FLORES_CODE.fullmatch(part) or _LOCALE.fullmatch(part):
        return LabelKind.LOCALE
    if len(first_word) > 3 or not part.isascii() or " " in part:
        return LabelKind.NAME
    # Capitals in brackets are usually a country.
    doubtful = len(first_word) == 3 or (in_brackets and part.isupper())
    return LabelKind.WORD if doubtful or first_word in _ALSO_WORDS.split() else LabelKind.CODE


def _with_script(code: str, label: str) -> str:
    traditional = _TRADITIONAL.search(label) and not _SIMPLIFIED.search(label)
    return "zho_Hant" if code == "zho_Hans" and traditional else code
