"""Records from Parquet, a batch at a time and only from the columns in use."""

from collections.abc import Iterator
from typing import Any

from tokcore.documents.content import Content
from tokcore.documents.shard import ColumnFilter, Record, Records
from tokcore.errors import refusing


class ParquetReader:
    def __init__(self, content: Content, size: int) -> None:
        import pyarrow.parquet

        self._refusal = f"{content.name} cannot be read as Parquet"
        with refusing(self._refusal):
            # Without a buffer, and with pre-buffering, a whole row group is read at once.
            self._file = pyarrow.parquet.ParquetFile(
                content.seekable(), buffer_size=2**20, pre_buffer=False
            )
        self._size = size
        self._read = 0
        self._columns: list[str] | None = None

    def records(self) -> Records:
        total = max(self._file.metadata.num_rows, 1)
        return Records("parquet", self._rows(), lambda: self._size * self._read / total, self._keep)

    def _keep(self, used: ColumnFilter) -> None:
        self._columns = [
            column.name
            for column in self._file.schema_arrow
            if used(_names(column), "string" in str(column.type))
        ]

    def _rows(self) -> Iterator[Record]:
        """Every column until the text's has been chosen, then a fresh start with those in use."""
        columns = self._columns
        while True:
            batches = self._file.iter_batches(256, columns=columns, use_threads=False)
            passed = 0
            while columns is self._columns:
                with refusing(self._refusal):
                    batch = next(batches, None)
                    if batch is None:
                        return
                    rows = _as_records(batch.slice(min(self._read - passed, len(batch))))
                passed += len(batch)
                yield from enumerate(rows, self._read + 1)
                self._read += len(rows)
            columns = self._columns


def _as_records(batch: Any) -> list[dict[str, Any]]:
    import pyarrow

    rows: list[dict[str, Any]] = batch.to_pylist(maps_as_pydicts="lossy")
    for column in batch.schema:
        if pyarrow.types.is_nested(column.type):
            for row in rows:
                row[column.name] = _unpadded(row[column.name])
    return rows


def _unpadded(value: Any) -> Any:
    """Parquet gives each object the keys of all the others in its column, with null values."""
    if isinstance(value, list):
        return list(map(_unpadded, value))
    if not isinstance(value, dict):
        return value
    is_message = isinstance(value.get("role"), str)
    return {
        key: _unpadded(item)
        for key, item in value.items()
        if item is not None or (is_message and key == "content")
    }


def _names(column: Any) -> set[str]:
    import pyarrow

    nested = column.type if pyarrow.types.is_struct(column.type) else ()
    return {column.name}.union(*map(_names, nested))
