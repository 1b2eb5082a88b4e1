"""The glossary behind the Learn page and every page's help texts."""

import re
import tomllib
import unicodedata
from dataclasses import dataclass
from functools import cache

from tokcore.render.media.markdown import escape
from tokcore.ui.shell.folders import read_asset


@dataclass(frozen=True)
class Entry:
    term: str
    short: str
    more: str
    also: tuple[str, ...]

    @property
    def text(self) -> str:
        return f"{self.short} {self.more}".strip()


def help_for(term: str) -> str:
    """A widget's help text, which Streamlit reads as Markdown."""
    return escape(entry_for(term).short)


def entry_for(term: str) -> Entry:
    return _by_name()[term.casefold()]


def search(query: str) -> list[Entry]:
    """The entries that have every word of `query`; those that have it in a name come first."""
    wanted = _folded(query)

    def rank(entry: Entry) -> tuple[bool, bool, str]:
        names = [_folded(name) for name in (entry.term, *entry.also)]
        return wanted not in names, not any(wanted in name for name in names), names[0]

    def matches(entry: Entry) -> bool:
        text = _folded(" ".join([entry.term, *entry.also, entry.text]))
        return all(word.removesuffix("s") in text for word in wanted.split())

    return sorted(filter(matches, entries()), key=rank)


def _folded(text: str) -> str:
    """Without case, accents, hyphens, or the difference between -isation and -ization."""
    letters = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text.casefold()))
    return " ".join(re.sub("is(?=[ae])", "iz", letters).replace("-", " ").split())


@cache
def entries() -> tuple[Entry, ...]:
    content = tomllib.loads(read_asset("glossary.toml"))
    return tuple(
        Entry(term, entry["short"], entry.get("more", ""), tuple(entry.get("also", ())))
        for term, entry in content.items()
    )


@cache
def _by_name() -> dict[str, Entry]:
    return {name.casefold(): entry for entry in entries() for name in (entry.term, *entry.also)}
