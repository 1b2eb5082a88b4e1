"""Gemini's generateContent, as REST and Google's SDK write it."""

import re
from collections.abc import Collection
from typing import Any

from tokcore.chat.readers.draft import ENCRYPTED, STORED, RequestDraft
from tokcore.chat.readers.openai_chat import usual_role
from tokcore.chat.readers.values import as_text, first, items, label, parsed, snake_fields
from tokcore.tokenizer.pipeline import Json

_CHOICES = {"ANY": "required", "NONE": "none"}
_SCHEMAS = ("response_json_schema", "response_schema")
_USED = ("contents", "system_instruction", "tools", "cached_content", *_SCHEMAS)


def read_request(given: Json, draft: RequestDraft) -> Collection[str]:
    body = snake_fields(given)
    for key in ("config", "generation_config"):
        config = snake_fields(body.get(key))
        draft.name_rest(config, (*_USED, "stop_sequences", "labels", "http_options"))
        body |= config
    draft.image_detail = label(body, "media_resolution") or ""
    if system := body.get("system_instruction"):
        draft.open("system")
        _read_parts(parsed(system) if "parts" in snake_fields(system) else system, draft)
    role = None
    for content in items(parsed(body.get("contents"))):
        is_turn = isinstance(content, dict) and "parts" in content
        if is_turn or role is None:  # The SDK makes one user's turn of bare parts.
            role = usual_role(label(content, "role") or "user") if is_turn else "user"
            draft.open(role)
        _read_parts(content, draft)
    if not re.search(r"gemini-[12]", draft.model) and _has_sealed_thoughts(body.get("contents")):
        draft.skip("reasoning", ENCRYPTED)
    for tool in items(body.get("tools")):
        _read_tool(snake_fields(tool), draft)
    calling = snake_fields(snake_fields(body.get("tool_config")).get("function_calling_config"))
    draft.settings["tool_choice"] = _CHOICES.get(str(calling.get("mode")), "auto")
    if schema := first(body, *_SCHEMAS):
        draft.settings["response_format"] = {"schema": schema}
    if "cached_content" in body:
        draft.skip("cachedContent", STORED)
    used = (*_USED, "config", "generation_config")
    return [key for key in given if snake_fields({key: 0}).keys() <= {*used}]


def read_candidates(response: Json, draft: RequestDraft) -> list[Any]:
    """Reads the first candidate, and returns the others."""
    candidates = items(response.get("candidates"))
    if candidates and (content := snake_fields(snake_fields(candidates[0]).get("content"))):
        draft.open("assistant")
        _read_parts({"parts": []} | content, draft)
    return [{"candidates": [other]} for other in candidates[1:]]


def _has_sealed_thoughts(contents: Any) -> bool:
    """From Gemini 3 on, the thoughts behind a signature in the current turn are billed as input."""
    for content in map(snake_fields, reversed(items(parsed(contents)))):
        parts = list(map(snake_fields, items(content.get("parts"))))
        if any("thought_signature" in part for part in parts):
            return True
        if content.get("role") != "model" and any("text" in part for part in parts):
            break
    return False


def _read_parts(content: Any, draft: RequestDraft) -> None:
    if isinstance(content, dict) and "parts" in content:
        draft.name_rest(content, ("parts",))
        content = content["parts"]
    for part in items(content):
        draft.block(part)


def _read_tool(tool: Json, draft: RequestDraft) -> None:
    for declaration in map(snake_fields, items(tool.pop("function_declarations", None))):
        if schema := declaration.pop("parameters_json_schema", None):
            declaration["parameters"] = schema
        draft.function(declaration)
    for name in tool:
        draft.built_in_tool(name)


def read_block(block: Json, draft: RequestDraft) -> Collection[str] | None:
    if "type" in block:
        return None
    part = snake_fields(block)
    if part.get("thought"):
        draft.think(part.get("text"))
        return ("text",)
    kinds = ("function_call", "function_response", "inline_data", "file_data")
    kind = next(filter(part.__contains__, kinds), None)
    if kind is None:
        return None
    inner = snake_fields(part[kind])
    if kind == "function_call":
        draft.call(inner.get("name"), inner.get("args"), inner.get("id"))
    elif kind == "function_response":
        said = [as_text(inner.get("response", {})), *items(inner.get("parts"))]
        draft.result(said, inner.get("id"), inner.get("name"))
    else:
        _read_media(inner, snake_fields(part.get("media_resolution")).get("level"), draft)
    draft.name_rest(inner, ("name", "args", "response", "parts", "data", "file_uri"))
    return [key for key in block if kind in snake_fields({key: 0})]


def _read_media(media: Json, level: Any, draft: RequestDraft) -> None:
    kind = str(media.get("mime_type")).partition("/")[0]
    if kind == "image":
        draft.image(media.get("data"), level)
    else:
        draft.media(kind if kind in ("audio", "video") else "file")
