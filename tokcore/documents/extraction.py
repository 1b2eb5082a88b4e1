"""The document in a record: a text, or a chat with the reply that a log keeps apart from it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from tokcore.documents.json_records import parse_line
from tokcore.documents.shard import Fault
from tokcore.errors import TokcoreError

if TYPE_CHECKING:
    from tokcore.chat.messages import Chat

FieldPath = tuple[str, ...]
"""The keys that lead to a value. Users write it with dots: `request.messages`."""

BESIDE_MESSAGES = ("system", "instructions", "tools", "functions")
"""The other fields of a request that reach the model."""

CHAT_FIELDS = ("messages", "conversation", "conversations")
_KINDS = {dict: "an object", list: "a list", bool: "true or false", type(None): "null"}
_REPLY_WRAPPERS = ("body", "choices", "message", "output", "output_text", "content", "text")
_MAX_REPLY_DEPTH = 8


def dotted(path: FieldPath) -> str:
    return ".".join(path)


def value_at(record: Any, path: FieldPath) -> Any:
    for key in path:
        record = record.get(key) if isinstance(record, dict) else None
    return record


def is_chat(value: object) -> bool:
    if not (isinstance(value, list) and value and isinstance(value[0], dict)):
        return False
    return "role" in value[0] or ("from" in value[0] and "value" in value[0])


def ends_in_reply(chat: Chat) -> bool:
    return chat.messages[-1]["role"].strip().casefold() in ("assistant", "model")


def with_messages_parsed(value: Any, path: FieldPath) -> Any:
    """Messages that a field holds as JSON in a text; any other value as it is."""
    named_for_chats = path and path[-1].casefold() in CHAT_FIELDS
    return inner if named_for_chats and is_chat(inner := _unquoted(value)) else value


def document_at(
    record: Any, path: FieldPath, replies: Sequence[FieldPath] = (), paired: bool = False
) -> str | Chat | Fault:
    """A record's text or chat. A record that is itself one needs no field.

    A chat takes the first reply found at `replies`. With `paired`, so does a plain text.
    """
    holder, value = {}, record
    if isinstance(record, dict):
        for key in path:
            if not isinstance(value, dict) or key not in value:
                return Fault(f"it has no field {dotted(path)!r}")
            holder, value = value, value[key]
        value = with_messages_parsed(value, path)
    if paired and isinstance(value, str):
        value = [{"role": "user", "content": value}]
    if isinstance(value, str | Fault):
        return value
    if is_chat(value):
        return _chat(value, holder, [value_at(record, reply) for reply in replies])
    subject = f"its field {dotted(path)!r}" if holder else "it"
    other = "a number" if isinstance(value, int | float) else type(value).__name__
    return Fault(f"{subject} is {_KINDS.get(type(value), other)}, not a text or chat messages")


def _chat(messages: list[Any], request: dict[str, Any], responses: list[Any]) -> Chat | Fault:
    # Here, so that reading texts does not import the tokenizers.
    from tokcore.chat.messages import chat_in_request

    tools = {key: _unquoted(request[key]) for key in ("tools", "functions") if key in request}
    try:
        chat = chat_in_request(messages, request | tools)
    except TokcoreError as error:
        return Fault(str(error)[0].lower() + str(error)[1:].rstrip("."))
    # Some logs hold the reply in both places.
    if not ends_in_reply(chat) and (reply := next(filter(None, map(_reply, responses)), None)):
        chat.messages.append(reply)
    return chat


def _reply(response: Any) -> dict[str, Any] | None:
    # A model may itself answer in JSON: a text is an API's response only if it has an API's keys.
    inner = _unquoted(response)
    from_api = isinstance(inner, dict) and ("choices" in inner or inner.get("role") == "assistant")
    return (_reply_in(inner) if from_api else None) or _reply_in(response)


def _reply_in(value: Any, depth: int = 0) -> dict[str, Any] | None:
    """The assistant's message in a text or an API's response; None for an error or no reply."""
    if not value or depth > _MAX_REPLY_DEPTH:
        return None
    if isinstance(value, str):
        return {"role": "assistant", "content": value}
    if isinstance(value, list):
        if all(isinstance(part, dict) and part.get("type") == "text" for part in value):
            return {"role": "assistant", "content": value}
        inside = value
    elif not isinstance(value, dict):
        return None
    elif value.get("role") == "assistant":
        said = {key: value[key] for key in ("content", "tool_calls") if value.get(key)}
        return {"role": "assistant", "content": "", **said} if said else None
    else:
        inside = [value.get(key) for key in _REPLY_WRAPPERS]
    return next(filter(None, (_reply_in(each, depth + 1) for each in inside)), None)


def _unquoted(value: Any) -> Any:
    """CSV and database exports hold lists and objects as JSON in a text."""
    return parse_line(value) if isinstance(value, str) and value[:1] in ("[", "{") else value
