"""Which fields of a file's records hold the text, the reply, the id and the model."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from tokcore.documents.extraction import FieldPath, dotted, is_chat, with_messages_parsed
from tokcore.documents.shard import FieldError
from tokcore.util.wording import listed

_MAX_DEPTH = 4
_MAX_LISTED = 20
_LONGEST_LABEL = 100
_USUAL = ("text", "messages")
_PROMPTS = ("prompt", "request", "input", "question", "query", "instruction")
_REPLIES = ("response", "completion", "reply", "output", "choices")
_MODELS = ("model", "model_name", "model_id")
_IDS = ("id", "request_id", "custom_id", "conversation_id", "doc_id", "uuid")
_LABEL = re.compile(
    r"(.*[_ -])?(id|uuid|idx|index|lang|language|locale|url|uri|source|date|time|timestamp|at"
    r"|created|model|model_name|method|label|category|split|role|type|status|licen[cs]e|path)"
)
_NUMBER = re.compile(r"[\d\s.,:/%+-]*")
_HEADER_LIKE = re.compile(r"[A-Za-z_][\w.-]{0,30}|\w{1,4}")


def is_label(name: str) -> bool:
    """Whether a field is named like one that says something about a text."""
    return bool(_LABEL.fullmatch(name.casefold()))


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
        named = dotted(path).casefold() in wanted or path[-1].casefold() in wanted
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
            if path[-1].casefold() in _PROMPTS and (reply := self._reply_beside(path))
        ]
        return [*pairs, *map(dotted, paths)]

    def group_choices(self) -> list[str]:
        return [
            dotted(path)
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
            and path[-1].casefold() not in (*_USUAL, *_PROMPTS, *_REPLIES)
            and all(len(str(value)) <= _LONGEST_LABEL for value in self._values[path])
        ]

    def find(self, wanted: str) -> FieldPath | None:
        """The field of that name: as written, else in any letter case."""
        for fold in (str, lambda name: name.strip().casefold()):
            found = [path for path in self._values if fold(dotted(path)) == fold(wanted)]
            if found:
                return found[0]
        return None

    def id_field(self) -> FieldPath:
        return next(filter(None, map(self.find, _IDS)), ())

    def model_field(self, text: FieldPath, reply: FieldPath) -> FieldPath:
        """Beside the text or an object that holds it, or else in the API's response."""
        holders = [text[:depth] for depth in reversed(range(len(text)))]
        holders += [reply, (*reply, "body")] if reply else []
        names = (dotted((*holder, key)) for holder in holders for key in _MODELS)
        return next((path for path in map(self.find, names) if path and path != text), ())

    def text_and_reply(self, wanted: str | None) -> tuple[FieldPath, FieldPath]:
        """`prompt+response` names both. Beside chat messages, a reply is found by its name."""
        if wanted and "+" in wanted and not self.find(wanted):
            prompt, _, named = wanted.rpartition("+")
            if not (reply := self._branch(named)):
                raise self._ask(f"{self._name} has no field {named!r}.")
            return self._text_field(prompt), reply
        text = self._text_field(wanted)
        chats = (with_messages_parsed(value, text) for value in self._values[text])
        return text, self._reply_beside(text) if any(map(is_chat, chats)) else ()

    def _reply_beside(self, text: FieldPath) -> FieldPath:
        """Next to the field, or next to an object that holds it."""
        depths = reversed(range(len(text)))
        names = (dotted((*text[:depth], key)) for depth in depths for key in _REPLIES)
        found = filter(None, map(self._branch, names))
        return next((path for path in found if path != text[: len(path)]), ())

    def _branch(self, name: str) -> FieldPath:
        """Like `find`, but also an object that holds fields."""
        starts = (path[:end] for path in self._values for end in range(1, len(path) + 1))
        key = name.strip().casefold()
        return next((path for path in starts if dotted(path).casefold() == key), ())

    def _text_field(self, wanted: str | None) -> FieldPath:
        if wanted is not None:
            if path := self.find(wanted):
                return path
            raise self._ask(f"{self._name} has no field {wanted!r}.")
        choices = self._holding_text()
        usual = [path for path in choices if path[-1].strip().casefold() in _USUAL]
        unlabelled = [path for path in choices if not is_label(path[-1])]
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
            fields = quoted_names([dotted(path) for path in self._values])
            return FieldError(f"{self._name} has no field that holds text, only {fields}.")
        return FieldError(f"{question} Give the field: {quoted_names(choices)}.", choices)


def quoted_names(names: Sequence[str]) -> str:
    return listed((repr(name[:60]) for name in names), _MAX_LISTED, last=", ")


def field_name(text: FieldPath, reply: FieldPath = ()) -> str:
    return "+".join(map(dotted, filter(None, (text, reply))))
