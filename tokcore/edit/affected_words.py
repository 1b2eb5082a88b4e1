"""Common words that split differently because of an addition's intermediate pieces."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from functools import lru_cache
from itertools import chain

from tokcore.algorithms.bpe import merged
from tokcore.edit.mutable_model import MutableModel
from tokcore.edit.reports import Change, quoted
from tokcore.edit.spelling import SpellingConverter
from tokcore.edit.substring_search import SubstringIndex
from tokcore.tokenizer.spelling import read_spellings
from tokcore.util.text import code_points
from tokcore.util.unicode import SCRIPTS, UNSPACED_SCRIPTS, scripts_of

_LANGUAGES = {
    "LATIN": ("en", "de", "es", "fr"),
    "CYRILLIC": ("ru", "uk"),
    "ARABIC": ("ar", "fa"),
    "BENGALI": ("bn",),
    "CJK": ("zh",),
    "DEVANAGARI": ("hi",),
    "GREEK": ("el",),
    "HANGUL": ("ko",),
    "HEBREW": ("he",),
    "HIRAGANA": ("ja",),
    "KATAKANA": ("ja",),
    "TAMIL": ("ta",),
}
"""The `wordfreq` lists to search, by the script of what was added."""
_WORDS_A_LANGUAGE = 100_000
_MAX_PIECES = 500
_MAX_CANDIDATES = 2_000
_PART_OF_A_NUMBER = re.compile(r"\W*\d[\d\W]*")


def with_affected_words(
    change: Change, model: MutableModel, converter: SpellingConverter
) -> Change:
    words = _affected_words(change.intermediate, change.added, model, converter)
    # No word list has numbers, and a piece such as `19` changes every year of a century.
    texts = _texts(change.intermediate, model)
    numbers = [text for text in texts if _PART_OF_A_NUMBER.fullmatch(text)]
    warning = f"Other numbers are split differently too, if they contain {quoted(numbers)}."
    warnings = (*change.warnings, warning) if numbers else change.warnings
    return change.model_copy(update={"affected_words": tuple(words), "warnings": warnings})


def _affected_words(
    pieces: Sequence[str], added: Collection[str], model: MutableModel, converter: SpellingConverter
) -> list[str]:
    """The words that now use one of `pieces`, the most common of each language first."""
    if not pieces:
        return []
    draft, intermediate = model.draft, set(pieces)
    fragments = {text.strip().casefold() for text in _texts(pieces[:_MAX_PIECES], model)} - {""}
    scripts = _listed_scripts("".join(_texts(list(added), model)))

    def is_affected(text: str) -> bool:
        for word in converter.words(text):
            after = model.encode_word(word)
            if not intermediate.isdisjoint(after):
                before = merged(draft.symbols(word + draft.suffix), draft.rank_of.get, draft.prefix)
                if before != after:
                    return True
        return False

    found = []
    for script in scripts:
        words, index = _common_words(script)
        rows = index.first_containing(fragments, _MAX_CANDIDATES)
        space = "" if script in UNSPACED_SCRIPTS else " "
        for word in (words[row] for row in rows):
            forms = dict.fromkeys([word, word.capitalize()])
            found += [form for form in forms if is_affected(space + form)][:1]
    return list(dict.fromkeys(found))


def may_be_common(text: str) -> bool:
    """Whether a common word contains this text. True where no word list covers its script."""
    fragment = text.strip().casefold()
    indexes = [_common_words(script)[1] for script in _listed_scripts(fragment)]
    return not indexes or any(True for index in indexes for _ in index.containing(fragment))


def _listed_scripts(text: str) -> list[str]:
    codes = scripts_of(code_points(text))
    return sorted({SCRIPTS[code] for code in codes.tolist()} & _LANGUAGES.keys())


def _texts(spellings: Sequence[str], model: MutableModel) -> list[str]:
    """Without the parts of characters at their ends."""
    token_bytes = read_spellings(spellings, model.draft.pipeline)[0]
    return [data.decode(errors="ignore") for data in token_bytes]


@lru_cache(maxsize=2)
def _common_words(script: str) -> tuple[list[str], SubstringIndex]:
    import wordfreq

    words: list[str] = []
    for language in _LANGUAGES[script]:
        bands = wordfreq.get_frequency_list(language, "large" if language == "en" else "small")
        words += list(chain.from_iterable(bands))[:_WORDS_A_LANGUAGE]
    return words, SubstringIndex(words)
