"""How often a corpus uses each token."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from tokcore.corpus import TokenFrequencies, token_frequencies
from tokcore.documents import CorpusSource, open_corpus
from tokcore.documents.content import lines_of
from tokcore.documents.frequency_files import frequencies_file
from tokcore.documents.running_text import rereadable, running_text
from tokcore.edit.steps import Counts
from tokcore.edit.version import Version
from tokcore.report import Progress
from tokcore.tokenizer import Tokenizer

_PROBE_LINES = ("One.", "two")


def count_uses(
    version: Version, source: CorpusSource | TokenFrequencies, progress: Progress | None
) -> Counts:
    draft = version.draft
    uses = _uses_by_id(version.tokenizer, source, progress)[draft.ids]
    return dict(zip(draft.select(uses > 0), uses[uses > 0].tolist(), strict=True))


def _uses_by_id(
    tokenizer: Tokenizer, source: CorpusSource | TokenFrequencies, progress: Progress | None
) -> NDArray[np.int64]:
    """A plain file may be encoded by line or whole, and only the second needs a token like `.⏎`."""
    if isinstance(source, TokenFrequencies):
        return source.counts_for(tokenizer)
    corpus = open_corpus(source)
    if frequencies_file(corpus) or not _sees_line_breaks(tokenizer):
        return token_frequencies(corpus, [tokenizer], progress=progress).counts_for(tokenizer)
    corpus = rereadable(corpus)
    uses = token_frequencies(corpus, [tokenizer], progress=progress).counts_for(tokenizer)
    # As the file is, and as Python reads it, with every line end turned into LF.
    as_stored, as_read, by_line = (np.zeros_like(uses) for _ in range(3))
    for text, done, read_whole in running_text(corpus):
        if read_whole:
            by_line += _count(tokenizer, *lines_of([text], corpus.name))
        as_stored += (found := _count(tokenizer, text))
        if "\r" in text:
            found = _count(tokenizer, text.replace("\r\n", "\n").replace("\r", "\n"))
        as_read += found
        if progress:
            progress(done, "Counting across line breaks")
    most: NDArray[np.int64] = np.max([uses, as_stored, as_read, by_line], axis=0)
    return most


def _count(tokenizer: Tokenizer, *texts: str) -> NDArray[np.int64]:
    return np.bincount(tokenizer.encode_batch(texts).ids, minlength=tokenizer.vocabulary.max_id + 1)


def _sees_line_breaks(tokenizer: Tokenizer) -> bool:
    apart = tokenizer.encode_batch(_PROBE_LINES).ids.tolist()
    return any(tokenizer.encode(end.join(_PROBE_LINES)) != apart for end in ("\n", "\r\n\r\n"))
