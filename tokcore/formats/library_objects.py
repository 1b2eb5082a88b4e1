"""Tokenizer objects of `tokenizers`, `transformers` and `tiktoken` as sources."""

import copy
import sys
from collections.abc import Mapping
from pathlib import Path, PurePath
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple, Protocol

import orjson

from tokcore.errors import TokcoreError, refusing
from tokcore.tokenizer import SourceFiles
from tokcore.tokenizer.pipeline import Json
from tokcore.tokenizer.saving import spec_files

_LIBRARIES = frozenset({"tiktoken", "tokenizers", "transformers"})
_SETTINGS = (
    "clean_up_tokenization_spaces",
    "model_input_names",
    "model_max_length",
    "padding_side",
    "split_special_tokens",
    "truncation_side",
)
_CLASS_SETTINGS = (
    *("add_prefix_space", "do_lower_case", "extra_ids", "language", "legacy"),
    *("predict_timestamps", "strip_accents", "task", "tokenize_chinese_chars"),
)
"""What a class of `transformers` rebuilds its stages from."""


class LibraryObject(Protocol):
    """A tokenizer of `tokenizers` or `transformers`, or a `tiktoken.Encoding`."""

    def decode(self, *args: Any, **kwargs: Any) -> Any: ...


class SpecParts(NamedTuple):
    """The arguments of `from_spec`."""

    name: str
    spec: Json
    config: Json
    chat_templates: Mapping[str, str]


def is_library_object(value: object) -> bool:
    return bool(_packages(value) & _LIBRARIES)


def engine_of(value: Any) -> Any:
    """The `tokenizers.Tokenizer` that the object is or holds; None if there is none."""
    if not is_library_object(value) or "tokenizers" not in sys.modules:
        return None
    engine = getattr(value, "_tokenizer", value)
    return engine if isinstance(engine, sys.modules["tokenizers"].Tokenizer) else None


def object_files(value: Any) -> SourceFiles:
    """Files with the object's ids as they are now, tokens added since loading included."""
    if engine_of(value) is not None:
        name, spec, config, templates = spec_parts(value)
        with refusing(f"The {type(value).__name__} object cannot be read"):
            return SourceFiles(name, spec_files(spec, config, templates))
    if "tiktoken" in _packages(value):
        from tokcore.formats.tiktoken_object import encoding_files

        return encoding_files(value)
    if hasattr(value, "get_vocab") and hasattr(value, "save_pretrained"):
        return _saved_files(value)
    hint = "; pass its .tokenizer" * hasattr(value, "tokenizer")
    raise TokcoreError(f"A {type(value).__name__} is not a tokenizer{hint}.")


def spec_parts(original: Any) -> SpecParts:
    """With its padding, truncation and dropout, which a Tokenizer would leave out."""
    with refusing(f"The {type(original).__name__} object cannot be read"):
        spec = orjson.loads(engine_of(original).to_str())
    config = {key: getattr(original, key) for key in _SETTINGS if hasattr(original, key)}
    if (options := getattr(original, "init_kwargs", None)) is not None:
        current = options | vars(original)
        config |= {key: current[key] for key in _CLASS_SETTINGS if key in current}
        config["tokenizer_class"] = type(original).__name__
    config |= getattr(original, "special_tokens_map", {})
    if extra := getattr(original, "extra_special_tokens", None):
        config["extra_special_tokens"] = list(map(str, extra))
    templates = getattr(original, "chat_template", None) or {}
    if isinstance(templates, str):
        templates = {"default": templates}
    return SpecParts(_name(original), spec, copy.deepcopy(config), dict(templates))


def _saved_files(original: Any) -> SourceFiles:
    """For a class of `transformers` that is written in Python, such as ByT5's."""
    unreadable = f"The {type(original).__name__} object cannot be read"
    with refusing(unreadable), TemporaryDirectory() as folder:
        original.save_pretrained(folder)
        paths = sorted(path for path in Path(folder).rglob("*") if path.is_file())
        files = {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}
    return SourceFiles(_name(original), files)


def _name(original: Any) -> str:
    return PurePath(getattr(original, "name_or_path", "")).name or "tokenizer"


def _packages(value: object) -> set[str]:
    # By module name, so that asking imports none of the libraries.
    return {kind.__module__.partition(".")[0] for kind in type(value).__mro__}
