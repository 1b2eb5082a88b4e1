"""The count of each document, written as CSV or Parquet while the corpus is counted."""

import csv
import io
from collections.abc import Sequence
from typing import Any, BinaryIO, Literal, Self

from tokcore.corpus.export_columns import (
    Columns,
    Terms,
    column_types,
    counted_columns,
    priced_columns,
)
from tokcore.corpus.job import ShardCount
from tokcore.corpus.logs.charges import Charge
from tokcore.documents.shard import Shard
from tokcore.errors import TokcoreError, refusing
from tokcore.tokenizer import TokenCounter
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


def finish_export(
    draft: bytes, format: ExportFormat, tokenizers: Sequence[TokenCounter], terms: Terms
) -> bytes:
    """The export for a price and window, from a Parquet file that was written without them."""
    import pyarrow.parquet

    source, file = pyarrow.parquet.ParquetFile(io.BytesIO(draft)), io.BytesIO()
    grouped = "group" in source.schema_arrow.names
    with DocumentWriter(file, format, tokenizers, grouped, terms) as writer:
        for batch in source.iter_batches():
            writer.write_columns(batch.to_pydict())
    return file.getvalue()


class DocumentWriter:
    """One row for each document, in order. Without `terms` it is a draft for `finish_export`."""

    def __init__(
        self,
        file: BinaryIO,
        format: ExportFormat,
        tokenizers: Sequence[TokenCounter],
        grouped: bool,
        terms: Terms | None = None,
    ) -> None:
        self._file, self._format, self._tokenizers, self._terms = file, format, tokenizers, terms
        self._types = column_types(tokenizers, grouped, is_draft=terms is None)
        self._columns: Columns = {name: [] for name in self._types}
        self._parquet: Any = None

    def __enter__(self) -> Self:
        if self._format == "csv":
            self._file.write("\ufeff".encode())
            self._write_csv({name: [defuse(name)] for name in self._types})
        return self

    def __exit__(self, kind: object, *_: object) -> None:
        try:
            if kind is None:
                self._flush()
        finally:
            if self._parquet:
                with refusing("The counts of documents cannot be written"):
                    self._parquet.close()

    def write(self, shard: Shard, count: ShardCount, charges: Sequence[Charge]) -> None:
        self.write_columns(counted_columns(shard, count, charges, self._tokenizers))

    def write_columns(self, counted: Columns) -> None:
        if self._terms:
            counted = counted | priced_columns(counted, self._tokenizers[0].name, self._terms)
        for name, column in self._columns.items():
            column += counted[name]
        if len(self._columns["file"]) >= _ROW_GROUP:
            self._flush()

    def _flush(self) -> None:
        columns, self._columns = self._columns, {name: [] for name in self._types}
        clean = defuse if self._format == "csv" else str
        for name, kind in self._types.items():
            if kind == "string":
                cells = {cell: cell and clean(well_formed(cell)) for cell in set(columns[name])}
                columns[name] = list(map(cells.__getitem__, columns[name]))
        with refusing("The counts of documents cannot be written"):
            (self._write_csv if self._format == "csv" else self._write_parquet)(columns)

    def _write_csv(self, columns: Columns) -> None:
        text = io.StringIO()
        csv.writer(text).writerows(zip(*columns.values(), strict=True))
        self._file.write(text.getvalue().encode())

    def _write_parquet(self, columns: Columns) -> None:
        import pyarrow.parquet

        schema = pyarrow.schema(self._types.items())
        self._parquet = self._parquet or pyarrow.parquet.ParquetWriter(self._file, schema)
        self._parquet.write_table(pyarrow.table(columns, schema=schema))
