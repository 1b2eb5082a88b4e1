"""The configs and chat templates in a tokenizer's folder."""

import json
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Any

from tokcore.errors import refusing
from tokcore.formats import limits
from tokcore.formats.detection import File
from tokcore.tokenizer.pipeline import Json
from tokcore.tokenizer.saving import CONFIG_FILE, TEMPLATE_FILE, TEMPLATE_FOLDER
from tokcore.tokenizer.source import SENTENCE_CONFIG

SPECIALS_FILE = "special_tokens_map.json"
ADDED_FILE = "added_tokens.json"
_TEMPLATE_JSON_FILE = "chat_template.json"
_NAMES = (CONFIG_FILE, SPECIALS_FILE, ADDED_FILE, _TEMPLATE_JSON_FILE, TEMPLATE_FILE)
_MAX_BYTES = 20 * 2**20
FLAGS = ("single_word", "lstrip", "rstrip", "normalized", "special")


def is_companion(path: str, *, beside: bool = False) -> bool:
    """With `beside`, the path has to start in the tokenizer's own folder."""
    start = "" if beside else "(.*/)?"
    names = "|".join([*map(re.escape, _NAMES), SENTENCE_CONFIG.pattern])
    return bool(re.fullmatch(rf"{start}({names}|{TEMPLATE_FOLDER}/[^/]+\.jinja)", path))


def added_token(content: str, token_id: int, *, special: bool = True) -> Json:
    return {"id": token_id, "content": content, **dict.fromkeys(FLAGS, False), "special": special}


@dataclass(frozen=True)
class Companions:
    config: Json = field(default_factory=dict)
    """With special tokens as plain strings."""
    chat_templates: dict[str, str] = field(default_factory=dict)
    declared: list[Json] = field(default_factory=list)
    """The added tokens whose ids the configs state."""

    @property
    def special_tokens(self) -> list[str]:
        named = [value for key, value in self.config.items() if key.endswith("_token")]
        for key in ("additional_special_tokens", "extra_special_tokens"):
            listed = self.config.get(key) or []
            named += listed.values() if isinstance(listed, dict) else listed
        return [token for token in named if isinstance(token, str)]

    def added_tokens(self, id_of: Mapping[str, int], specials: Collection[str]) -> list[Json]:
        """For a vocabulary that does not say which of its tokens are special, or lacks some."""
        marked = {*specials, *self.special_tokens}
        added = {token: added_token(token, id_of[token]) for token in marked & id_of.keys()}
        for token in self.declared:
            content = token["content"]
            special = token["special"] or content in marked
            added[content] = token | {"id": id_of.get(content, token["id"]), "special": special}
        return sorted(added.values(), key=lambda token: token["id"])


def read_companions(files: Sequence[File]) -> Companions:
    found = {file.path: read_config(file) for file in files}
    with refusing(f"{', '.join(found)} cannot be read as a config"):
        config = found.get(SPECIALS_FILE, {}) | found.get(CONFIG_FILE, {})
        config |= _sentence_limit(found)
        declared = [
            added_token(token, int(token_id), special=False)
            for token, token_id in found.get(ADDED_FILE, {}).items()
        ]
        for token_id, token in (config.pop("added_tokens_decoder", None) or {}).items():
            flags = {flag: bool(token.get(flag)) for flag in FLAGS}
            declared.append(added_token(str(token["content"]), int(token_id)) | flags)
        limits.check(CONFIG_FILE, len(declared), limits.MAX_ADDED_TOKENS, "added tokens")
        limits.check_tokens(CONFIG_FILE, (), (abs(token["id"]) for token in declared))
        templates = named_templates(config.pop("chat_template", None))
        templates |= named_templates(found.get(_TEMPLATE_JSON_FILE, {}).get("chat_template"))
        for path, template in found.items():
            if path.endswith(".jinja"):
                name = "default" if path == TEMPLATE_FILE else PurePosixPath(path).stem
                templates |= named_templates({name: template})
        plain = {key: _plain(value) if "_token" in key else value for key, value in config.items()}
        return Companions(plain, templates, [token for token in declared if token["content"]])


def named_templates(stored: Any) -> dict[str, str]:
    """From a string, a list of names with templates, or a mapping."""
    if isinstance(stored, str):
        stored = {"default": stored}
    elif isinstance(stored, list):
        stored = {each["name"]: each["template"] for each in stored}
    # Names become file names on saving. Jinja reads every line ending as a line feed.
    return {
        re.sub(r"[^\w-]", "_", name): template.replace("\r\n", "\n")
        for name, template in (stored or {}).items()
    }


def _sentence_limit(found: Mapping[str, Any]) -> Json:
    """sentence-transformers passes `max_seq_length` to the tokenizer as `model_max_length`."""
    names = sorted(filter(SENTENCE_CONFIG.fullmatch, found))
    limit = found[names[0]].get("max_seq_length") if names else None
    return {} if limit is None else {"model_max_length": limit}


def read_config(file: File) -> Any:
    limits.check_size(file.name, len(file.data), _MAX_BYTES)
    if file.name.endswith(".jinja"):
        return file.text
    file.form()
    # Not orjson: `model_max_length` is often past 64 bits.
    with refusing(f"{file.name} is not valid JSON"):
        return dict(json.loads(file.text))


def _plain(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_plain, value))
    return value.get("content", value) if isinstance(value, dict) else value
