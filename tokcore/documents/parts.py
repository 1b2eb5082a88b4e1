"""A corpus cut into byte ranges, which a cluster's workers can read for themselves."""

import copy
import zlib
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path
from typing import BinaryIO, Self

from tokcore.documents.content import MAX_RECORD_CHARACTERS, UNDECODABLE, record_too_large
from tokcore.documents.files import File, LocalFile, Texts
from tokcore.documents.interpreter import Interpreter
from tokcore.documents.json_records import json_lines
from tokcore.documents.reader import Corpus
from tokcore.documents.records import open_content, text_lines
from tokcore.documents.shard import Record, Records, Shard
from tokcore.errors import refusing
from tokcore.util.text import wrong_encoding

PART_BYTES = 2**22
_SAMPLE_RECORDS = 100
_HEAD_BYTES = 2**20


@dataclass(frozen=True)
class FilePart:
    """Whole lines of a file, with everything needed to read them in another process."""

    corpus: Corpus
    """The options, and this part's file alone."""
    by: str | None
    is_json: bool
    interpreter: Interpreter
    """Its state after reading the file's first records."""
    path: Path
    start: int
    size: int
    checksum: int
    first_line: int
    done: float
    data: bytes | None = field(default=None, repr=False)
    """For a worker that cannot see the file."""

    def stored_bytes(self) -> bytes | None:
        """None unless this machine has the same bytes at the same path."""
        with suppress(OSError), self.path.open("rb") as file:
            file.seek(self.start)
            data = file.read(self.size)
            return data if zlib.crc32(data) == self.checksum else None
        return None

    def with_bytes(self) -> Self:
        with refusing(f"{self.path} cannot be read"):
            if (data := self.stored_bytes()) is None:
                raise OSError("it changed during the count")
        return replace(self, data=data)

    def shard(self) -> Shard | None:
        """Its documents; None where the file cannot be seen."""
        if (data := self.data or self.stored_bytes()) is None:
            return None
        name = self.corpus.name
        text = data.decode("utf-8" if self.start else "utf-8-sig", "tokcore-mark")
        if not self.corpus.skip_bad and UNDECODABLE in text:
            line = self.first_line + text.count("\n", 0, text.index(UNDECODABLE))
            raise wrong_encoding(f"{name}, line {line},", None)
        rows = (json_lines if self.is_json else text_lines)([text], name, self.first_line)
        records = Records("jsonl" if self.is_json else "lines", rows, lambda: 0)
        reader = _OpenedCorpus(self.corpus, records, copy.deepcopy(self.interpreter))
        return replace(next(reader.shards(self.by, 2**62), Shard()), done=self.done)


class _OpenedCorpus(Corpus):
    """The reader, on records that are already open."""

    may_be_empty = True

    def __init__(self, corpus: Corpus, records: Records, interpreter: Interpreter) -> None:
        vars(self).update(vars(corpus))
        self._records, self._interpreter = records, interpreter

    def records(self, file: File | Texts) -> AbstractContextManager[Records]:
        return nullcontext(self._records)

    def survey(self, file: File | Texts, records: Records, by: str | None) -> Interpreter:
        return self._interpreter


def file_parts(corpus: Corpus, by: str | None) -> Iterator[FilePart] | None:
    """None unless the files are large, and each of their lines can be read without the others."""
    total = corpus.size or 0
    if corpus.encoding or corpus.max_characters or total < PART_BYTES * len(corpus.files) // 4:
        return None
    firsts = []
    for file in corpus.files:
        if not isinstance(file, LocalFile) or (first := _start_of(corpus, file, by)) is None:
            return None
        firsts.append(first)
    return _cut(firsts, total)


def _start_of(corpus: Corpus, file: LocalFile, by: str | None) -> FilePart | None:
    with open_content(file) as content:
        if not content.is_plain_utf8:
            return None
    with file.open() as stored:
        if b"\n" not in stored.read(_HEAD_BYTES):
            return None
    with corpus.records(file) as records:
        if records.format not in ("jsonl", "lines"):
            return None
        interpreter = corpus.survey(file, records, by)
        sample = list(islice(records.rows, _SAMPLE_RECORDS))
    is_json = records.format == "jsonl"
    # A guessed field may change further on, and a request's result may be on another line.
    if is_json and (
        interpreter.fields.is_open or not _holds_a_text_a_line(file, interpreter, sample)
    ):
        return None
    alone, path = replace(corpus, files=(file,)), Path(file.name).absolute()
    return FilePart(alone, by, is_json, interpreter, path, 0, 0, 0, 1, 0.0)


def _holds_a_text_a_line(file: LocalFile, interpreter: Interpreter, sample: list[Record]) -> bool:
    with file.open() as stored:
        # A file of one line may stand for a list inside it.
        has_lines = len(list(islice(filter(bytes.strip, stored), 2))) == 2
    return has_lines and all(isinstance(interpreter.interpret(row)[0], str) for _, row in sample)


def _cut(firsts: list[FilePart], total: int) -> Iterator[FilePart]:
    """Only line ends are counted here, which is many times quicker than parsing."""
    read = 0
    for first in firsts:
        start, line = 0, 1
        with refusing(f"{first.corpus.name} cannot be read"), first.path.open("rb") as file:
            while data := _whole_lines(file, first.corpus.name):
                read += len(data)
                checksum, done = zlib.crc32(data), min(read / total, 1.0)
                yield replace(
                    first,
                    start=start,
                    size=len(data),
                    checksum=checksum,
                    first_line=line,
                    done=done,
                )
                start += len(data)
                line += data.count(b"\n")
                if b"\r" in data:
                    line += data.count(b"\r") - data.count(b"\r\n")


def _whole_lines(file: BinaryIO, name: str) -> bytes:
    longest = 4 * MAX_RECORD_CHARACTERS
    data, rest = file.read(PART_BYTES), file.readline(longest)
    if len(rest) == longest:
        raise record_too_large(name)
    return data + rest
