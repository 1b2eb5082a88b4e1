"""The count of each document, written as CSV or Parquet while the corpus is counted."""

import csv
import io
from collections.abc import Sequence
from typing import Any, BinaryIO, Literal, Self

from tokcore.corpus.job import ShardCount
from tokcore.documents.shard import Shard
from tokcore.errors import TokcoreError, refusing
from tokcore.util.spreadsheet import defuse
from tokcore.util.text import well_formed

ExportFormat = Literal["csv", "parquet"]

_ROW_GROUP = 2**16


def export_format(name: str) -> ExportFormat:
    if name.lower().endswith(".csv"):
        return "csv"
    if name.lower().endswith(".parquet"):
        return "parquet"
    raise TokcoreError(f"The counts of documents go to a .csv or .parquet file, not {name}.")


def csv_from_parquet(data: bytes) -> bytes:
    """An export that was written as Parquet, as CSV."""
    import pyarrow.parquet

    source, file = pyarrow.parquet.ParquetFile(io.BytesIO(data)), io.BytesIO()
    names = source.schema_arrow.names
    tokenizers = [name.removeprefix("tokens_") for name in names if name.startswith("tokens_")]
    with DocumentWriter(file, "csv", tokenizers, "group" in names) as writer:
        for batch in source.iter_batches():
            writer.write_columns([column.to_pylist() for column in batch.columns])
    return file.getvalue()


class DocumentWriter:
    """One row for each document, in the corpus's order, with a column for each tokenizer."""

    def __init__(
        self, file: BinaryIO, format: ExportFormat, tokenizers: Sequence[str], grouped: bool
    ) -> None:
        self._file, self._format, self._grouped = file, format, grouped
        texts = ["file", "id", "group"][: 2 + grouped]
        numbers = ["record", "characters", *(f"tokens_{name}" for name in tokenizers)]
        self._names = [texts[0], numbers[0], *texts[1:], *numbers[1:]]
        self._texts = set(texts)
        self._columns: list[list[Any]] = [[] for _ in self._names]
        self._parquet: Any = None

    def __enter__(self) -> Self:
        if self._format == "csv":
            self._file.write("\ufeff".encode())
            self._write_csv([[defuse(name)] for name in self._names])
        return self

    def __exit__(self, kind: object, *_: object) -> None:
        try:
            if kind is None:
                self._flush()
        finally:
            if self._parquet:
                with refusing("The counts of documents cannot be written"):
                    self._parquet.close()

    def write(self, shard: Shard, count: ShardCount) -> None:
        rows = count.rows.tolist()
        about: list[Sequence[Any]] = [
            [each.name for each in shard.readings],
            shard.numbers,
            shard.ids,
            shard.groups,
        ]
        found = [[column[row] for row in rows] for column in about[: 3 + self._grouped]]
        found += [column.tolist() for column in (count.characters, *count.tokens)]
        self.write_columns(found)

    def write_columns(self, columns: list[list[Any]]) -> None:
        for column, more in zip(self._columns, columns, strict=True):
            column += more
        if len(self._columns[0]) >= _ROW_GROUP:
            self._flush()

    def _flush(self) -> None:
        columns, self._columns = self._columns, [[] for _ in self._names]
        clean = defuse if self._format == "csv" else str
        for at, name in enumerate(self._names):
            if name in self._texts:
                cells = {cell: cell and clean(well_formed(cell)) for cell in set(columns[at])}
                columns[at] = list(map(cells.__getitem__, columns[at]))
        with refusing("The counts of documents cannot be written"):
            (self._write_csv if self._format == "csv" else self._write_parquet)(columns)

    def _write_csv(self, columns: list[list[Any]]) -> None:
        text = io.StringIO()
        csv.writer(text).writerows(zip(*columns, strict=True))
        self._file.write(text.getvalue().encode())

    def _write_parquet(self, columns: list[list[Any]]) -> None:
        import pyarrow.parquet

        schema = pyarrow.schema(
            (name, "string" if name in self._texts else "int64") for name in self._names
        )
        self._parquet = self._parquet or pyarrow.parquet.ParquetWriter(self._file, schema)
        self._parquet.write_table(pyarrow.table(columns, schema=schema))
