"""What a log keeps around a request: Batch lines, and LiteLLM's and Langfuse's logs."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any
from urllib.parse import unquote

from tokcore.chat.readers.draft import RequestDraft
from tokcore.chat.readers.values import (
    as_time,
    fields,
    first,
    items,
    label,
    parsed,
    snake_fields,
    strings,
)
from tokcore.chat.request import Message
from tokcore.tokenizer.pipeline import Json

_TIMES: tuple[str, ...] = ("start_time", "timestamp", "time", "created_at", "created", "date", "ts")
_TIMES += ("create_time", "processed_time", "request_created_at", "datetime", "@timestamp")
_PARAMETERS = ("model_parameters", "modelParameters", "optional_params")
_MODEL_IN_URL = re.compile(r"/(?:models?|deployments)/([^/?]+?)(?::[a-zA-Z]{3,}|/|\?|$)")
_COUNTS: tuple[str, ...] = (
    "prompt_tokens",
    "completion_tokens",
    "input_tokens",
    "output_tokens",
    "cached_tokens",
)
_COUNTS += ("cache_read_input_tokens", "cache_creation_input_tokens", "input_cached_tokens")
_COUNTS += ("cache_read_tokens", "cache_write_tokens", "cached_input_tokens")
_MODELS = ("model", "model_name", "provided_model_name", "model_id")
_USAGE_PATH = re.compile(r"^usage\.(\w+\.)?")
_GROUPED = re.compile(r"\d{1,3}([,.'\s]\d{3})+")
_TEXT_KEY = re.compile(r"(text|question|query|content|messages?|answer|response|body)$", re.I)
_STATUSES = ("status_code", "statusCode", "status", "response_status")
_HTTP_ERROR = re.compile(r"[45]\d\d(\.0)?")
_LONGEST_LABEL = 100
_HOUR = 3600
_YEARS = range(2000, 2200)
"""Outside these, a time is a placeholder or some other number."""
_NO_ERROR = ("", "none", "null", "false", "nan", "0", "{}", "[]")
_BATCH_KEYS: tuple[set[str], ...] = (
    {"custom_id"},
    {"key", "request"},
    {"key", "response"},
    {"record_id", "model_input"},
)
_BATCH_KEYS += ({"processed_time", "request"},)  # Vertex AI.
_REDACTED = ("redacted-by-litellm",)
_TRUNCATED = "(litellm_truncated"
_FAILURES = ("errored", "expired", "canceled", "failure", "failed", "error")
_LANGFUSE_STEPS = ("SPAN", "EVENT", "AGENT", "TOOL", "CHAIN", "RETRIEVER", "EVALUATOR", "GUARDRAIL")
_TRACE_LABELS = ("userId", "sessionId", "tags", "timestamp")
_LANGFUSE_KEYS = frozenset(("traceId", "trace_id", "projectId", "usageDetails", "usage_details"))


def is_langfuse(record: Json) -> bool:
    if is_other_observation(record):
        return True
    is_trace = {"tags", "timestamp"} <= record.keys() and {"sessionId", "userId"} & record.keys()
    has_call = "input" in record or record.get("type") == "GENERATION"
    return has_call and bool(is_trace or _LANGFUSE_KEYS & record.keys())


def is_other_observation(record: Json) -> bool:
    """Langfuse also records the steps around a model's calls, which repeat their texts."""
    is_step = record.get("type") in _LANGFUSE_STEPS and not record.get("model")
    return is_step and not _LANGFUSE_KEYS.isdisjoint(record)


def with_observations(rows: Iterable[tuple[int, Any]]) -> Iterator[tuple[int, Any]]:
    """A whole trace stands for its observations, which take its user, session and tags."""
    for row in rows:
        number, trace = row
        if type(trace) is dict and "observations" in trace and is_langfuse(trace):
            steps = list(map(fields, items(parsed(trace["observations"]))))
            if any(step.get("type") == "GENERATION" for step in steps):
                labels = {key: trace[key] for key in _TRACE_LABELS if key in trace}
                yield from ((number, {"traceId": ""} | labels | step) for step in steps)
                continue
        yield row


def is_litellm(record: Json) -> bool:
    return "call_type" in record and ("messages" in record or "proxy_server_request" in record)


def without_redacted(messages: list[Message], draft: RequestDraft) -> list[Message]:
    """LiteLLM can put a placeholder in place of texts, and its spend logs cut long ones short."""
    if any(_TRUNCATED in text for message in messages for text in message.texts):
        draft.skip("part of a long message", "LiteLLM left it out of the log")
    kept = [message for message in messages if message.texts != _REDACTED]
    if len(kept) < len(messages):
        draft.skip("message text", "LiteLLM redacted it")
    return kept


def states_usage(record: Json) -> bool:
    """Whether it names a model and the tokens that were billed, in an object or in columns."""
    return not record.keys().isdisjoint(_MODELS) and (
        bool(fields(record.get("usage"))) or bool(_count_columns(record))
    )


def _count_columns(record: Json) -> Json:
    """A flattened table names them like `usage.prompt_tokens`."""
    named = ((_USAGE_PATH.sub("", key), cell) for key, cell in snake_fields(record).items())
    return {name: cell for name, cell in named if name in _COUNTS}


def has_only_labels(record: Json) -> bool:
    """Whether no field is named like a text, or is as long as one."""
    return not any(
        _TEXT_KEY.search(str(key)) or any(len(text) > _LONGEST_LABEL for text in strings(value))
        for key, value in record.items()
        if key not in _COUNTS and key != "usage"
    )


def with_parameters(body: Json, record: Json) -> Json:
    """LiteLLM and Langfuse keep tools and the response format apart from the messages."""
    for key in _PARAMETERS:
        if key in record:
            body = {k: parsed(v) for k, v in fields(record[key]).items()} | body
            body.pop(key, None)
    return body


def langfuse_body(record: Json) -> Json:
    """An observation's `input` is a request, messages, one message or any other value."""
    given = parsed(record.get("input"))
    if fields(given).keys() == {"args", "kwargs"} and not given["args"]:  # From `@observe`.
        given = given["kwargs"] if "messages" in fields(given["kwargs"]) else given
    if isinstance(given, dict) and not given.keys().isdisjoint(("messages", "contents", "input")):
        return fields(given)
    listed = given if isinstance(given, list) else [given]
    parts = [part for each in listed for part in items(fields(each).get("parts"))]
    is_typed = any("type" in fields(part) for part in parts)  # OpenTelemetry's, not Gemini's.
    if not is_typed and all(isinstance(each, dict) and "parts" in each for each in listed):
        return {"contents": listed}
    if all(isinstance(each, str) or {"role", "type"} & fields(each).keys() for each in listed):
        # Its LangChain handler lists each tool's definition as a message.
        tools = [each for each in listed if "function" in fields(fields(each).get("content"))]
        tools = [each for each in tools if isinstance(each["content"], dict)]
        said = [each for each in listed if each not in tools]
        key = "messages" if all("role" in fields(each) for each in said) else "input"
        return {key: said} | ({"tools": [each["content"] for each in tools]} if tools else {})
    return {"messages": [{"role": "user", "content": record.get("input")}]}


def details(record: Json, body: Json, response: Json) -> dict[str, Any]:
    """The fields of a `Request` that describe the call, from wherever the record has them."""
    outer, asked, answer = snake_fields(record), snake_fields(body), snake_fields(response)
    url = label(outer, "url", "api_base", "endpoint") or label(fields(outer.get("request")), "url")
    in_url = _MODEL_IN_URL.search(url or "")
    model = label(answer, "model", "model_version") or label(asked, *_MODELS)
    model = model or label(outer, *_MODELS) or (unquote(in_url[1]) if in_url else None)
    times = (as_time(holder[key]) for holder in (outer, answer) for key in _TIMES if key in holder)
    usage = first(answer, "usage", "usage_metadata")
    tier = first(answer, "service_tier") or fields(usage).get("service_tier")
    found = {
        "model": model and model.removeprefix("models/"),
        "url": url,
        "provider": label(outer, "custom_llm_provider", "provider"),
        "time": next((time for time in times if time and time.year in _YEARS), None),
        "id": label(outer, "custom_id", "id", "request_id", "key") or label(answer, "id"),
        "batch": any(outer.keys() >= keys for keys in _BATCH_KEYS),
        "failed": _has_failed(outer),
        "replayed": "call_type" in outer and str(outer.get("cache_hit")).lower() == "true",
        "cache_seconds": _cache_seconds(asked),
        "service_tier": tier if isinstance(tier, str) else label(fields(tier), "type"),
        "usage": fields(usage) or None,
    }
    return found if found["usage"] else found | _usage_beside(outer)


def _cache_seconds(body: Json) -> int:
    """OpenAI takes it for the request; Anthropic on a tool, system block or recent message."""
    if body.get("prompt_cache_retention") == "24h":
        return 24 * _HOUR
    if hours := re.fullmatch(r"(\d\d?)h", str(fields(body.get("prompt_cache_options")).get("ttl"))):
        return int(hours[1]) * _HOUR
    said = [fields(each).get("content") for each in items(body.get("messages"))[-3:]]
    lists = [each for each in (body.get("system"), body.get("tools"), *said) if type(each) is list]
    blocks = [body, *(block for each in lists for block in each if isinstance(block, dict))]
    marks = (block.get("cache_control") or block.get("cachePoint") for block in blocks)
    return _HOUR * any(fields(mark).get("ttl") == "1h" for mark in marks if mark)


def has_http_error(holder: Json) -> bool:
    return any(_HTTP_ERROR.fullmatch(str(holder[key])) for key in _STATUSES if key in holder)


def is_error(response: Any) -> bool:
    """An API's error. One that a model wrote as its reply is rarely an object with a message."""
    body = fields(next(iter(items(parsed(response))), None))
    error = fields(first(body, "error", "Error"))
    return not error.keys().isdisjoint(("message", "Message"))


def _has_failed(outer: Json) -> bool:
    answer = fields(first(outer, "response", "result"))
    if "processed_time" in outer and outer.get("status"):  # Vertex AI puts its error here.
        return True
    return any(
        str(first(holder, "error", "exception")).lower() not in _NO_ERROR
        or has_http_error(holder)
        or any(str(holder.get(key)).lower() in _FAILURES for key in ("type", "status", "level"))
        for holder in (outer, answer, fields(answer.get("body")))
    )


def _usage_beside(outer: Json) -> dict[str, Any]:
    keys = ("usage_details", "usage", "usage_metadata", "token_usage")
    usage: Json = next(filter(None, (fields(outer.get(key)) for key in keys)), {})
    usage = usage or fields(fields(outer.get("metadata")).get("usage_object"))
    if not usage and (sent := _whole_number(outer.get("input_usage"))):  # Langfuse's tables.
        usage = {"input": sent, "output": _whole_number(outer.get("output_usage")) or 0}
    if not usage:
        counts = {key: _whole_number(cell) for key, cell in _count_columns(outer).items()}
        # Without its input tokens, the rest would pass for the whole bill.
        if counts.get("prompt_tokens") or counts.get("input_tokens"):
            usage = {key: count for key, count in counts.items() if count is not None}
    return {"usage": usage, "response_api": usage_api(usage)} if usage else {}


def _whole_number(cell: Any) -> int | None:
    """As a spreadsheet may write it: 12000.0, 1.2E+04 or 12,000."""
    text = str(cell).strip()
    with suppress(ValueError, OverflowError):
        return int(re.sub(r"\D", "", text) if _GROUPED.fullmatch(text) else float(text))
    return None


def usage_api(usage: Json) -> str:
    keys = snake_fields(usage).keys()
    if "input" in keys or "output" in keys:
        return "langfuse"
    if "prompt_token_count" in keys:
        return "gemini"
    if "inputTokens" in usage:
        return "bedrock"
    if "input_tokens" in keys:
        return "responses" if {"total_tokens", "input_tokens_details"} & keys else "anthropic"
    return "chat"
