"""The reply in a logged response, whichever API wrote it."""

from collections.abc import Callable
from typing import Any

from tokcore.chat.readers import anthropic, bedrock, gemini, openai_chat, openai_responses, streams
from tokcore.chat.readers.draft import RequestDraft
from tokcore.chat.readers.values import as_json, fields, first, items, parsed
from tokcore.chat.request import Api, Message
from tokcore.tokenizer.pipeline import Json

_WRAPPERS = ("body", "outputBodyJson", "message", "response", "json", "string")
_TEXTS = ("output_text", "output", "content", "text", "completion")
_DETAILS = {"usage", "model", "id", "object", "created", "status", "type", "headers"}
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
        return "gemini"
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
    inner = streams.joined(response) or fields(response)
    if api_of_response(inner) or inner.get("role") in ("assistant", "model"):
        return inner
    if isinstance(response, str):
        if inner and api_of_response(found := fields(unwrapped(inner))):
            return found
        # A model may itself answer in JSON, which stays text.
        return parsed(response) if _are_items(parsed(response)) else response
    wrapped = first(inner, *_WRAPPERS)
    if wrapped is None or "error" in inner:
        return response
    found = unwrapped(wrapped)
    beside = {key: inner[key] for key in ("usage", "model") if key in inner}
    return beside | fields(found) if isinstance(found, dict) else found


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
        said = {key: item for key, item in body.items() if key not in ("usage", "model")}
        openai_chat.read_message({"content": None} | said | {"role": "assistant"}, draft)
    elif text := first(body, *_TEXTS):
        return _read(text, draft)
    elif body.keys() - _DETAILS and body.keys().isdisjoint(("error", "status_code")):
        # Such as a structured output that the log holds as data.
        said = {key: item for key, item in body.items() if key not in _DETAILS}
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
