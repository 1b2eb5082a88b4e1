"""A model's configs after an edit of its vocabulary."""

from __future__ import annotations

import copy
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from tokcore.errors import TokcoreError, refusing
from tokcore.tokenizer import Tokenizer
from tokcore.tokenizer.pipeline import Json
from tokcore.tokenizer.spelling import show_bytes
from tokcore.weights.architectures import pooled_id
from tokcore.weights.checkpoint import Checkpoint, TextConfig
from tokcore.weights.configs import (
    CONFIG_FILE,
    GENERATION_FILE,
    SIZE_KEYS,
    Keys,
    parts,
    read_json,
    size_of,
)
from tokcore.weights.rows import IdChanges
from tokcore.weights.token_ids import OTHER_MODALITY, DeletedIdError, holds_ids, ids_in, renumbered

PROCESSOR_FILES = (
    "preprocessor_config.json",
    "processor_config.json",
    "video_preprocessor_config.json",
)
_COPIES_OF_THE_SIZE = (
    *("_vocab_size", "decoder_vocab_size", "src_vocab_size", "tgt_vocab_size", "n_words"),
    *("output_vocab_size", "text_vocab_size", "vocab_size_per_layer_input"),
)
_UNPADDED = "unpadded_vocab_size"


@dataclass(frozen=True)
class _Setting:
    file: str
    keys: Keys
    key: str
    value: Any

    @property
    def label(self) -> str:
        return f"{'.'.join([*self.keys, self.key])} in {self.file}"


def table_sizes(text: TextConfig) -> set[int]:
    """The numbers of rows that a token table may have."""
    unpadded = text.part.get(_UNPADDED)
    return {text.rows, unpadded} if type(unpadded) is int else {text.rows}


class ConfigUpdater:
    """The sizes and token ids in a model's configs that belong to one vocabulary."""

    def __init__(self, checkpoint: Checkpoint) -> None:
        self._checkpoint = checkpoint
        files, text = checkpoint.files, checkpoint.text
        others = [name for name in (GENERATION_FILE, *PROCESSOR_FILES) if name in files.names]
        self._stored = {CONFIG_FILE: checkpoint.stated} | {n: read_json(files, n) for n in others}
        self._sizes: list[_Setting] = []
        self._ids: list[_Setting] = []
        # The outer ids describe what the model generates, which may be another vocabulary.
        generates_text = not any(
            keys in (("decoder",), ("decoder_config",)) and size_of(part) not in (None, text.rows)
            for keys, part in parts(text.full)
        )
        for setting in _settings(text, self._stored):
            if holds_ids(setting.key) and (setting.keys or generates_text):
                self._ids.append(setting)
            elif setting.file == CONFIG_FILE and _states_size(setting, text):
                self._sizes.append(setting)

    def token_ids(self) -> set[int]:
        found: set[int] = set()
        for setting in self._ids:
            with refusing(f"{setting.label} cannot be understood"):
                found.update(ids_in(setting.key, setting.value))
        return found

    def updated(self, changes: IdChanges, source: Tokenizer) -> dict[str, Json]:
        """Each config by its file's name. A default is written out only if it changes."""
        configs, text = copy.deepcopy(self._stored), self._checkpoint.text

        def new_id(old: int) -> int | None:
            # An id past the table marks a place in the input, and has to stay past it.
            outside = old + changes.rows - text.rows if old >= text.rows else None
            return changes.old_to_new.get(old, outside)

        values = [(setting, changes.rows) for setting in self._sizes]
        for setting in self._ids:
            try:
                values.append((setting, renumbered(setting.key, setting.value, new_id)))
            except DeletedIdError as error:
                raise _deleted(setting, error.args[0], source) from None
        if (end := pooled_id(self._checkpoint, changes)) is not None:
            values.append((_Setting(CONFIG_FILE, text.keys, "eos_token_id", None), end))
        for setting, value in values:
            if value != setting.value:
                self._part(configs[setting.file], setting.keys)[setting.key] = value
        return configs

    def _part(self, config: Json, keys: Keys) -> Json:
        """A part that the file omits is written whole, since its class may depend on that."""
        defaults = self._checkpoint.text.full
        for key in keys:
            defaults = defaults.get(key) or {}
            config[key] = config.get(key) or copy.deepcopy(defaults)
            config = config[key]
        return config


def _settings(text: TextConfig, stored: dict[str, Json]) -> Iterator[_Setting]:
    """Every setting outside the parts that have a vocabulary of their own."""
    for file, config in (stored | {CONFIG_FILE: text.full}).items():
        foreign: list[Keys] = []
        for keys, part in parts(config):
            if size_of(part) not in (None, text.rows) and keys != text.keys[: len(keys)]:
                foreign.append(keys)
            if not any(keys[: len(outer)] == outer for outer in foreign):
                yield from (_Setting(file, keys, key, value) for key, value in part.items())


def _states_size(setting: _Setting, text: TextConfig) -> bool:
    if type(setting.value) is not int or OTHER_MODALITY.search(".".join(setting.keys)):
        return False
    if setting.key in (*SIZE_KEYS, _UNPADDED):
        return True
    return setting.key in _COPIES_OF_THE_SIZE and setting.value == text.rows


def _deleted(setting: _Setting, old_id: int, source: Tokenizer) -> TokcoreError:
    token = show_bytes(source.bytes_of([old_id])[0])
    return TokcoreError(
        f"The edit deletes {token!r} (id {old_id:,}), which the model needs as {setting.label}. "
        "Keep that token, or add it again in a later step."
    )
