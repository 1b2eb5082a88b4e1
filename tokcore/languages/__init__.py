"""Parallel text, and what each language pays for it."""

from typing import TYPE_CHECKING

from tokcore.lazy import lazy_exports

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

__getattr__ = lazy_exports(__name__, _HOMES)
