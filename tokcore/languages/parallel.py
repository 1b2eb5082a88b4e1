"""The same sentences in several languages."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Self

from tokcore.errors import TokcoreError
from tokcore.languages.names import ENGLISH, find_language, language_name
from tokcore.languages.passage import passage, passage_languages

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
        english = (label for label in self.sentences if find_language(label) == ENGLISH)
        return next(english, next(iter(self.sentences)))

    def find(self, language: str) -> str:
        """The key in `sentences` for a language's code or name."""
        for key in language, find_language(language):
            if key and key in self.sentences:
                return key
        for key in self.sentences:
            if language.casefold() in (key.casefold(), self.name_of(key).casefold()):
                return key
        raise TokcoreError(
            f"There is no {language_name(language)} in {self.name}, "
            f"which has {listed(self.sentences)}."
        )

    def name_of(self, language: str) -> str:
        code = find_language(language)
        if code in (None, language):
            return language_name(language)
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
    blanks = {
        language: {row for row, line in enumerate(lines) if not line or line.isspace()}
        for language, lines in sentences.items()
    }
    anywhere, everywhere = set.union(*blanks.values()), set.intersection(*blanks.values())
    total = len(next(iter(sentences.values())))
    lacking = listed(language_name(key) for key, rows in blanks.items() if rows - everywhere)
    if len(anywhere) == total:
        cause = f": there are gaps in {lacking}" if lacking else ""
        raise TokcoreError(f"No line of {name} has text in every language{cause}.")
    if gaps := sorted(anywhere - everywhere):
        numbers = line_numbers or range(1, total + 1)
        places = listed(str(numbers[row]) for row in gaps)
        notes = [*notes, f"Left out of every language, for gaps in {lacking}: line {places}."]
    if anywhere:
        sentences = {
            language: [line for row, line in enumerate(lines) if row not in anywhere]
            for language, lines in sentences.items()
        }
    return ParallelText(name, sentences, tuple(notes))


def check_language_count(name: str, count: int) -> None:
    if count < 2:
        raise TokcoreError(
            f"Fewer than two languages were found in {name}. Give one file a language, named like "
            "eng_Latn.txt or de.txt, or a table with a column for each, headed by its code or name."
        )
    if count > MAX_LANGUAGES:
        raise TokcoreError(f"{name} has {count:,} languages; the limit is {MAX_LANGUAGES:,}.")


def listed(names: Iterable[str]) -> str:
    """`a, b and c`, cut short where there are many."""
    items = [name[:120] for name in names]
    if len(items) > _LISTED + 1:
        items[_LISTED:] = [f"{len(items) - _LISTED:,} more"]
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))
