"""Writing a model for an edited vocabulary, one tensor at a time."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from tokcore.errors import TokcoreError, refusing
from tokcore.report import Progress
from tokcore.tokenizer import Tokenizer
from tokcore.util.output import check_writable, files_to_add, staged_folder
from tokcore.util.wording import counted
from tokcore.weights import architectures
from tokcore.weights.checkpoint import Checkpoint
from tokcore.weights.config_updates import ConfigUpdater, table_sizes
from tokcore.weights.configs import CONFIG_FILE, json_bytes, read_json
from tokcore.weights.copied_files import files_to_copy
from tokcore.weights.files import ModelFiles
from tokcore.weights.reports import SavedModel
from tokcore.weights.roles import TokenTable, token_tables
from tokcore.weights.rows import IdChanges, new_rows
from tokcore.weights.tensors import INDEX_FILE, SINGLE_FILE, Tensor, WeightsFile, header_of
from tokcore.weights.values import Stored, as_stored


@dataclass(frozen=True)
class _Rewriter:
    files: ModelFiles
    changes: IdChanges
    tables: Mapping[str, TokenTable]
    shifts: Mapping[str, int]

    def resized(self, tensor: Tensor) -> Tensor:
        if not (table := self.tables.get(tensor.name)):
            return tensor
        shape, rows = list(tensor.shape), self.changes.rows
        byte_count, shape[table.axis] = tensor.byte_count // shape[table.axis] * rows, rows
        return replace(tensor, shape=tuple(shape), byte_count=byte_count)

    def content(self, tensor: Tensor) -> Iterator[bytes | Stored]:
        if table := self.tables.get(tensor.name):
            if table.axis:
                blocks = new_rows(self._read(tensor).T, tensor.dtype, self.changes)
                yield np.concatenate(list(blocks)).T.tobytes()
            else:
                yield from new_rows(self._read(tensor), tensor.dtype, self.changes)
        elif tensor.name in self.shifts:
            yield np.roll(self._read(tensor), self.shifts[tensor.name], axis=0)
        else:
            yield from self.files.chunks(tensor.file, tensor.start, tensor.byte_count)

    def _read(self, tensor: Tensor) -> Stored:
        data = self.files.read(tensor.file, tensor.start, tensor.byte_count)
        return as_stored(data, tensor.dtype).reshape(tensor.shape)


def check_model_folder(folder: str | os.PathLike[str]) -> None:
    if os.fspath(folder).lower().endswith((".zip", ".safetensors", ".gguf", ".json")):
        raise TokcoreError(f"A model is saved as a folder, but {folder} is named like a file.")
    check_writable(folder, folder=True)
    for name in (CONFIG_FILE, SINGLE_FILE, INDEX_FILE):
        if os.path.lexists(Path(folder, name)):
            raise TokcoreError(f"{folder} already holds a model's {name}; choose a new folder.")


def write_model(
    folder: Path,
    checkpoint: Checkpoint,
    source: Tokenizer,
    changes: IdChanges,
    tokenizer_files: Mapping[str, bytes],
    progress: Progress | None = None,
    new_stages: bool = False,
) -> SavedModel:
    """`changes` lead from `source`, the model's tokenizer, to the one in `tokenizer_files`.

    `new_stages` says that the edit also changed the normalizer or pre-tokenizer.
    """
    files, text, tensors = checkpoint.files, checkpoint.text, checkpoint.tensors
    architectures.refuse_id_arithmetic(checkpoint)
    tables = token_tables(tensors, text.full, table_sizes(text))
    if not tables:
        raise checkpoint.no_table_error()
    configs = ConfigUpdater(checkpoint)
    changes = changes.with_spare_rows(_spare_rows(checkpoint, source, configs))
    shifts = architectures.position_shifts(checkpoint, changes)
    rewriter = _Rewriter(files, changes, {table.tensor.name: table for table in tables}, shifts)
    resized = list(map(rewriter.resized, tensors))
    warnings = architectures.warnings_for(checkpoint, changes, new_stages)
    report = SavedModel(
        folder=str(folder),
        weights=files.name,
        rows_before=text.rows,
        rows_after=changes.rows,
        parameters_before=(parameters := sum(tensor.value_count for tensor in tensors)),
        parameters_saved=parameters - sum(tensor.value_count for tensor in resized),
        bytes_before=(byte_count := sum(tensor.byte_count for tensor in tensors)),
        bytes_saved=byte_count - sum(tensor.byte_count for tensor in resized),
        changed_tensors=(*rewriter.tables, *shifts),
        new_rows=len(changes.spelt_by),
        warnings=(*warnings, *_rowless(checkpoint, source)),
    )
    small = {name: json_bytes(each) for name, each in configs.updated(changes, source).items()}
    if is_sharded := INDEX_FILE in files.names and SINGLE_FILE not in files.names:
        small[INDEX_FILE] = _index(files, report)
    small = files_to_add(folder, small | dict(tokenizer_files))
    copied = [name for name in files_to_copy(checkpoint) if name not in tokenizer_files]
    files.download([*copied, *(shard.file for shard in checkpoint.shards)])
    with staged_folder(folder) as draft:
        for name, data in small.items():
            _write(draft / name, iter([data]))
        for name in copied:
            _write(draft / name, files.chunks(name))
        for number, shard in enumerate(checkpoint.shards):
            if progress:
                progress(number / len(checkpoint.shards), f"writing {shard.file}")
            _write_shard(draft / (shard.file if is_sharded else SINGLE_FILE), shard, rewriter)
    return report


def _spare_rows(checkpoint: Checkpoint, source: Tokenizer, configs: ConfigUpdater) -> list[int]:
    """The rows without a token, if the model uses any. Otherwise they are padding, and go."""
    spare = np.flatnonzero(source.vocabulary.rows_of(np.arange(checkpoint.text.rows)) < 0).tolist()
    used = architectures.reads_spare_rows(checkpoint) or configs.token_ids().intersection(spare)
    return spare if used else []


def _rowless(checkpoint: Checkpoint, source: Tokenizer) -> Iterator[str]:
    vocabulary = source.vocabulary
    if beyond := np.flatnonzero(vocabulary.ids >= checkpoint.text.rows).tolist():
        yield (
            f"The model had no row for {counted(len(beyond), 'added token')}, such as "
            f"{vocabulary.spellings[beyond[0]]!r}. Each now has the mean of the table."
        )


def _index(files: ModelFiles, report: SavedModel) -> bytes:
    index = read_json(files, INDEX_FILE)
    metadata = dict(index.get("metadata") or {})
    metadata["total_size"] = report.bytes_before - report.bytes_saved
    if type(metadata.get("total_parameters")) is int:
        metadata["total_parameters"] -= report.parameters_saved
    return json_bytes(index | {"metadata": metadata})


def _write_shard(path: Path, shard: WeightsFile, rewriter: _Rewriter) -> None:
    from safetensors import safe_open

    def content() -> Iterator[bytes | Stored]:
        yield header_of(replace(shard, tensors=list(map(rewriter.resized, shard.tensors))))
        for tensor in shard.tensors:
            yield from rewriter.content(tensor)

    _write(path, content())
    with refusing(f"{shard.file} of {rewriter.files.name} is damaged or cut short"):
        safe_open(path, "numpy")


def _write(path: Path, content: Iterator[bytes | Stored]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        file.writelines(content)  # type: ignore[arg-type]
