"""Which field of a record holds the text, and how to take a document from it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from tokcore.corpus.documents import Fault, FieldError
from tokcore.corpus.json_records import parse_line
from tokcore.errors import TokcoreError
from tokcore.wording import listed

if TYPE_CHECKING:
    from tokcore.tokenizer.messages import Chat

FieldPath = tuple[str, ...]
"""The keys that lead to a value. Users write it with dots: `request.messages`."""

_MAX_DEPTH = 4
_MAX_LISTED = 20
_USUAL = ("text", "messages")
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
        return [_dotted(path) for path in self._holding_text()]

    def group_choices(self) -> list[str]:
        return [
            _dotted(path)
            for path, values in self._values.items()
            if not any(isinstance(value, list | dict) for value in values)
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
    return listed((repr(name[:60]) for name in names), _MAX_LISTED)


def document_at(record: Any, path: FieldPath) -> str | Chat | Fault:
    """A record's text or chat. A record that is itself one needs no field."""
    holder, value = {}, record
    if isinstance(record, dict):
        for key in path:
            if not isinstance(value, dict) or key not in value:
                return Fault(f"it has no field {_dotted(path)!r}")
            holder, value = value, value[key]
    if isinstance(value, str | Fault):
        return value
    if is_chat(value):
        return _chat(value, holder)
    subject = f"its field {_dotted(path)!r}" if holder else "it"
    other = "a number" if isinstance(value, int | float) else type(value).__name__
    return Fault(f"{subject} is {_KINDS.get(type(value), other)}, not a text or chat messages")


def value_at(record: Any, path: FieldPath) -> Any:
    for key in path:
        record = record.get(key) if isinstance(record, dict) else None
    return record


def _chat(messages: list[Any], request: dict[str, Any]) -> Chat | Fault:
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
    return chat


def _message(message: Any) -> Any:
    if not isinstance(message, dict):
        return message
    if "role" not in message and isinstance(speaker := message.get("from"), str):
        return {"role": _SHAREGPT_ROLES.get(speaker, speaker), "content": message.get("value")}
    # Parquet gives every message every key, and a template may test for a key's presence.
    return {key: value for key, value in message.items() if value is not None or key == "content"}


def _dotted(path: FieldPath) -> str:
    return ".".join(path)
