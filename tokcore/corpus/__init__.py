"""Reading and counting many documents."""

from typing import TYPE_CHECKING

from tokcore.corpus.documents import BadRecord, FieldError, Format
from tokcore.corpus.files import Stream, Texts, Upload
from tokcore.corpus.reader import Corpus, CorpusSource, open_corpus, read_texts
from tokcore.corpus.table import Table, read_lines, read_table
from tokcore.lazy import lazy_exports

if TYPE_CHECKING:
    from tokcore.corpus.count import count_corpus, token_frequencies
    from tokcore.corpus.frequencies import TokenFrequencies
    from tokcore.corpus.report import CorpusReport

__all__ = [
    "BadRecord",
    "Corpus",
    "CorpusReport",
    "CorpusSource",
    "FieldError",
    "Format",
    "Stream",
    "Table",
    "Texts",
    "TokenFrequencies",
    "Upload",
    "count_corpus",
    "open_corpus",
    "read_lines",
    "read_table",
    "read_texts",
    "token_frequencies",
]

# Those who only read a corpus do not pay for importing what counts one.
_HOMES = {
    "CorpusReport": "report",
    "TokenFrequencies": "frequencies",
    "count_corpus": "count",
    "token_frequencies": "count",
}

__getattr__ = lazy_exports(__name__, _HOMES)
