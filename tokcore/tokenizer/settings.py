"""A pipeline's settings in one form, so that two ways to write the same thing compare equal."""

import hashlib
import json
from collections.abc import Mapping
from typing import Any, NamedTuple

from tokcore.tokenizer.pipeline import Json, Pipeline, steps

# What `tokenizers` assumes where a file is silent.
_DEFAULTS: dict[str, Json] = {
    "BPE": {"fuse_unk": False, "byte_fallback": False, "ignore_merges": False},
    "Unigram": {"byte_fallback": False},
    "ByteLevel": {"use_regex": True},
    "Metaspace": {"prepend_scheme": "always", "split": True},
    "Punctuation": {"behavior": "Isolated"},
    "truncation": {"direction": "Right"},
}
# Ids are left out: they follow the vocabulary, and are checked against it.
_LEFT_OUT = ("type", "unk_id", "special_tokens", "pad_id", "str_rep")
_EMPTY_MEANS_UNSET = ("continuing_subword_prefix", "end_of_word_suffix", "dropout")


class StepSettings(NamedTuple):
    type: str
    settings: Mapping[str, str]

    def __str__(self) -> str:
        listed = ", ".join(f"{name}={value}" for name, value in self.settings.items())
        return f"{self.type}({listed})" if listed else self.type


def settings_of(pipeline: Pipeline) -> dict[str, list[StepSettings]]:
    """Each stage's steps, in the order in which a text meets them."""
    decoders = [
        # The ByteLevel decoder stores the pre-tokenizer's settings, and reads none of them.
        {"type": "ByteLevel"} if step.get("type") == "ByteLevel" else step
        for step in steps(pipeline.decoder)
    ]
    stages = {
        "normalizer": steps(pipeline.normalizer),
        "pre_tokenizer": steps(pipeline.pre_tokenizer),
        "model": [pipeline.model | {"unk_token": pipeline.unk_token}],
        "post_processor": steps(pipeline.post_processor),
        "decoder": decoders,
        "truncation": [{"type": "truncation", **pipeline.truncation}]
        if pipeline.truncation
        else [],
        "padding": [{"type": "padding", **pipeline.padding}] if pipeline.padding else [],
    }
    return {name: list(map(_step, described)) for name, described in stages.items()}


def added_token_flags(pipeline: Pipeline, *, normalized: bool) -> dict[str, str]:
    """How each added token is found in a text, such as `lstrip, normalized`."""
    flags = ["single_word", "lstrip", "rstrip", *["normalized"] * normalized]
    return {
        token["content"]: ", ".join(flag for flag in flags if token.get(flag))
        for token in pipeline.added_tokens
    }


def token_roles(config: Mapping[str, Any]) -> dict[str, str]:
    """What a config calls its `bos_token`, `eos_token` and so on."""
    named = {
        role: token.get("content") if isinstance(token, dict) else token
        for role, token in config.items()
        if role.endswith("_token")
    }
    return {role: token for role, token in sorted(named.items()) if isinstance(token, str)}


def _step(described: Json) -> StepSettings:
    kind = str(described.get("type", "unnamed"))
    settings = _DEFAULTS.get(kind, {}) | described if len(described) > 1 else described
    if kind == "Metaspace" and settings.pop("add_prefix_space", None) is False:
        settings["prepend_scheme"] = "never"
    return StepSettings(
        kind,
        {
            name: _value(name, value)
            for name, value in sorted(settings.items())
            if name not in _LEFT_OUT
            and value is not None
            and (value or name not in _EMPTY_MEANS_UNSET)
        },
    )


def _value(name: str, value: Any) -> str:
    if name == "precompiled_charsmap":
        return f"sha256:{hashlib.sha256(str(value).encode()).hexdigest()[:12]}"
    if name in ("cls", "sep"):
        return str(value[0])
    if name in ("single", "pair"):
        return " ".join(map(_template_part, value))
    if name == "pattern" and "Regex" in value:
        return f"/{value['Regex']}/"
    if name == "pattern":
        value = value.get("String")
    return json.dumps(value, ensure_ascii=False, sort_keys=True)


def _template_part(part: Json) -> str:
    ((kind, piece),) = part.items()
    name = f"${piece['id']}" if kind == "Sequence" else str(piece["id"])
    return f"{name}:{piece['type_id']}" if piece.get("type_id") else name
