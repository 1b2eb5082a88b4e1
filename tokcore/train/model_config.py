"""What a model's config says about its vocabulary."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

from tokcore.documents import Upload
from tokcore.errors import TokcoreError, refusing
from tokcore.weights.configs import CONFIG_FILE, SIZE_KEYS, parse_json

ConfigSource: TypeAlias = str | os.PathLike[str] | Upload | Mapping[str, Any]

MAX_CONFIG_BYTES = 20 * 2**20
# Where a model with several parts keeps the one that reads text.
_TEXT_PARTS = ("text_config", "llm_config", "language_config", "decoder")


@dataclass(frozen=True)
class ModelConfig:
    name: str
    vocab_size: int
    token_ids: list[tuple[str, int]]
    """Such as `eos_token_id`, which may list several."""
    folder: Path | None
    """The model's folder, if the config came from one."""


def read_config(source: ConfigSource, encoding: str | None = None) -> ModelConfig:
    """From a JSON file, a model's folder, a mapping or a `transformers` config."""
    name, stored = _open(source, encoding)
    if not isinstance(stored, Mapping):
        raise TokcoreError(f"{name} is not a model config: expected a JSON object with vocab_size.")
    parts = [stored, *(stored[key] for key in _TEXT_PARTS if isinstance(stored.get(key), Mapping))]
    sizes = [part[key] for part in parts for key in SIZE_KEYS if part.get(key) is not None]
    if not sizes:
        raise TokcoreError(
            f"{name} has no vocab_size; give the model's config, not the tokenizer's."
        )
    if type(sizes[0]) is not int or sizes[0] < 1:
        raise TokcoreError(f"In {name}, vocab_size is {sizes[0]!r}, not a whole number above 0.")
    named = {key: part[key] for part in parts for key in part if str(key).endswith("_token_id")}
    token_ids = [
        (key, token_id)
        for key, value in named.items()
        for token_id in (value if isinstance(value, list) else [value])
        if type(token_id) is int and token_id >= 0
    ]
    return ModelConfig(name, sizes[0], token_ids, _folder_of(source))


def _open(source: object, encoding: str | None) -> tuple[str, object]:
    if isinstance(source, Upload):
        name, data = source.name, source.data
    elif isinstance(source, str | os.PathLike):
        path = Path(source).expanduser()
        with refusing(f"{path} cannot be read"):
            path = path / CONFIG_FILE if path.is_dir() else path
        with refusing(f"{path} cannot be read"), path.open("rb") as stream:
            name, data = path.name, stream.read(MAX_CONFIG_BYTES + 1)
    else:
        return "the config", source.to_dict() if hasattr(source, "to_dict") else source
    if len(data) > MAX_CONFIG_BYTES:
        raise TokcoreError(
            f"{name} is over {MAX_CONFIG_BYTES >> 20} MB, so it cannot be a model config."
        )
    return name, parse_json(data, name, encoding)


def _folder_of(source: object) -> Path | None:
    """A config with another name may lie among the files of unrelated models."""
    place = getattr(source, "name_or_path", source)
    if not isinstance(place, str | os.PathLike) or not place:
        return None
    path = Path(place).expanduser()
    return path if path.is_dir() else path.parent if path.name == CONFIG_FILE else None
