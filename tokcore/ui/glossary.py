"""The glossary behind the Learn page and every page's help texts."""

import tomllib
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
