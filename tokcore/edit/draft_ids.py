"""Every place outside the vocabulary where a tokenizer's files name a token or an id."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from tokcore.tokenizer.pipeline import Json, steps

Slot = tuple[Any, int | str, str | None]
"""A list or dict, the key under which it holds an id, and that token's spelling if it says."""


def id_slots(frame: Json, config: Json) -> Iterator[Slot]:
    """The ids in a tokenizer.json and in its config."""
    for token in frame.get("added_tokens") or ():
        yield token, "id", token["content"]
    if frame["model"].get("unk_id") is not None:
        yield frame["model"], "unk_id", None
    if padding := frame.get("padding"):
        yield padding, "pad_id", padding.get("pad_token")
    for step in steps(frame.get("post_processor")):
        yield from _post_processor_slots(step)
    for key, value in config.items():
        if key.endswith("_token_id") and isinstance(value, int):
            yield config, key, None
        elif key.endswith(("_token_id", "_token_ids")) and isinstance(value, list):
            yield from ((value, index, None) for index in range(len(value)))


def _post_processor_slots(processor: Json) -> Iterator[Slot]:
    for role in ("cls", "sep"):
        if role in processor:
            yield processor[role], 1, processor[role][0]
    for special in processor.get("special_tokens", {}).values():
        for index, spelling in enumerate(special["tokens"][: len(special["ids"])]):
            yield special["ids"], index, spelling


def named_tokens(frame: Json, config: Json) -> Iterator[str]:
    """The spellings that the model or the config gives a role, such as `pad_token`."""
    roles = [frame["model"].get("unk_token")]
    for key, value in config.items():
        if key.endswith("_token"):
            roles.append(value)
        elif key.endswith(("_special_tokens", "_tokens_decoder")):
            roles += value.values() if isinstance(value, dict) else _listed(value)
    yield from filter(None, map(_content, roles))


def renumber(
    frame: Json, config: Json, by_name: Mapping[str, int], by_id: Mapping[int, int]
) -> None:
    """Rewrite ids in place. A token's name decides where there is one, which mends a stale id."""
    for holder, key, spelling in id_slots(frame, config):
        holder[key] = by_name.get(spelling or "", by_id.get(holder[key], holder[key]))
    if isinstance(listed := config.get("added_tokens_decoder"), dict):
        config["added_tokens_decoder"] = {
            str(by_name[name]): token
            for token in listed.values()
            if (name := _content(token)) in by_name
        }


def _listed(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def _content(token: object) -> str:
    content = token.get("content") if isinstance(token, dict) else token
    return content if isinstance(content, str) else ""
