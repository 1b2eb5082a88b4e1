"""The reply in a logged response, whichever API wrote it."""

from collections.abc import Callable
from typing import Any

from tokcore.chat.readers import anthropic, bedrock, gemini, openai_chat, openai_responses, streams
from tokcore.chat.readers.datasets import from_sharegpt, is_langchain
from tokcore.chat.readers.draft import RequestDraft
from tokcore.chat.readers.values import as_json, fields, holds_text, items, parsed
from tokcore.chat.request import Api, Message
from tokcore.tokenizer.pipeline import Json

_WRAPPERS = ("body", "outputBodyJson", "message", "response", "json", "string")
_TEXTS = ("output_text", "output", "content", "text", "completion")
_DETAILS = {"usage", "model", "id", "object", "created", "status", "type", "headers"}
_ROLES = ("assistant", "model", "ai")
_OWN_KEYS = ("usage", "usageMetadata", "usage_metadata", "model", "modelVersion", "object")
_READERS: dict[Api, Callable[[Json, RequestDraft], list[Any]]] = {
    "chat": openai_chat.read_choices,
    "responses": openai_responses.read_output,
    "anthropic": anthropic.read_content,
    "gemini": gemini.read_candidates,
    "bedrock": bedrock.read_output,
    "embeddings": lambda response, draft: [],
}


def api_of_response(response: Json) -> Api | None:
    output, kind = response.get("output"), response.get("object")
    if isinstance(response.get("choices"), list):
        return "chat"
    if not response.keys().isdisjoint(("candidates", "usageMetadata", "usage_metadata")):
        return None if "content" in response else "gemini"  # LangChain's messages have usage too.
    if isinstance(output, dict) and "message" in output:
        return "bedrock"
    if isinstance(output, list) and (kind == "response" or _are_items(output)):
        return "responses"
    if isinstance(response.get("steps"), list) and "usage" in response:
        return "responses"
    is_message = response.get("role") == "assistant" and "tool_calls" not in response
    if is_message and {"stop_reason", "usage"} & response.keys():
        return "anthropic"
    return "embeddings" if kind == "list" and "usage" in response else None


def unwrapped(response: Any) -> Any:
    """The API's own response or message, out of any envelope and out of a JSON string."""
    if not response:
        return response
    if streamed := streams.joined(response):
        return streamed
    inner = fields(response)
    if is_langchain(inner):
        inner = from_sharegpt(inner)
    if api_of_response(inner) or inner.get("role") in _ROLES:
        return inner
    if isinstance(response, str):
        held = fields(unwrapped(inner)) if inner else {}
        if api_of_response(held) or held.get("role") in _ROLES:
            return held
        # A model may itself answer in JSON, which stays text.
        return parsed(response) if _are_items(parsed(response)) else response
    if inner.get("error"):
        return response
    key = next(filter(inner.get, _WRAPPERS), "")
    found = unwrapped(inner[key]) if key else None
    if not api_of_response(fields(found)):
        if other := whole_response_key(inner):
            found = unwrapped(inner[other])
        elif not key or ("role" not in fields(found) and not _is_all(inner, key)):
            return response
    beside = {key: inner[key] for key in ("usage", "model") if key in inner}
    return beside | fields(found) if isinstance(found, dict) else found


def whole_response_key(holder: Json) -> str:
    """Where an API's response or stream is, under a name that could be anything."""
    for key, value in holder.items():
        if isinstance(value, str) and "{" not in value:
            continue
        found = streams.joined(value) or fields(value)
        if api_of_response(found) and not found.keys().isdisjoint(_OWN_KEYS):
            return key
    return ""


def _is_all(body: Json, key: str) -> bool:
    """Whether it only wraps the text at `key`. A structured output has texts beside it."""
    beside = (value for name, value in body.items() if name not in _DETAILS and value != body[key])
    return not any(map(holds_text, beside))


def read_replies(response: Any, draft: RequestDraft) -> tuple[list[Message], list[Message]]:
    """The reply, and the messages of any further choices. An error has neither."""
    others = _read(response, draft)
    reply = draft.take()
    for other in others:
        _read(other, draft)
    said = any(any(message.all_texts()) or message.images for message in reply)
    return reply if said else [], draft.take()


def _read(response: Any, draft: RequestDraft) -> list[Any]:
    if isinstance(response, str):
        draft.message("assistant", response)
    elif isinstance(response, list):
        return _read_list(response, draft)
    elif api := api_of_response(body := fields(response)):
        return _READERS[api](body, draft)
    elif "parts" in body:
        return gemini.read_candidates({"candidates": [{"content": body}]}, draft)
    elif _are_items([body]) and "role" not in body:
        openai_responses.read_item(body, draft)
    elif "role" in body or "tool_calls" in body:
        said = {key: item for key, item in body.items() if key not in _OWN_KEYS}
        openai_chat.read_message({"content": None} | said | {"role": "assistant"}, draft)
    elif (key := next(filter(body.get, _TEXTS), "")) and _is_all(body, key):
        return _read(body[key], draft)
    elif body.keys() - _DETAILS - {"error"} and not body.get("error"):
        # Such as a structured output that the log holds as data.
        said = {k: v for k, v in body.items() if k not in _DETAILS or holds_text(v)}
        if "status_code" not in body or holds_text(said | {"headers": None}):
            draft.message("assistant", as_json(draft.readable(said)))
    return []


def _read_list(listed: list[Any], draft: RequestDraft) -> list[Any]:
    if _are_items(listed):
        return openai_responses.read_output({"output": listed}, draft)
    if any({"message", "finish_reason"} & fields(each).keys() for each in listed):
        return openai_chat.read_choices({"choices": listed}, draft)
    if all(isinstance(each, int | float) for each in listed):  # An embedding.
        return []
    if all(isinstance(each, str) for each in listed):
        return _read(listed[0], draft) + listed[1:]
    draft.message("assistant", listed)
    return []


def _are_items(value: Any) -> bool:
    """Whether it is a list of messages or other output items of the Responses API."""

    def is_item(item: Json) -> bool:
        kind = str(item.get("type"))
        return item.get("role") == "assistant" or kind == "reasoning" or kind.endswith("_call")

    return isinstance(value, list) and any(is_item(fields(each)) for each in items(value))
