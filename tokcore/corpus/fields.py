"""Which field of a record holds the text, and how to take a document from it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from tokcore.corpus.documents import Fault, FieldError
from tokcore.corpus.json_records import parse_line
from tokcore.corpus.replies import PROMPT_FIELDS, REPLY_FIELDS, reply_in
from tokcore.errors import TokcoreError
from tokcore.wording import listed

if TYPE_CHECKING:
    from tokcore.tokenizer.messages import Chat

FieldPath = tuple[str, ...]
"""The keys that lead to a value. Users write it with dots: `request.messages`."""

_MAX_DEPTH = 4
_MAX_LISTED = 20
_LONGEST_LABEL = 100
_USUAL = ("text", "messages")
_CHAT_FIELDS = ("messages", "conversation", "conversations")
_IDS = ("id", "request_id", "custom_id", "conversation_id", "doc_id", "uuid")
_LABEL = re.compile(
    r"(.*[_ -])?(id|uuid|idx|index|lang|language|locale|url|uri|source|date|time|timestamp|at"
    r"|created|model|method|label|category|split|role|type|status|licen[cs]e|path)"
)
_NUMBER = re.compile(r"[\d\s.,:/%+-]*")
_HEADER_LIKE = re.compile(r"[A-Za-z_][\w.-]{0,30}|\w{1,4}")
_SHAREGPT_ROLES = {"human": "user", "gpt": "assistant"}
_KINDS = {dict: "an object", list: "a list", bool: "true or false", type(None): "null"}


def is_chat(value: object) -> bool:
    if not (isinstance(value, list) and value and isinstance(value[0], dict)):
        return False
    return "role" in value[0] or ("from" in value[0] and "value" in value[0])


def unwrapped(record: object, field: str | None) -> list[Any] | None:
    """The one list of documents in an object that is no document itself."""
    if not isinstance(record, dict):
        return None
    lists = {
        key: value
        for key, value in record.items()
        if isinstance(value, list) and value and isinstance(value[0], str | dict)
    }
    wanted = (field.casefold(),) if field else _USUAL
    for path, value in leaves(record):
        named = _dotted(path).casefold() in wanted or path[-1].casefold() in wanted
        if is_chat(value) or (named and isinstance(value, str)):
            return None
    if field in lists:
        return lists[field]
    return next(iter(lists.values())) if len(lists) == 1 else None


def leaves(record: dict[str, Any], above: FieldPath = ()) -> Iterator[tuple[FieldPath, Any]]:
    for key, value in record.items():
        if isinstance(value, dict) and len(above) < _MAX_DEPTH:
            yield from leaves(value, (*above, str(key)))
        else:
            yield (*above, str(key)), value


class Fields:
    """The fields of a file's first records."""

    def __init__(self, name: str, sample: Sequence[object], from_csv: bool = False) -> None:
        self._name, self._from_csv = name, from_csv
        self._values: dict[FieldPath, list[Any]] = {}
        for record in sample:
            for path, value in leaves(record) if isinstance(record, dict) else ():
                self._values.setdefault(path, []).append(value)

    def __bool__(self) -> bool:
        return bool(self._values)

    def text_choices(self) -> list[str]:
        """Each field that holds text, after any prompt that can be counted with its reply."""
        paths = self._holding_text()
        pairs = [
            field_name(path, reply)
            for path in paths
            if path[-1].casefold() in PROMPT_FIELDS and (reply := self._reply_beside(path))
        ]
        return [*pairs, *map(_dotted, paths)]

    def group_choices(self) -> list[str]:
        return [
            _dotted(path)
            for path, values in self._values.items()
            if not any(isinstance(value, list | dict) for value in values)
        ]

    def label_choices(self) -> list[str]:
        """Those worth grouping by: neither the records' ids nor their texts."""
        return [
            name
            for name in self.group_choices()
            if (path := self.find(name))
            and path != self.id_field()
            and path[-1].casefold() not in (*_USUAL, *PROMPT_FIELDS, *REPLY_FIELDS)
            and all(len(str(value)) <= _LONGEST_LABEL for value in self._values[path])
        ]

    def find(self, wanted: str) -> FieldPath | None:
        """The field of that name: as written, else in any letter case."""
        for fold in (str, lambda name: name.strip().casefold()):
            found = [path for path in self._values if fold(_dotted(path)) == fold(wanted)]
            if found:
                return found[0]
        return None

    def id_field(self) -> FieldPath:
        return next(filter(None, map(self.find, _IDS)), ())

    def text_and_reply(self, wanted: str | None) -> tuple[FieldPath, FieldPath]:
        """`prompt+response` names both. Beside chat messages, a reply is found by its name."""
        if wanted and "+" in wanted and not self.find(wanted):
            prompt, _, named = wanted.rpartition("+")
            if not (reply := self._branch(named)):
                raise self._ask(f"{self._name} has no field {named!r}.")
            return self.text_field(prompt), reply
        text = self.text_field(wanted)
        values = self._values[text]
        chats = map(_unquoted, values) if text[-1].casefold() in _CHAT_FIELDS else values
        return text, self._reply_beside(text) if any(map(is_chat, chats)) else ()

    def _reply_beside(self, text: FieldPath) -> FieldPath:
        """Next to the field, or next to an object that holds it."""
        depths = reversed(range(len(text)))
        names = (_dotted((*text[:depth], key)) for depth in depths for key in REPLY_FIELDS)
        found = filter(None, map(self._branch, names))
        return next((path for path in found if path != text[: len(path)]), ())

    def _branch(self, name: str) -> FieldPath:
        """Like `find`, but also an object that holds fields."""
        starts = (path[:end] for path in self._values for end in range(1, len(path) + 1))
        key = name.strip().casefold()
        return next((path for path in starts if _dotted(path).casefold() == key), ())

    def text_field(self, wanted: str | None) -> FieldPath:
        if wanted is not None:
            if path := self.find(wanted):
                return path
            raise self._ask(f"{self._name} has no field {wanted!r}.")
        choices = self._holding_text()
        usual = [path for path in choices if path[-1].strip().casefold() in _USUAL]
        unlabelled = [path for path in choices if not _LABEL.fullmatch(path[-1].casefold())]
        likely = usual or unlabelled or (choices if len(self._values) == 1 else [])
        if len(likely) != 1:
            raise self._ask(f"Which field of {self._name} holds the text?")
        if self._from_csv and not usual and not self._has_header(likely[0]):
            raise self._ask(f"The first row of {self._name} may be a document, not a header.")
        return likely[0]

    def _has_header(self, text: FieldPath) -> bool:
        numbers = any(_NUMBER.fullmatch(path[0]) for path in self._values)
        return not numbers and bool(_HEADER_LIKE.fullmatch(text[0]))

    def _holding_text(self) -> list[FieldPath]:
        def holds_text(value: object) -> bool:
            if isinstance(value, str):
                return not (self._from_csv and _NUMBER.fullmatch(value))
            return is_chat(value)

        return [
            path
            for path, values in self._values.items()
            if any(map(holds_text, values)) or (self._from_csv and path[0].casefold() in _USUAL)
        ]

    def _ask(self, question: str) -> FieldError:
        choices = self.text_choices()
        if not choices:
            fields = quoted_names([_dotted(path) for path in self._values])
            return FieldError(f"{self._name} has no field that holds text, only {fields}.")
        return FieldError(f"{question} Give the field: {quoted_names(choices)}.", choices)


def quoted_names(names: Sequence[str]) -> str:
    return listed((repr(name[:60]) for name in names), _MAX_LISTED, last=", ")


def field_name(text: FieldPath, reply: FieldPath = ()) -> str:
    return "+".join(map(_dotted, filter(None, (text, reply))))


def document_at(record: Any, path: FieldPath, reply_path: FieldPath = ()) -> str | Chat | Fault:
    """A record's text or chat. A record that is itself one needs no field."""
    holder, value = {}, record
    if isinstance(record, dict):
        for key in path:
            if not isinstance(value, dict) or key not in value:
                return Fault(f"it has no field {_dotted(path)!r}")
            holder, value = value, value[key]
        if path and path[-1].casefold() in _CHAT_FIELDS and is_chat(inner := _unquoted(value)):
            value = inner
    if reply_path and isinstance(value, str):
        value = [{"role": "user", "content": value}]
    if isinstance(value, str | Fault):
        return value
    if is_chat(value):
        return _chat(value, holder, value_at(record, reply_path) if reply_path else None)
    subject = f"its field {_dotted(path)!r}" if holder else "it"
    other = "a number" if isinstance(value, int | float) else type(value).__name__
    return Fault(f"{subject} is {_KINDS.get(type(value), other)}, not a text or chat messages")


def value_at(record: Any, path: FieldPath) -> Any:
    for key in path:
        record = record.get(key) if isinstance(record, dict) else None
    return record


def _chat(messages: list[Any], request: dict[str, Any], response: Any) -> Chat | Fault:
    # Here, so that reading texts does not import the tokenizers.
    from tokcore.tokenizer.messages import checked_chat

    tools = request.get("tools")
    try:
        chat = checked_chat(
            list(map(_message, messages)),
            parse_line(tools) if tools and isinstance(tools, str) else tools,
        )
    except TokcoreError as error:
        return Fault(str(error)[0].lower() + str(error)[1:].rstrip("."))
    # Anthropic's requests keep the system prompt beside the messages.
    system = request.get("system")
    if system and isinstance(system, str | list) and chat.messages[0]["role"] != "system":
        chat.messages.insert(0, {"role": "system", "content": system})
    # Some logs hold the reply in both places.
    if chat.messages[-1]["role"] != "assistant" and (reply := _reply(response)):
        chat.messages.append(reply)
    return chat


def _reply(response: Any) -> dict[str, Any] | None:
    # A model may itself answer in JSON: only an API's own marks make a text its response.
    inner = _unquoted(response)
    from_api = isinstance(inner, dict) and ("choices" in inner or inner.get("role") == "assistant")
    return (reply_in(inner) if from_api else None) or reply_in(response)


def _unquoted(value: Any) -> Any:
    """CSV and database exports hold lists and objects as JSON in a text."""
    return parse_line(value) if isinstance(value, str) and value[:1] in ("[", "{") else value


def _message(message: Any) -> Any:
    if not isinstance(message, dict):
        return message
    if "role" not in message and isinstance(speaker := message.get("from"), str):
        return {"role": _SHAREGPT_ROLES.get(speaker, speaker), "content": message.get("value")}
    # Parquet gives every message every key, and a template may test for a key's presence.
    return {key: value for key, value in message.items() if value is not None or key == "content"}


def _dotted(path: FieldPath) -> str:
    return ".".join(path)
