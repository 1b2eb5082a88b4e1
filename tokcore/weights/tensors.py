"""The safetensors layout: where each tensor lies, and the header of a new file.

The `safetensors` package gives neither offsets nor raw bytes, and NumPy has no bfloat16, so
tensors are located here. The package checks every file that is written.
"""

from __future__ import annotations

import json
import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from tokcore.errors import TokcoreError, refusing
from tokcore.weights.configs import read_json
from tokcore.weights.files import ModelFiles

SINGLE_FILE = "model.safetensors"
INDEX_FILE = "model.safetensors.index.json"
PICKLE = re.compile(r"(?!training_args|optimizer|scheduler|rng_state).*\.(bin|pt|pth|ckpt|pkl)")
_MAX_HEADER_BYTES = 100_000_000  # The format's own limit.
_METADATA = "__metadata__"


@dataclass(frozen=True)
class Tensor:
    name: str
    dtype: str
    shape: tuple[int, ...]
    file: str
    start: int
    """Its offset in the file."""
    byte_count: int

    @property
    def value_count(self) -> int:
        return math.prod(self.shape)


@dataclass(frozen=True)
class WeightsFile:
    file: str
    metadata: Mapping[str, str] | None
    tensors: Sequence[Tensor]
    """In the file's order."""


def weight_files(files: ModelFiles) -> list[str]:
    """The files that `transformers` would load."""
    if SINGLE_FILE in files.names:
        return [SINGLE_FILE]
    if INDEX_FILE in files.names:
        index = read_json(files, INDEX_FILE)
        with refusing(f"{INDEX_FILE} of {files.name} cannot be understood"):
            shards = sorted(set(index["weight_map"].values()))
        if missing := [name for name in shards if name not in files.names]:
            raise TokcoreError(f"{files.name} lacks {missing[0]}, which {INDEX_FILE} lists.")
        return shards
    on_top = [name for name in files.names if "/" not in name]
    found = [name for name in on_top if name.endswith(".safetensors")]
    if len(found) == 1 and "-of-" not in found[0]:
        return found
    if found:
        raise TokcoreError(f"{files.name} has {found[0]} but no {SINGLE_FILE} or {INDEX_FILE}.")
    if pickles := list(filter(PICKLE.fullmatch, on_top)):
        raise pickle_error(files, pickles[0])
    if ggufs := [name for name in on_top if name.endswith(".gguf")]:
        raise TokcoreError(
            f"{ggufs[0]} is a GGUF file, whose weights are usually quantised. Give the "
            "safetensors model that it was made from."
        )
    raise TokcoreError(f"{files.name} has no weights: {SINGLE_FILE} is missing.")


def pickle_error(files: ModelFiles, name: str) -> TokcoreError:
    return TokcoreError(
        f"{name} of {files.name} is a pickle, which can run code when it is opened. Convert it "
        "to safetensors first: load the model and save it again."
    )


def read_shard(files: ModelFiles, file: str) -> WeightsFile:
    """Reads the header alone."""
    opening = files.read(file, 0, 8)
    length = int.from_bytes(opening, "little")
    if opening == b"version ":
        raise TokcoreError(f"{file} of {files.name} is a Git LFS pointer; run `git lfs pull`.")
    with refusing(f"{file} of {files.name} is not a safetensors file"):
        if length > _MAX_HEADER_BYTES:
            raise ValueError("it has no valid header")
        header = dict(json.loads(files.read(file, 8, length)))
        metadata, tensors = header.pop(_METADATA, None), []
        for name, entry in header.items():
            start, end = map(int, entry["data_offsets"])
            shape = tuple(map(int, entry["shape"]))
            if min((start, end - start, *shape)) < 0:
                raise ValueError(f"{name} has a negative size")
            tensors.append(
                Tensor(name, str(entry["dtype"]), shape, file, 8 + length + start, end - start)
            )
    return WeightsFile(file, metadata, sorted(tensors, key=lambda tensor: tensor.start))


def header_of(shard: WeightsFile) -> bytes:
    """The start of a file in which these tensors follow one another."""
    header: dict[str, object] = {_METADATA: shard.metadata} if shard.metadata else {}
    end = 0
    for tensor in shard.tensors:
        start, end = end, end + tensor.byte_count
        entry = {"dtype": tensor.dtype, "shape": tensor.shape, "data_offsets": (start, end)}
        header[tensor.name] = entry
    data = json.dumps(header, separators=(",", ":")).encode()
    data += b" " * (-len(data) % 8)
    return len(data).to_bytes(8, "little") + data
