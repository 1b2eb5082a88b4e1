"""Every place outside the vocabulary where a tokenizer's files name a token or an id."""

from collections.abc import Iterator, Mapping
from typing import Any

from tokcore.tokenizer.pipeline import Json, Pipeline, steps

Slot = tuple[Any, int | str, str | None]
"""A list or dict, the key under which it holds an id, and that token's spelling if it is given."""


def id_slots(pipeline: Pipeline, config: Mapping[str, Any]) -> Iterator[Slot]:
    """The ids in a tokenizer.json and in its config."""
    for token in pipeline.added_tokens:
        yield token, "id", token["content"]
    if pipeline.model.get("unk_id") is not None:
        yield pipeline.model, "unk_id", None
    if pipeline.padding:
        yield pipeline.padding, "pad_id", pipeline.padding.get("pad_token")
    for step in steps(pipeline.post_processor):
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


def configured_tokens(config: Mapping[str, Any]) -> Iterator[str]:
    """The tokens that a config assigns to a role, such as `pad_token`."""
    roles = []
    for key, value in config.items():
        if key.endswith("_token"):
            roles.append(value)
        elif key.endswith(("_special_tokens", "_tokens_decoder")):
            roles += value.values() if isinstance(value, dict) else _listed(value)
    yield from filter(None, map(_content, roles))


def renumber(
    pipeline: Pipeline, config: Json, by_name: Mapping[str, int], by_id: Mapping[int, int]
) -> None:
    """Rewrite ids in place, so pass copies. Tokens are looked up by spelling first, then by id."""
    for holder, key, spelling in id_slots(pipeline, config):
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
