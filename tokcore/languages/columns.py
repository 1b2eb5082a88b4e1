"""Which columns of a table are translations, and which are keys, notes or other data."""

import re
from collections.abc import Mapping, Sequence

from tokcore.languages.labels import LabelKind, LanguageMention, languages_in
from tokcore.languages.names import ENGLISH, find_language, words_in

Cells = Sequence[str]

_ABOUT_THE_TEXT = re.compile(
    r"(id|identifier|key|no|number|comment|note|context|status|label|tag|screenshot|url|file"
    r"|filename|folder|length|limit|count|chars|date|author|translator|reviewer|proofreader|owner"
    r"|assigned|assignee|approved|reviewed|verified|updated|created|by|platform)s?|state"
)
_REGION = re.compile(r"\(([A-Z]{2})\)")
_SOURCE_OR_TARGET = re.compile(
    r"(source|original|default|target|translation|translated)([ _]?(text|string|phrase|content))?",
    re.IGNORECASE,
)
_COUNTRIES = ("br", "kr", "se")
"""Breton, Kanuri and Northern Sami, but in a header nearly always Brazil, Korea and Sweden."""
_ALSO_HEADERS = ("id", "no", "to")
"""Indonesian, Norwegian and Tongan, but more often a key, a row's number or a recipient."""
_SAMPLE_ROWS = 200
_SHORTEST_TRANSLATION = 0.6
"""Of the other language's length. These three are about as long as English."""


def language_columns(columns: Mapping[str, Cells]) -> dict[str, str | None]:
    """Each translation's header, with its FLORES code if it names one.

    Columns that name no language are left out, except for a source or target text, and where only
    one column names a language.
    """
    found = dict(zip(columns, languages_in(list(columns)), strict=True))
    named = {
        header: mention
        for header, mention in found.items()
        if mention and not header.endswith("?") and _may_hold(mention, columns[header])
    }
    # `Comment (German)` is about a translation, unless comments are what was translated.
    plain = {h: m for h, m in named.items() if not _is_about_text(h, m)}
    named = plain or named
    sure = [
        header for header, mention in named.items() if mention.part.lower() not in _ALSO_HEADERS
    ]
    codes: dict[str, str | None] = {
        header: mention.code
        for header, mention in named.items()
        if header in sure or not sure or _translates(header, sure, named, columns)
    }

    def is_unnamed_text(header: str) -> bool:
        if found[header] or not _holds_text(columns[header]) or _is_about_text(header):
            return False
        if len(codes) == 1:
            return True
        if ENGLISH in codes.values() or not _SOURCE_OR_TARGET.fullmatch(header):
            return False
        # `source` can also say where a sentence is from.
        return not codes or any(_follows(columns[header], columns[each]) for each in codes)

    return {h: codes.get(h) for h in columns if h in codes or is_unnamed_text(h)}


def _is_about_text(header: str, mention: LanguageMention | None = None) -> bool:
    words = [word[0].casefold() for word in words_in(header)]
    if mention:
        # The last word of `Russian (BY)` or `Indonesian [id]` belongs to the language's name.
        regions = [region.lower() for region in _REGION.findall(header)]
        others = (word for word in (*mention.before, *mention.after) if word not in regions)
        words = [word for word in others if find_language(word) != mention.code]
    return any(map(_ABOUT_THE_TEXT.fullmatch, words))


def _may_hold(mention: LanguageMention, cells: Cells) -> bool:
    alone = not (mention.before or mention.after)
    if mention.part.lower() in _COUNTRIES:
        return False
    if mention.evidence == LabelKind.WORD:
        # `UK` over English text is a country.
        if not mention.code.endswith("_Latn") and all(map(str.isascii, cells)):
            return False
        alone &= mention.part.lower() not in _ALSO_HEADERS and "_" not in mention.part
    elif mention.evidence == LabelKind.NAME and not mention.before:
        # `English (UK)` is no more than a name.
        alone |= len(words_in(mention.part)) > len(mention.after)
    return alone or _holds_text(cells)


def _holds_text(cells: Cells) -> bool:
    # Keys, numbers and addresses are ASCII without a space.
    return any(
        (" " in cell.strip() or not cell.isascii()) and any(map(str.isalpha, cell))
        for cell in cells
    )


def _translates(
    header: str,
    sure: Sequence[str],
    named: Mapping[str, LanguageMention],
    columns: Mapping[str, Cells],
) -> bool:
    """Whether a column such as `id` is headed like the languages, and its cells follow theirs."""
    styles = {named[h].part[:2].islower() for h in sure if named[h].evidence != LabelKind.NAME}
    if named[header].part.islower() not in styles:
        return False
    other = next((each for each in sure if named[each].code.endswith("_Latn")), sure[0])
    if not _follows(columns[header], columns[other]):
        return False
    # Keys come first, so beside two other languages only sentences will do there.
    is_first = header == next(iter(columns)) and len(sure) > 1
    return not is_first or any(cell.rstrip().endswith((".", "?", "!")) for cell in columns[header])


def _follows(cells: Cells, others: Cells) -> bool:
    """Whether `cells` look like translations of `others`, in length and shape."""
    pairs = zip(cells[:_SAMPLE_ROWS], others, strict=False)
    rows = [(own.strip(), theirs.strip()) for own, theirs in pairs if own and theirs]
    if sum(len(own) - _SHORTEST_TRANSLATION * len(theirs) for own, theirs in rows) < 0:
        return False
    return 2 * sum(_shape(own) == _shape(theirs) for own, theirs in rows) > len(rows)


def _shape(cell: str) -> tuple[bool, bool]:
    """What a translation keeps: whether there are digits, and whether a sentence ends."""
    return any(map(str.isdigit, cell)), cell.endswith((".", "?", "!", "。", "？", "！", "।", "؟"))
