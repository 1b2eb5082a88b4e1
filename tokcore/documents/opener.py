"""Opens paths, texts or records as a Corpus."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TypeAlias, get_args

from tokcore.documents.field_names import quoted_names
from tokcore.documents.files import FileSource, Texts, all_files
from tokcore.documents.reader import Corpus
from tokcore.documents.shard import Format, NoDocuments
from tokcore.documents.sources import find_sources
from tokcore.errors import TokcoreError

CorpusSource: TypeAlias = FileSource | Texts | Corpus | Iterable[FileSource | Texts]


def open_corpus(
    source: CorpusSource,
    field: str | None = None,
    *,
    encoding: str | None = None,
    format: Format | None = None,
    skip_bad: bool = False,
    always_paths: bool = False,
    exclude: Sequence[str] | None = None,
) -> Corpus:
    """Find a corpus's files. A list of strings is texts, unless they look like paths.

    With `exclude`, even an empty one, folders lose their binary, git-ignored and matching files.
    """
    if format is not None and format not in get_args(Format):
        raise TokcoreError(
            f"{format!r} is not a format. Choose from {quoted_names(get_args(Format))}."
        )
    corpus = (
        source if isinstance(source, Corpus) else _find(source, always_paths, exclude, encoding)
    )
    return replace(
        corpus,
        field=corpus.field if field is None else field,
        encoding=encoding or corpus.encoding,
        format=format or corpus.format,
        skip_bad=skip_bad or corpus.skip_bad,
    )


def read_texts(
    source: CorpusSource,
    field: str | None = None,
    *,
    encoding: str | None = None,
    format: Format | None = None,
    skip_bad: bool = False,
) -> list[str]:
    """A whole corpus, in memory."""
    corpus = open_corpus(source, field, encoding=encoding, format=format, skip_bad=skip_bad)
    return list(corpus.texts())


def _find(
    source: FileSource | Texts | Iterable[FileSource | Texts],
    always_paths: bool,
    exclude: Sequence[str] | None,
    encoding: str | None,
) -> Corpus:
    if exclude is None:
        return Corpus(find_sources(source, always_paths, all_files))
    from tokcore.documents.folders import FolderFilter

    folders = FolderFilter([exclude] if isinstance(exclude, str) else exclude, encoding)
    files = find_sources(source, always_paths, folders.files)
    if not files:
        raise NoDocuments(f"Every file is {' or '.join(sorted(folders.left_out))}.")
    return Corpus(files, left_out=tuple(sorted(folders.left_out.items())))
