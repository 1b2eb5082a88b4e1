"""How often a corpus uses each token."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from tokcore.corpus import TokenFrequencies, token_frequencies
from tokcore.corpus.frequencies import saved_frequencies
from tokcore.documents import Corpus, CorpusSource, Texts, Upload, open_corpus
from tokcore.documents.content import whole_lines
from tokcore.documents.files import File
from tokcore.documents.records import open_content, open_records
from tokcore.edit.steps import Counts
from tokcore.edit.version import Version
from tokcore.errors import refusing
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
    if saved_frequencies(corpus) or not _sees_line_breaks(tokenizer):
        return token_frequencies(corpus, [tokenizer], progress=progress).counts_for(tokenizer)
    corpus = replace(corpus, files=tuple(map(_rereadable, corpus.files)))
    uses = token_frequencies(corpus, [tokenizer], progress=progress).counts_for(tokenizer)
    # As the file is, and as Python reads it, with every line end turned into LF.
    as_stored, as_read = np.zeros_like(uses), np.zeros_like(uses)
    for done, text in _running_text(corpus):
        as_stored += (found := _count(tokenizer, text))
        if "\r" in text:
            found = _count(tokenizer, text.replace("\r\n", "\n").replace("\r", "\n"))
        as_read += found
        if progress:
            progress(done, "Counting across line breaks")
    most: NDArray[np.int64] = np.max([uses, as_stored, as_read], axis=0)
    return most


def _count(tokenizer: Tokenizer, text: str) -> NDArray[np.int64]:
    return np.bincount(
        tokenizer.encode_batch([text]).ids, minlength=tokenizer.vocabulary.max_id + 1
    )


def _sees_line_breaks(tokenizer: Tokenizer) -> bool:
    apart = tokenizer.encode_batch(_PROBE_LINES).ids.tolist()
    return any(tokenizer.encode(end.join(_PROBE_LINES)) != apart for end in ("\n", "\r\n\r\n"))


def _rereadable(file: File | Texts) -> File | Texts:
    """A pipe gives its content only once."""
    if isinstance(file, Texts | Upload) or file.size is not None:
        return file
    with refusing(f"{file.name} cannot be read"), file.open() as opened:
        return Upload(file.name, opened.read())


def _running_text(corpus: Corpus) -> Iterator[tuple[float, str]]:
    """The plain files in pieces, each with the share of its file that has been read."""
    for file in corpus.files:
        if isinstance(file, Texts) or not _is_plain(file, corpus):
            continue
        with open_content(file) as content:
            overlap = ""
            for piece in whole_lines(content.blocks(corpus.encoding, corpus.skip_bad), file.name):
                yield content.position / (file.size or 1), overlap + piece
                # Repeating the last line lets the next piece see the break after it whole.
                overlap = piece[piece.rstrip().rfind("\n") + 1 :]


def _is_plain(file: File, corpus: Corpus) -> bool:
    tabular = corpus.field is not None
    with open_records(file, corpus.format, corpus.encoding, corpus.field, True, tabular) as records:
        return records.format == "lines"
