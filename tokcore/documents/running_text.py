"""A corpus's plain files as running text, with their line breaks."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from tokcore.documents.content import whole_lines
from tokcore.documents.files import File, Texts, Upload
from tokcore.documents.reader import Corpus
from tokcore.documents.records import open_content
from tokcore.errors import refusing


class TextPiece(NamedTuple):
    text: str
    done: float
    """The share of its file that has been read."""
    read_whole: bool
    """Whether the corpus takes its file as one document, and not line by line."""


def rereadable(corpus: Corpus) -> Corpus:
    """The corpus with any pipe read into memory, since a pipe gives its content only once."""
    return replace(corpus, files=tuple(map(_rereadable, corpus.files)))


def running_text(corpus: Corpus) -> Iterator[TextPiece]:
    """Each piece repeats the last line of the one before, so that no line break is at a cut."""
    for file in corpus.files:
        if isinstance(file, Texts):
            continue
        with corpus.records(file) as records:
            format = records.format
        if format != "lines" and (format != "files" or corpus.format):
            continue
        with open_content(file) as content:
            overlap = ""
            for piece in whole_lines(content.blocks(corpus.encoding, corpus.skip_bad), file.name):
                done = content.position / (file.size or 1)
                yield TextPiece(overlap + piece, done, format == "files")
                overlap = piece[piece.rstrip().rfind("\n") + 1 :]


def _rereadable(file: File | Texts) -> File | Texts:
    if isinstance(file, Texts) or file.size is not None:
        return file
    with refusing(f"{file.name} cannot be read"), file.open() as opened:
        return Upload(file.name, opened.read())
