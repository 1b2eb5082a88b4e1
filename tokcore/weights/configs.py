"""A model's JSON configs, their nested parts, and the values that they leave to the class."""

from __future__ import annotations

import json
import os
import re
import sys
from collections.abc import Iterator, Mapping
from contextlib import closing, suppress
from typing import Any

from tokcore.errors import TokcoreError, refusing
from tokcore.tokenizer.pipeline import Json
from tokcore.util.text import decode_text
from tokcore.util.worker import Worker
from tokcore.weights.files import ModelFiles

CONFIG_FILE = "config.json"
GENERATION_FILE = "generation_config.json"
SIZE_KEYS = ("vocab_size", "padded_vocab_size", "n_vocab")
USUAL_PADDING = 1024
"""Tables are padded to a multiple of at most about this, so that tensor cores are kept full."""

Keys = tuple[str, ...]
"""The keys that lead to a nested part; empty for the whole config."""

_DEFAULTS_SECONDS = 120
# Not `transformers.js_config` and other settings that are no part of the model.
_PART_KEY = re.compile(r"(?!quantization|generation)\w+_config")


def parse_json(data: bytes, name: str, encoding: str | None = None) -> Any:
    # Not orjson: configs that Python wrote may hold Infinity.
    with refusing(f"{name} is not valid JSON"):
        return json.loads(decode_text(data, name, encoding))


def read_json(files: ModelFiles, name: str) -> Json:
    if name not in files.names:
        raise TokcoreError(f"{files.name} has no {name}; give a model's folder or Hub id.")
    return parse_config(files.read_small(name), f"{name} of {files.name}")


def parse_config(data: bytes, name: str, encoding: str | None = None) -> Json:
    stored = parse_json(data, name, encoding)
    if not isinstance(stored, dict):
        raise TokcoreError(f"{name} is not a JSON object.")
    return stored


def json_bytes(config: object) -> bytes:
    return json.dumps(config, indent=2).encode() + b"\n"


def parts(config: Json, keys: Keys = ()) -> Iterator[tuple[Keys, Json]]:
    """The config and every object in it, outer ones first."""
    yield keys, config
    for key, value in config.items():
        if isinstance(value, dict) and key not in ("id2label", "label2id"):
            yield from parts(value, (*keys, key))


def size_of(part: Mapping[str, Any]) -> int | None:
    sizes = (part.get(key) for key in SIZE_KEYS)
    return next((size for size in sizes if type(size) is int and size > 0), None)


def with_defaults(config: Json) -> Json:
    """The config as `transformers` reads it.

    A nested config omits whatever equals its class's default, even `vocab_size`. A flat one that
    states its size and ids is complete, which spares most models the import.
    """
    nested = any(_PART_KEY.fullmatch(key) or "model_type" in part for key, part in _inner(config))
    flat = size_of(config) and any(key.endswith("_token_id") for key in config) and not nested
    if flat or not isinstance(config.get("model_type"), str):
        return config
    with closing(Worker()) as worker:
        task = "Reading the config with transformers"
        defaults = worker.call(task, _as_its_class_reads, config, seconds=_DEFAULTS_SECONDS)
    return _merged(defaults, config)


def _inner(config: Json) -> Iterator[tuple[str, Json]]:
    return ((key, part) for key, part in config.items() if isinstance(part, dict))


def _as_its_class_reads(config: Json) -> Json:
    """Runs in a process of its own, where PyTorch is hidden: its import would take seconds."""
    sys.modules["torch"] = None  # type: ignore[assignment]
    os.environ["HF_HUB_OFFLINE"] = "1"
    from transformers import CONFIG_MAPPING

    # A model with code of its own has no class here, or one that rejects its settings.
    with suppress(Exception):
        loaded = CONFIG_MAPPING[config["model_type"]].from_dict(config)
        return dict(json.loads(loaded.to_json_string(use_diff=False)))
    return {}


def _merged(defaults: Json, stated: Json) -> Json:
    merged = defaults | stated
    for key, part in _inner(defaults):
        if isinstance(own := stated.get(key) or {}, dict):
            merged[key] = _merged(part, own)
    return merged
