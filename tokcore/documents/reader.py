"""The one reader of corpora: any source and format in, shards of documents out."""

from __future__ import annotations

import hashlib
import unicodedata
from collections.abc import Callable, Collection, Generator, Iterator
from contextlib import AbstractContextManager, closing, nullcontext, suppress
from dataclasses import dataclass
from itertools import chain, islice
from typing import TYPE_CHECKING, Any, ClassVar

import orjson

from tokcore.chat.readers.logs import with_observations
from tokcore.chat.request import Request
from tokcore.documents.batches import BatchJoin
from tokcore.documents.content import UNDECODABLE
from tokcore.documents.fields import Fields
from tokcore.documents.files import File, Texts, Upload
from tokcore.documents.interpreter import Interpreter, Meaning
from tokcore.documents.records import is_one_document, open_records
from tokcore.documents.shard import (
    NO_LABEL,
    BadRecord,
    Fault,
    Format,
    NoDocuments,
    Record,
    Records,
    Shard,
)
from tokcore.errors import TokcoreError
from tokcore.util.text import well_formed

if TYPE_CHECKING:
    from tokcore.report import Progress

NO_CALLS = "Langfuse's spans and events are not model calls: export its generations."
SHARD_CHARACTERS = 2**20
_LATER_SHARDS = (
    4  # Later shards are this many times larger, for speed. Small first ones show progress sooner.
)
_RECORD_WEIGHT = 16  # In characters, so that a shard of empty or bad records ends too.
_SAMPLE_RECORDS = 100
_NOT_TEXT = Fault("it holds bytes that are not text in the file's encoding")
_MAX_MODELS = 200
_LONGEST_MODEL = 200

_Source = tuple[Iterator[Record], Callable[[Any], Meaning], Callable[[], float]]
"""Records, what reads them, and the share of the corpus that has been read."""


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
    left_out: tuple[tuple[str, int], ...] = ()
    """How many of the named files were "binary", "ignored", "excluded" or "hidden"."""
    may_be_empty: ClassVar[bool] = False

    @property
    def name(self) -> str:
        return self.files[0].name if len(self.files) == 1 else f"{len(self.files):,} files"

    @property
    def size(self) -> int | None:
        """Bytes as stored."""
        sizes = [file.size for file in self.files if file.size is not None]
        return sum(sizes) if len(sizes) == len(self.files) else None

    @property
    def can_reread(self) -> bool:
        return all(map(_can_reread, self.files))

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
        """The fields of the first file's first records, for offering a choice."""
        with self.records(self.files[0]) as records:
            fields = Fields(self.files[0].name, records.format == "csv")
            for _, record in islice(records.rows, _SAMPLE_RECORDS):
                fields.add(record)
        return fields

    def shards(self, by: str | None = None, characters: int | None = None) -> Iterator[Shard]:
        """The documents in order, about `characters` at a time, grouped by a field or by file."""
        shard, weight, total, held = Shard(), 0, 0, 0
        shard_characters = characters or SHARD_CHARACTERS
        any_document, first_skipped = False, ""
        models: set[str] = set()
        batches = BatchJoin(in_memory=all(isinstance(f, Upload | Texts) for f in self.files))
        with closing(batches), closing(self._sources(by, batches)) as sources:
            for rows, interpret, done in sources:
                for number, record in rows:
                    document, reading, own_id, model, group = interpret(record)
                    if type(document) is str and well_formed(document) is document:
                        length = len(document)
                    else:
                        document, length = _checked(document)
                        if isinstance(document, Request) and document.batch and interpret != _same:
                            held = self._within_limit(held + length)
                            meaning = document, reading, own_id, model, group
                            if not (line := batches.add(document, (number, meaning))):
                                continue
                            number, (document, reading, own_id, model, group) = line
                            length = _checked(document)[1]
                    if isinstance(document, Fault):
                        message = f"{reading.place(number)}: {document.reason}."
                        if not self.skip_bad:
                            raise BadRecord(message)
                        shard.skipped.append(message)
                        first_skipped = first_skipped or message
                    elif type(document) is Request and not document.is_call:
                        shard.trace_steps += 1
                        first_skipped = first_skipped or NO_CALLS
                    else:
                        any_document = True
                        shard.documents.append(document)
                        shard.readings.append(reading)
                        shard.numbers.append(number)
                        shard.ids.append(own_id)
                        shard.models.append(_bounded(model, models) if model else NO_LABEL)
                        if by is not None:
                            shard.groups.append(unicodedata.normalize("NFC", group or NO_LABEL))
                    weight += length + _RECORD_WEIGHT
                    if weight >= shard_characters:
                        total = self._within_limit(total + weight)
                        shard.done = done()
                        yield shard
                        shard, weight = Shard(), 0
                        if not characters and total >= _LATER_SHARDS * SHARD_CHARACTERS:
                            shard_characters = _LATER_SHARDS * SHARD_CHARACTERS
        if not (any_document or self.may_be_empty):
            raise NoDocuments(f"There are no documents in {self.name}. {first_skipped}".strip())
        if weight:
            shard.done = 1.0
            yield shard

    def _sources(self, by: str | None, batches: BatchJoin) -> Generator[_Source, None, None]:
        """Each file, and then the Batch lines that found no other half."""
        size, before = self.size, 0

        def done() -> float:
            return (before + records.bytes_read()) / size if size else 0.0

        for file in self.files:
            with self.records(file) as records:
                interpreter = self.survey(file, records, by)
                yield records.rows, interpreter.interpret, done
                interpreter.check()
            before += file.size or 0
        yield batches.unmatched(), _same, lambda: 1.0

    def records(self, file: File | Texts) -> AbstractContextManager[Records]:
        if isinstance(file, Texts):
            return nullcontext(Records("json", enumerate(file.items, 1), lambda: 0))
        # Only a table has fields, so naming one says what a nameless stream is.
        tabular = self.field is not None and len(self.files) == 1
        format = self.format
        if format is None and self.field is None and is_one_document(file, self.encoding):
            format = "files"
        return open_records(file, format, self.encoding, self.field, self.skip_bad, tabular)

    def survey(self, file: File | Texts, records: Records, by: str | None) -> Interpreter:
        """Look ahead, so that a question or a mistyped field comes before the long work."""
        interpreter = Interpreter(file.name, records.format, self.field, by)
        if records.format in ("lines", "files"):
            interpreter.check()
            return interpreter
        if self.field is None:
            records.rows = with_observations(records.rows)
        sample = list(islice(records.rows, _SAMPLE_RECORDS))
        records.rows = chain(sample, records.rows)
        for _, record in sample:
            interpreter.observe(record)
        records.keep_columns(interpreter.uses_column)
        if len(sample) == _SAMPLE_RECORDS and interpreter.needs_more(self.skip_bad):
            if not _can_reread(file):
                # A pipe is read once, so it is checked at its end.
                return interpreter
            self._look_further(file, interpreter)
        interpreter.check()
        return interpreter

    def _look_further(self, file: File | Texts, interpreter: Interpreter) -> None:
        characters = 0
        with self.records(file) as records:
            records.keep_columns(interpreter.uses_column)
            while interpreter.needs_more(self.skip_bad) and (
                rows := list(islice(records.rows, _SAMPLE_RECORDS))
            ):
                for _, record in rows:
                    interpreter.observe(record)
                if self.max_characters is not None:
                    characters = self._within_limit(characters + len(repr(rows)))

    def _within_limit(self, characters: int) -> int:
        if self.max_characters is not None and characters > self.max_characters:
            raise TokcoreError(
                f"The text in {self.name} is over the limit of {self.max_characters:,} characters "
                "here. The `tokcore` command has no limit."
            )
        return characters


def _same(meaning: Meaning) -> Meaning:
    return meaning


def _sha256(file: File | Texts) -> str:
    if isinstance(file, Upload):
        return file.digest
    if isinstance(file, Texts):
        return hashlib.sha256(ascii(list(file.items)).encode()).hexdigest()
    raise TypeError("Only a corpus in memory has a digest.")


def _checked(document: str | Request | Fault) -> tuple[str | Request | Fault, int]:
    """The document as it will be counted, and its length."""
    if isinstance(document, str):
        text = well_formed(document)
        undecodable = text is not document and UNDECODABLE in document
        return (_NOT_TEXT, 0) if undecodable else (text, len(text))
    if isinstance(document, Fault):
        return document, 0
    with suppress(TypeError):  # It refuses half a surrogate pair, of which UNDECODABLE is made.
        return document, len(orjson.dumps(document, tuple))
    written = repr(document)
    if repr(UNDECODABLE)[1:-1] in written:
        return _NOT_TEXT, 0
    return Request(**_repaired(vars(document))), len(written)


def _repaired(value: Any) -> Any:
    """With U+FFFD for half a surrogate pair, in every string at any depth."""
    if isinstance(value, dict):
        return {_repaired(key): _repaired(item) for key, item in value.items()}
    if isinstance(value, tuple | list):
        return getattr(value, "_make", type(value))(map(_repaired, value))
    return well_formed(value) if isinstance(value, str) else value


def _bounded(model: str, seen: set[str]) -> str:
    """Limits the distinct models, so that the tally does not grow with the corpus."""
    model = model[:_LONGEST_MODEL]
    if len(seen) < _MAX_MODELS:
        seen.add(model)
    return model if model in seen else "(others)"


def _can_reread(file: File | Texts) -> bool:
    return isinstance(file.items, Collection) if isinstance(file, Texts) else file.size is not None
