"""An edit as an object of the `tokenizers` or `transformers` class that it started from."""

from __future__ import annotations

import copy
import sys
from typing import Any

import orjson

from tokcore.edit.draft import Draft
from tokcore.errors import refusing
from tokcore.formats.library_objects import engine_of

_COPIES_OF_THE_VOCABULARY = ("_vocab", "_vocab_scores", "_merges", "vocab", "merges")


def snapshot(original: Any) -> Any:
    """The object's settings as they are now, since its owner may go on to change it."""
    return _with_engine(original, engine_of(original), None)


def as_library_object(original: Any, draft: Draft) -> Any:
    """A new object of the same class and settings that holds the draft."""
    spec = draft.to_spec()
    with refusing("The edited tokenizer cannot be built"):
        engine = sys.modules["tokenizers"].Tokenizer.from_buffer(orjson.dumps(spec))
    engine.encode_special_tokens = engine_of(original).encode_special_tokens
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
    """A deep copy with another engine. The class's constructor would rebuild the pipeline."""
    stand_ins = {id(engine_of(original)): engine}
    held = getattr(original, "__dict__", {})
    for holder in (held, held.get("init_kwargs", {})):
        for key in _COPIES_OF_THE_VOCABULARY:
            if isinstance(old := holder.get(key), list | dict):
                part = "merges" if "merges" in key else "vocab"
                stand_ins[id(old)] = old if model is None else model.get(part, [])
    return copy.deepcopy(original, stand_ins)
