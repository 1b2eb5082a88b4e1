"""The same sentences in several languages."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from functools import cache
from itertools import compress, count
from typing import Self

import numpy as np

from tokcore.errors import TokcoreError
from tokcore.languages.labels import language_in
from tokcore.languages.names import ENGLISH, find_language, language_name
from tokcore.languages.passage import passage, passage_languages
from tokcore.util.text import check_text
from tokcore.util.wording import listed

MAX_LANGUAGES = 1000
_LISTED = 6


@dataclass(frozen=True, eq=False)
class ParallelText:
    name: str
    sentences: Mapping[str, Sequence[str]] = field(repr=False)
    """By language: its FLORES code where we know it, else the label it came with."""
    notes: tuple[str, ...] = ()
    model_translated: bool = False
    credit: str | None = None

    def __len__(self) -> int:
        return len(next(iter(self.sentences.values())))

    @property
    def default_reference(self) -> str:
        english = (label for label in self.sentences if language_in(label) == ENGLISH)
        return next(english, next(iter(self.sentences)))

    def find(self, language: str) -> str:
        """The key in `sentences` for a language's code or name."""
        for key in language, find_language(language):
            if key and key in self.sentences:
                return key
        for key in self.sentences:
            if language.casefold() in (key.casefold(), self.name_of(key).casefold()):
                return key
        # The first of a language's variants, as `English (UK)` for `en`.
        for key in self.sentences:
            if (code := language_in(key)) and code == find_language(language):
                return key
        names = sorted(map(self.name_of, self.sentences))
        missing = f"There is no {language_name(language)} in {self.name}"
        if not find_language(language) and (close := get_close_matches(language.title(), names, 1)):
            raise TokcoreError(f"{missing}; did you mean {close[0]}?")
        more = " For 204 languages, use the parallel text `flores`." * self.model_translated
        raise TokcoreError(f"{missing}, which has {a_few(names)}.{more}")

    def name_of(self, language: str) -> str:
        code = find_language(language)
        if code in (None, language):
            return language_name(language)
        if language.casefold().startswith(language_name(language).casefold()):
            return language
        return f"{language_name(language)} ({language})"

    def only(self, languages: Iterable[str]) -> Self:
        keys = map(self.find, languages)
        return replace(self, sentences={key: self.sentences[key] for key in keys})


@cache
def built_in_text() -> ParallelText:
    sentences = {code: passage(code) for code in passage_languages()}
    return ParallelText("the built-in passage", sentences, model_translated=True)


def aligned(
    name: str,
    sentences: Mapping[str, Sequence[str]],
    notes: Sequence[str] = (),
    line_numbers: Sequence[int] | None = None,
) -> ParallelText:
    """From lists of one length. A line that some language lacks is left out of all of them."""
    check_language_count(name, len(sentences))
    for lines in sentences.values():
        check_text(max(lines, key=len, default=""), f"A line of {name}")
    filled = np.array(
        [np.fromiter(map(bool, map(str.strip, lines)), np.bool_) for lines in sentences.values()]
    )
    complete, gaps = filled.min(axis=0), ~filled & filled.any(axis=0)
    lacking = a_few(map(language_name, compress(sentences, gaps.any(axis=1))))
    if not complete.any():
        cause = f": text is missing in {lacking}" if lacking else ""
        raise TokcoreError(f"No line of {name} has text in every language{cause}.")
    if gaps.any():
        numbers = compress(line_numbers or count(1), gaps.any(axis=0))
        places = a_few(map(str, numbers))
        notes = [*notes, f"Skipped in all languages, because {lacking} had no text: line {places}."]
    if not complete.all():
        sentences = {key: list(compress(lines, complete)) for key, lines in sentences.items()}
    return ParallelText(name, sentences, tuple(notes))


def check_language_count(name: str, found: int) -> None:
    if found < 2:
        raise TokcoreError(
            f"Fewer than two languages were found in {name}. Give one file per language, named "
            "like de.txt or eng_Latn.txt, or a table with language codes or names as headers."
        )
    if found > MAX_LANGUAGES:
        raise TokcoreError(f"{name} has {found:,} languages; the limit is {MAX_LANGUAGES:,}.")


def a_few(names: Iterable[str]) -> str:
    return listed((name[:120] for name in names), _LISTED)
