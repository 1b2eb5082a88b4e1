"""Tokenizer objects of `tokenizers` and `transformers`: read in, and given back in kind."""

from __future__ import annotations

import copy
import sys
from pathlib import PurePath
from typing import Any

import orjson

from tokcore.edit.draft import Draft
from tokcore.edit.draft_reading import Parts
from tokcore.errors import TokcoreError, refusing

_SETTINGS = (
    "clean_up_tokenization_spaces",
    "model_input_names",
    "model_max_length",
    "padding_side",
    "split_special_tokens",
    "truncation_side",
)
_COPIES_OF_THE_VOCABULARY = ("_vocab", "_vocab_scores", "_merges", "vocab", "merges")


def is_foreign(value: object) -> bool:
    # By module name, so that asking imports neither library.
    packages = {kind.__module__.partition(".")[0] for kind in type(value).__mro__}
    return bool(packages & {"tokenizers", "transformers"})


def read_foreign(foreign: Any) -> Parts:
    """With its padding, truncation and dropout, which a Tokenizer would leave out."""
    with refusing("The tokenizer object cannot be read"):
        spec = orjson.loads(_engine_of(foreign).to_str())
    name = PurePath(getattr(foreign, "name_or_path", "")).name or "tokenizer"
    config = {key: getattr(foreign, key) for key in _SETTINGS if hasattr(foreign, key)}
    config |= getattr(foreign, "special_tokens_map", {})
    if extra := getattr(foreign, "extra_special_tokens", None):
        config["extra_special_tokens"] = list(map(str, extra))
    templates = getattr(foreign, "chat_template", None) or {}
    if isinstance(templates, str):
        templates = {"default": templates}
    return Parts(name, spec, copy.deepcopy(config), dict(templates))


def snapshot(foreign: Any) -> Any:
    """The object's settings as they are now, since its owner may go on to change it."""
    return _with_engine(foreign, _engine_of(foreign), None)


def in_kind(foreign: Any, draft: Draft) -> Any:
    """A new object of the same class and settings that holds the draft."""
    spec = draft.to_spec()
    with refusing("The edited tokenizer cannot be built"):
        engine = sys.modules["tokenizers"].Tokenizer.from_buffer(orjson.dumps(spec))
    engine.encode_special_tokens = _engine_of(foreign).encode_special_tokens
    edited = _with_engine(foreign, engine, spec["model"])
    if options := getattr(edited, "init_kwargs", None):
        # `save_pretrained` writes these out, and they describe the source.
        for key in ("vocab", "merges", "vocab_file", "merges_file", "tokenizer_file"):
            options.pop(key, None)
        options["added_tokens_decoder"] = edited.added_tokens_decoder
        edited.vocab_file = None
    return edited


def _with_engine(foreign: Any, engine: Any, model: dict[str, Any] | None) -> Any:
    """A deep copy but for the engine. The class's constructor would rebuild the pipeline."""
    stand_ins = {id(_engine_of(foreign)): engine}
    held = getattr(foreign, "__dict__", {})
    for holder in (held, held.get("init_kwargs", {})):
        for key in _COPIES_OF_THE_VOCABULARY:
            if isinstance(old := holder.get(key), list | dict):
                part = "merges" if "merges" in key else "vocab"
                stand_ins[id(old)] = old if model is None else model.get(part, [])
    return copy.deepcopy(foreign, stand_ins)


def _engine_of(foreign: Any) -> Any:
    engine = getattr(foreign, "_tokenizer", foreign)
    if not isinstance(engine, sys.modules["tokenizers"].Tokenizer):
        raise TokcoreError(
            f"A {type(foreign).__name__} has no `tokenizers` engine to edit. "
            "Give the folder that it was loaded from instead."
        )
    return engine
