"""Parallel text, and what each language pays for it."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tokcore.languages.measure import measure_languages
    from tokcore.languages.parallel import ParallelText
    from tokcore.languages.reading import read_parallel
    from tokcore.languages.report import LanguagesReport
    from tokcore.languages.totals import estimate_premium

__all__ = [
    "LanguagesReport",
    "ParallelText",
    "estimate_premium",
    "measure_languages",
    "read_parallel",
]

# Those who only want a language's name do not pay for importing the rest.
_HOMES = {
    "LanguagesReport": "report",
    "ParallelText": "parallel",
    "estimate_premium": "totals",
    "measure_languages": "measure",
    "read_parallel": "reading",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
