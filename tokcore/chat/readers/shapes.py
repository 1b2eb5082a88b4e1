"""Recognising a request in a record, and which API it is for."""

from typing import Any

from tokcore.chat.readers import bedrock_logs, datasets, logs
from tokcore.chat.readers.replies import api_of_response, unwrapped
from tokcore.chat.readers.values import fields, items, parsed
from tokcore.chat.request import Api
from tokcore.tokenizer.pipeline import Json

KeyPath = tuple[str, ...]

CHAT_KEYS = ("messages", "conversations", "conversation")
RESPONSE_KEYS: KeyPath = ("response", "response_body", "result", "completion", "reply", "output")
RESPONSE_KEYS += ("outputs", "responseBody", "choices")
_HOLDERS: KeyPath = ("request", "body", "params", "request_body", "proxy_server_request", "kwargs")
_HOLDERS += ("input", "inputs", "inputBodyJson", "modelInput", "json", "payload", "req")
_HOLDERS += ("requestBody",)
_PROMPT_KEYS = (*CHAT_KEYS, "contents", "instruction", *datasets.CHOSEN)
TELLING_KEYS = frozenset((*_PROMPT_KEYS, *_HOLDERS, *RESPONSE_KEYS, "candidates", "stop_reason"))
_SENT = ("prompt_tokens", "input_tokens", "promptTokens", "inputTokens")
TELLING_KEYS |= {"usage", "schemaType", *_SENT, *(f"usage.{key}" for key in _SENT)}
"""A record with none of these keys is not a request."""

_MAX_DEPTH = 3
_ANSWER_KEYS = ("choices", "output", "content", "candidates")
_RESPONSES_KEYS = ("instructions", "previous_response_id", "tools", "max_output_tokens")
_BEDROCK_KEYS = ("modelId", "toolConfig", "inferenceConfig", "outputConfig", "promptVariables")
_ANTHROPIC_KEYS = ("anthropic_version", "output_config", "output_format", "mcp_servers", "thinking")


def locate(record: Json) -> KeyPath:
    """The keys that lead to the record's prompt, or to its response if that is all it holds."""
    if TELLING_KEYS.isdisjoint(record):
        return ()
    record = fields(record)
    if bedrock_logs.is_invocation(record):
        return ("input",)
    if datasets.is_preference(record):
        return (next(filter(record.__contains__, datasets.CHOSEN)),)
    if logs.is_langfuse(record):
        return ("input",)
    if path := _prompt_path(record, 0):
        return path
    if record.keys() & {"completion", "response"} and is_chat(parsed(record.get("prompt"))):
        return ("prompt",)
    if datasets.is_alpaca(record):
        return ("instruction",)
    if logs.is_litellm(record):
        return ("messages",)
    if api_of_response(record) and {"usage", "usageMetadata", "object"} & record.keys():
        return (next(filter(record.__contains__, _ANSWER_KEYS), "usage"),)
    for key in filter(record.__contains__, ("response", "result", "error")):
        is_result = "custom_id" in record and not isinstance(parsed(record[key]), str)
        if is_result or (api_of_response(fields(unwrapped(record[key]))) and _is_bare(record)):
            return (key,)
    if logs.states_usage(record):
        if isinstance(record.get("prompt"), str):
            return ("prompt",)
        # A text under another name must not be passed over.
        return ("usage",) if logs.has_only_labels(record) else ()
    is_pair = all(isinstance(record.get(key), str) for key in ("prompt", "completion"))
    return ("prompt",) if is_pair else ()


def _is_bare(record: Json) -> bool:
    return record.keys().isdisjoint(("prompt", "question", "query", "input", "request"))


def _prompt_path(body: Json, depth: int) -> KeyPath:
    if key := next((key for key in CHAT_KEYS if is_chat(parsed(body.get(key)))), None):
        return (key,)
    contents = parsed(body.get("contents"))
    has_parts = any(isinstance(each, dict) and "parts" in each for each in items(contents))
    if has_parts or (contents and ("model" in body or "config" in body)):
        return ("contents",)
    if depth and "parts" in fields(body.get("content")):
        return ("content",)
    for key in _HOLDERS if depth < _MAX_DEPTH else ():
        if key in body and (below := _prompt_path(fields(body[key]), depth + 1)):
            return (key, *below)
    given = body.get("input")
    if isinstance(given, str | list) and "instruction" not in body:
        named = "model" in body or not body.keys().isdisjoint(_RESPONSES_KEYS)
        if named or depth or is_chat(given):
            return ("input",)
    if depth and "model" in body:
        return next(((key,) for key in ("prompt", *_RESPONSES_KEYS[:2]) if key in body), ())
    return ()


def is_chat(value: object) -> bool:
    if not (isinstance(value, list) and value and isinstance(value[0], dict)):
        return False
    opening = value[0]
    return (
        "role" in opening
        or ("from" in opening and "value" in opening)
        or datasets.is_langchain(opening)
    )


def api_of_request(body: Json, url: str, model: str, answered_by: Any) -> Api:
    if "messages" in body:
        if "/converse" in url or answered_by == "bedrock" or body.keys() & _BEDROCK_KEYS:
            return "bedrock"
        is_anthropic = "/messages" in url or answered_by == "anthropic"
        is_anthropic |= "claude" in model and "/chat/" not in url
        return "anthropic" if is_anthropic or body.keys() & _ANTHROPIC_KEYS else "chat"
    if "contents" in body:
        return "gemini"
    if "input" not in body and isinstance(body.get("prompt"), str | list):
        return "completions"
    given = body.get("input")
    is_plain = isinstance(given, list) and not any(isinstance(each, dict) for each in given)
    embeds = "embed" in url or "embed" in model or answered_by == "embeddings"
    embeds |= not body.keys().isdisjoint(("encoding_format", "dimensions"))
    return "embeddings" if embeds or (is_plain and len(items(given)) > 1) else "responses"
