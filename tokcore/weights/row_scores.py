"""Norms and cosine distances of a table's rows, read a block at a time."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tokcore.errors import refusing
from tokcore.report import Progress
from tokcore.weights.files import CHUNK_BYTES, ModelFiles
from tokcore.weights.tensors import Tensor
from tokcore.weights.values import as_stored, to_floats

Floats = NDArray[np.floating]


@dataclass(frozen=True)
class TableReader:
    files: ModelFiles
    tensor: Tensor
    progress: Progress | None = None

    def rows(self, start: int, end: int) -> Floats:
        files, tensor = self.files, self.tensor
        with refusing(f"{tensor.name} of {files.name} is damaged"):
            count, size = min(end, tensor.shape[0]) - start, tensor.byte_count // tensor.shape[0]
            data = files.read(tensor.file, tensor.start + start * size, count * size)
            values = to_floats(as_stored(data, tensor.dtype), tensor.dtype)
            return values.reshape(count, tensor.shape[1])

    def rows_at(self, ids: NDArray[np.int64]) -> Floats:
        """Reads everything between the first id and the last."""
        rows: Floats = self.rows(int(ids[0]), int(ids[-1]) + 1)[ids - ids[0]]
        return rows

    def mean(self) -> Floats:
        sums = [np.nansum(block, axis=0) for block in self._blocks()]
        mean: Floats = np.sum(sums, axis=0) / self.tensor.shape[0]
        return mean

    def norms(self) -> Floats:
        return np.concatenate([np.linalg.norm(block, axis=1) for block in self._blocks()])

    def distances_from(self, centre: Floats) -> Floats:
        return np.concatenate([cosine_distances(block, centre) for block in self._blocks()])

    def _blocks(self) -> Iterator[Floats]:
        count = self.tensor.shape[0]
        step = max(2 * CHUNK_BYTES * count // max(self.tensor.byte_count, 1), 1)
        for start in range(0, count, step):
            if self.progress:
                self.progress(start / count, f"reading {self.tensor.name}")
            yield self.rows(start, start + step)


def cosine_distances(rows: Floats, centre: Floats) -> Floats:
    lengths = np.linalg.norm(rows, axis=1) * np.linalg.norm(centre)
    # A row of zeros has no direction, and was certainly not trained.
    cosines = np.divide(rows @ centre, lengths, out=np.ones_like(lengths), where=lengths != 0)
    distances: Floats = np.maximum(1 - cosines, 0)
    return distances
