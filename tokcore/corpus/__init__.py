"""Reading and counting many documents."""

from importlib import import_module
from typing import TYPE_CHECKING

from tokcore.corpus.documents import BadRecord, FieldError, Format
from tokcore.corpus.files import Stream, Texts, Upload
from tokcore.corpus.reader import Corpus, CorpusSource, open_corpus, read_texts
from tokcore.corpus.table import Table, read_lines, read_table

if TYPE_CHECKING:
    from tokcore.corpus.frequencies import TokenFrequencies

__all__ = [
    "BadRecord",
    "Corpus",
    "CorpusSource",
    "FieldError",
    "Format",
    "Stream",
    "Table",
    "Texts",
    "TokenFrequencies",
    "Upload",
    "open_corpus",
    "read_lines",
    "read_table",
    "read_texts",
]

# Those who only read a corpus do not pay for importing what counts one.
_HOMES = {"TokenFrequencies": "frequencies"}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
