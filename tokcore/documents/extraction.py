"""The document in a record: a text, or a request with its reply."""

from collections.abc import Sequence
from math import isnan
from typing import Any

from tokcore.chat.readers.draft import KnownMessages
from tokcore.chat.readers.logs import details
from tokcore.chat.readers.records import read_record
from tokcore.chat.readers.shapes import CHAT_KEYS, is_chat
from tokcore.chat.readers.values import parsed
from tokcore.chat.request import Message, Request
from tokcore.documents.shard import Fault
from tokcore.errors import TokcoreError

FieldPath = tuple[str, ...]
"""The keys that lead to a value. Users write it with dots: `request.messages`."""

SEPARATOR = "\n"
"""Between the texts of joined fields, or of a list."""

_KINDS = {dict: "an object", list: "a list", bool: "true or false", type(None): "null"}


def dotted(path: FieldPath) -> str:
    return ".".join(path)


def value_at(record: Any, path: FieldPath) -> Any:
    for key in path:
        record = record.get(key) if isinstance(record, dict) else None
    return record


def with_messages_parsed(value: Any, path: FieldPath) -> Any:
    """Messages that a field holds as JSON in a text; any other value as it is."""
    named_for_chats = path and path[-1].casefold() in CHAT_KEYS
    return inner if named_for_chats and is_chat(inner := parsed(value)) else value


def document_at(
    record: Any, path: FieldPath, replies: Sequence[FieldPath] = (), paired: bool = False
) -> str | Request | Fault:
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
    if holder and isinstance(value, list) and value and all(type(v) is str for v in value):
        value = SEPARATOR.join(value)
    if paired and isinstance(value, str):
        value = [{"role": "user", "content": value}]
        record = _replaced(record, path, value)
    if isinstance(value, str | Fault):
        return value
    if is_chat(value):
        return request_in(record, path if holder else (), replies)
    subject = f"its field {dotted(path)!r}" if holder else "it"
    if isinstance(value, float) and isnan(value):
        return Fault(f"{subject} is a missing value (NaN), not a text or chat messages")
    other = "a number" if isinstance(value, int | float) else type(value).__name__
    return Fault(f"{subject} is {_KINDS.get(type(value), other)}, not a text or chat messages")


def request_in(
    record: Any, path: FieldPath, replies: Sequence[FieldPath], known: KnownMessages | None = None
) -> Request | Fault:
    """Without a path, the record's own shape says where its prompt is."""
    try:
        return read_record(record, path, [value_at(record, reply) for reply in replies], known)
    except TokcoreError as error:
        return Fault(str(error)[0].lower() + str(error)[1:].rstrip("."))


def billed_text(text: str, record: dict[str, Any]) -> Request:
    """A plain text whose record states its usage, as a request that can be priced from that."""
    return Request((Message("user", (text,)),), api="completions", **details(record, {}, {}))


def _replaced(record: Any, path: FieldPath, value: Any) -> Any:
    return record | {path[0]: _replaced(record[path[0]], path[1:], value)} if path else value
