"""The one reader of corpora: any source and format in, shards of documents out."""

from __future__ import annotations

import hashlib
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import TYPE_CHECKING, TypeAlias, get_args

from tokcore.documents.content import UNDECODABLE
from tokcore.documents.extraction import BESIDE_MESSAGES, FieldPath, document_at, value_at
from tokcore.documents.fields import Fields, field_name, quoted_names
from tokcore.documents.files import File, FileSource, Texts, Upload
from tokcore.documents.records import Records, open_records
from tokcore.documents.shard import NO_LABEL, BadRecord, Fault, Format, NoDocuments, Reading, Shard
from tokcore.documents.sources import find_sources
from tokcore.errors import TokcoreError
from tokcore.util.text import well_formed

if TYPE_CHECKING:
    from tokcore.chat.messages import Chat
    from tokcore.report import Progress

SHARD_CHARACTERS = 2**20
_RECORD_WEIGHT = 16  # In characters, so that a shard of empty or bad records ends too.
_SAMPLE_RECORDS = 100
_NOT_TEXT = Fault("it holds bytes that are not text in the file's encoding")
_MAX_MODELS = 200
_LONGEST_MODEL = 200
BY_FILE = "file"


@dataclass(frozen=True)
class Corpus:
    """Files and how to read them. Nothing is read until it is iterated."""

    files: tuple[File | Texts, ...]
    field: str | None = None
    encoding: str | None = None
    format: Format | None = None
    skip_bad: bool = False
    max_characters: int | None = None
    """Refuse the corpus once it passes this, since a small compressed file can be huge."""

    @property
    def name(self) -> str:
        return self.files[0].name if len(self.files) == 1 else f"{len(self.files):,} files"

    @property
    def size(self) -> int | None:
        """Bytes as stored."""
        sizes = [file.size for file in self.files if file.size is not None]
        return sum(sizes) if len(sizes) == len(self.files) else None

    def digest(self) -> str:
        """A cache key for a corpus that is in memory."""
        options = (self.field, self.encoding, self.format, self.skip_bad, self.max_characters)
        contents = [(file.name, _sha256(file)) for file in self.files]
        return hashlib.sha256(ascii((options, contents)).encode()).hexdigest()

    def texts(self) -> Iterator[str]:
        """Each document; of a chat, each message."""
        return chain.from_iterable(self.text_batches())

    def text_batches(self, progress: Progress | None = None) -> Iterator[list[str]]:
        for shard in self.shards():
            yield shard.texts()
            if progress:
                progress(shard.done, f"Reading {self.name}")

    def fields(self) -> Fields:
        """The fields of the first file, for offering a choice."""
        with self._open(self.files[0]) as records:
            sample = [value for _, value in islice(records.rows, _SAMPLE_RECORDS)]
        return Fields(self.files[0].name, sample, records.format == "csv")

    def shards(self, by: str | None = None, characters: int | None = None) -> Iterator[Shard]:
        """The documents in order, about `characters` at a time, grouped by a field or by file."""
        shard, weight, total, bytes_before = Shard(), 0, 0, 0
        characters = characters or SHARD_CHARACTERS
        size, any_document, first_skipped = self.size, False, ""
        models: set[str] = set()
        for file in self.files:
            with self._open(file) as records:
                reading, paths = self._choose_fields(file.name, records, by)
                text, reply, id_path, model_path, group_path = paths
                for number, record in records.rows:
                    document = record if type(record) is str else document_at(record, text, reply)
                    document, length = _checked(document)
                    if isinstance(document, Fault):
                        message = f"{reading.place(number)}: {document.reason}."
                        if not self.skip_bad:
                            raise BadRecord(message)
                        shard.skipped.append(message)
                        first_skipped = first_skipped or message
                    else:
                        any_document = True
                        shard.documents.append(document)
                        shard.readings.append(reading)
                        shard.numbers.append(number)
                        shard.ids.append(_label(record, id_path) if id_path else None)
                        model = _model(record, model_path, models) if model_path else NO_LABEL
                        shard.models.append(model)
                        if by is not None:
                            group = _label(record, group_path) if group_path else file.name
                            shard.groups.append(unicodedata.normalize("NFC", group or NO_LABEL))
                    weight += length + _RECORD_WEIGHT
                    if weight >= characters:
                        total = self._within_limit(total + weight)
                        shard.done = (bytes_before + records.bytes_read()) / size if size else 0.0
                        yield shard
                        shard, weight = Shard(), 0
            bytes_before += file.size or 0
        if not any_document:
            raise NoDocuments(f"There are no documents in {self.name}. {first_skipped}".strip())
        if weight:
            shard.done = 1.0
            yield shard

    def _open(self, file: File | Texts) -> AbstractContextManager[Records]:
        if isinstance(file, Texts):
            return nullcontext(Records("json", enumerate(file.items, 1), lambda: 0))
        # Only a table has fields, so naming one says what a nameless stream is.
        tabular = self.field is not None and len(self.files) == 1
        return open_records(file, self.format, self.encoding, self.field, self.skip_bad, tabular)

    def _choose_fields(
        self, name: str, records: Records, by: str | None
    ) -> tuple[Reading, list[FieldPath]]:
        """The paths are of the text, reply, id, model and group; empty where there is none."""
        plain = records.format in ("lines", "files")
        sample = [] if plain else list(islice(records.rows, _SAMPLE_RECORDS))
        records.rows = chain(sample, records.rows)
        fields = Fields(name, [value for _, value in sample], records.format == "csv")
        # Among bare texts, an object is the odd one out, and is refused with its place.
        bare = self.field is None and bool(sample) and isinstance(sample[0][1], str)
        text, reply = fields.text_and_reply(self.field) if fields and not bare else ((), ())
        group = fields.find(by) if by is not None else ()
        if group is None and by != BY_FILE and (plain or sample):
            choices = quoted_names([*fields.group_choices(), BY_FILE])
            raise TokcoreError(f"{name} has no field {by!r} to group by. Choose from {choices}.")
        paths = [text, reply, fields.id_field(), fields.model_field(text, reply), group or ()]
        records.keep_columns([*(path[0] for path in paths if path), *BESIDE_MESSAGES])
        return Reading(name, records.format, field_name(text, reply) or None), paths

    def _within_limit(self, characters: int) -> int:
        if self.max_characters is not None and characters > self.max_characters:
            raise TokcoreError(
                f"The text in {self.name} is over the limit of {self.max_characters:,} characters "
                "here. The `tokcore` command has no limit."
            )
        return characters


CorpusSource: TypeAlias = FileSource | Texts | Corpus | Iterable[FileSource | Texts]


def open_corpus(
    source: CorpusSource,
    field: str | None = None,
    *,
    encoding: str | None = None,
    format: Format | None = None,
    skip_bad: bool = False,
    always_paths: bool = False,
) -> Corpus:
    """Find a corpus's files. A list of strings is texts, unless each of them names files."""
    if format is not None and format not in get_args(Format):
        raise TokcoreError(
            f"{format!r} is not a format. Choose from {quoted_names(get_args(Format))}."
        )
    corpus = source if isinstance(source, Corpus) else Corpus(find_sources(source, always_paths))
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


def _sha256(file: File | Texts) -> str:
    if isinstance(file, Upload):
        return file.digest
    if isinstance(file, Texts):
        return hashlib.sha256(ascii(list(file.items)).encode()).hexdigest()
    raise TypeError("Only a corpus in memory has a digest.")


def _checked(document: str | Chat | Fault) -> tuple[str | Chat | Fault, int]:
    """The document as it will be counted, and its length."""
    if isinstance(document, str):
        text = well_formed(document)
        undecodable = text is not document and UNDECODABLE in document
        return (_NOT_TEXT, 0) if undecodable else (text, len(text))
    if isinstance(document, Fault):
        return document, 0
    written = repr(document)
    return (_NOT_TEXT, 0) if repr(UNDECODABLE)[1:-1] in written else (document, len(written))


def _model(record: object, path: FieldPath, seen: set[str]) -> str:
    """A column of endless values must not make the tally grow with the corpus."""
    model = (_label(record, path) or NO_LABEL)[:_LONGEST_MODEL]
    if len(seen) < _MAX_MODELS:
        seen.add(model)
    return model if model in seen else "(others)"


def _label(record: object, path: FieldPath) -> str | None:
    value = value_at(record, path)
    return None if value is None else well_formed(str(value).strip())
