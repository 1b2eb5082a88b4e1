"""A corpus of any size as texts that fit in memory."""

from __future__ import annotations

from zlib import crc32

from tokcore.corpus.frequencies import saved_frequencies
from tokcore.documents import CorpusSource, open_corpus
from tokcore.documents.holdout import passages
from tokcore.errors import TokcoreError
from tokcore.report import Progress
from tokcore.util.text import well_formed

MOST_CHARACTERS = 20_000_000
_PASSAGE = 10_000


def sample_texts(corpus: CorpusSource, progress: Progress | None) -> list[str]:
    """The whole corpus in passages or, past the limit, an even sample chosen by their content."""
    corpus = open_corpus(corpus)
    if saved_frequencies(corpus):
        raise TokcoreError(f"{corpus.name} holds token frequencies, and this needs the texts.")
    sample: list[str] = []
    size, one_in = 0, 1
    for batch in corpus.text_batches(progress):
        fresh = _thinned(list(passages(map(well_formed, batch), _PASSAGE)), one_in)
        sample += fresh
        size += sum(map(len, fresh))
        while size > MOST_CHARACTERS:
            one_in *= 2
            sample = _thinned(sample, one_in)
            size = sum(map(len, sample))
    return sample


def _thinned(texts: list[str], one_in: int) -> list[str]:
    return texts if one_in == 1 else [text for text in texts if not crc32(text.encode()) % one_in]
