"""Tokenizer objects of `tokenizers` and `transformers`: read, and returned as the same class."""

from __future__ import annotations

import copy
import sys
from pathlib import PurePath
from typing import Any

import orjson

from tokcore.edit.draft import Draft
from tokcore.edit.draft_reader import SpecParts
from tokcore.errors import TokcoreError, refusing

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
_COPIES_OF_THE_VOCABULARY = ("_vocab", "_vocab_scores", "_merges", "vocab", "merges")


def is_library_object(value: object) -> bool:
    # By module name, so that asking imports neither library.
    packages = {kind.__module__.partition(".")[0] for kind in type(value).__mro__}
    return bool(packages & {"tokenizers", "transformers"})


def read_library_object(original: Any) -> SpecParts:
    """With its padding, truncation and dropout, which a Tokenizer would leave out."""
    with refusing("The tokenizer object cannot be read"):
        spec = orjson.loads(_engine_of(original).to_str())
    name = PurePath(getattr(original, "name_or_path", "")).name or "tokenizer"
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
    return SpecParts(name, spec, copy.deepcopy(config), dict(templates))


def snapshot(original: Any) -> Any:
    """The object's settings as they are now, since its owner may go on to change it."""
    return _with_engine(original, _engine_of(original), None)


def as_library_object(original: Any, draft: Draft) -> Any:
    """A new object of the same class and settings that holds the draft."""
    spec = draft.to_spec()
    with refusing("The edited tokenizer cannot be built"):
        engine = sys.modules["tokenizers"].Tokenizer.from_buffer(orjson.dumps(spec))
    engine.encode_special_tokens = _engine_of(original).encode_special_tokens
    edited = _with_engine(original, engine, spec["model"])
    if options := getattr(edited, "init_kwargs", None):
        # `save_pretrained` writes these out, and they describe the source.
        for key in ("vocab", "merges", "vocab_file", "merges_file", "tokenizer_file"):
            options.pop(key, None)
        if "vocab_size" in options:
            options["vocab_size"] = int(draft.ids[-1]) + 1
        options["added_tokens_decoder"] = edited.added_tokens_decoder
        edited.vocab_file = None
    return edited


def _with_engine(original: Any, engine: Any, model: dict[str, Any] | None) -> Any:
    """A deep copy but for the engine. The class's constructor would rebuild the pipeline."""
    stand_ins = {id(_engine_of(original)): engine}
    held = getattr(original, "__dict__", {})
    for holder in (held, held.get("init_kwargs", {})):
        for key in _COPIES_OF_THE_VOCABULARY:
            if isinstance(old := holder.get(key), list | dict):
                part = "merges" if "merges" in key else "vocab"
                stand_ins[id(old)] = old if model is None else model.get(part, [])
    return copy.deepcopy(original, stand_ins)


def _engine_of(original: Any) -> Any:
    engine = getattr(original, "_tokenizer", original)
    if not isinstance(engine, sys.modules["tokenizers"].Tokenizer):
        raise TokcoreError(
            f"A {type(original).__name__} has no `tokenizers` engine to edit. "
            "Give the folder that it was loaded from instead."
        )
    return engine
