"""The names that data sets and logs give their fields, and finding them in one record."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from tokcore.chat.readers.shapes import locate
from tokcore.documents.extraction import FieldPath, dotted
from tokcore.util.wording import listed

MAX_DEPTH = 4
USUAL = ("text", "messages")
PROMPTS = ("prompt", "request", "input", "question", "query", "instruction")
REPLIES = ("response", "completion", "reply", "output", "choices")
MODELS = ("model", "model_name", "model_id")
IDS = ("id", "request_id", "custom_id", "conversation_id", "doc_id", "uuid")
NUMBER = re.compile(r"[\d\s.,:/%+-]*")

_OTHER_TEXTS = re.compile(
    r"(.*[_ -])?(text|content|body|sentence|review|comment|message|description|answer|tweet"
    r"|document|passage|paragraph|utterance|feedback|note|summary|abstract|title|headline)"
)
_LABEL = re.compile(
    r"(.*[_ -])?(id|uuid|idx|index|lang|language|locale|url|uri|source|date|time|timestamp|at"
    r"|created|model|model_name|method|label|category|split|role|type|status|licen[cs]e|path)"
)
_MAX_LISTED = 20


def fold(name: str) -> str:
    return name.strip().casefold()


def is_label(name: str) -> bool:
    """Whether a field is named like metadata: `id`, `lang`, `created_at`."""
    return bool(_LABEL.fullmatch(name.casefold()))


def names_text(name: str) -> bool:
    """Whether a field is named like one that holds text: `prompt`, `review`, `body`."""
    return fold(name) in (*USUAL, *PROMPTS, *REPLIES) or bool(_OTHER_TEXTS.fullmatch(fold(name)))


def request_path(record: dict[str, Any]) -> FieldPath:
    """Where a record in a known shape has its prompt. A `text` beside it may be meant instead."""
    path = locate(record)
    return () if path and isinstance(record.get("text"), str) else path


def leaves(record: dict[str, Any], above: FieldPath = ()) -> Iterator[tuple[FieldPath, Any]]:
    for key, value in record.items():
        if isinstance(value, dict) and len(above) < MAX_DEPTH:
            yield from leaves(value, (*above, str(key)))
        else:
            yield (*above, str(key)), value


class FieldIndex:
    """One record's fields by their dotted names, as written or in any letter case."""

    def __init__(self, record: dict[str, Any]) -> None:
        self.record = record
        self.values = dict(leaves(record))
        self._exact = {dotted(path): path for path in reversed(self.values)}
        starts = (path[:end] for path in reversed(self.values) for end in range(1, len(path) + 1))
        self._folded = {fold(dotted(path)): path for path in starts}

    def find(self, name: str) -> FieldPath:
        """The path of a value that is not an object; empty if there is none."""
        path = self.branch(name)
        return path if path in self.values else ()

    def find_all(self, names: Iterable[str]) -> list[FieldPath]:
        return list(filter(None, map(self.find, names)))

    def branch(self, name: str) -> FieldPath:
        """Like `find`, but also an object that holds fields."""
        return self._exact.get(name) or self._folded.get(fold(name), ())

    def replies_beside(self, text: FieldPath) -> list[FieldPath]:
        """Next to the field, or next to an object that holds it. Null ones come last."""
        names = (dotted((*holder, key)) for holder in _holders(text) for key in REPLIES)
        found = [path for path in map(self.branch, names) if path != text[: len(path)]]
        return sorted(found, key=lambda path: self.values.get(path, path) is None)

    def models_beside(self, text: FieldPath, replies: Sequence[FieldPath]) -> list[FieldPath]:
        """Beside the text or an object that holds it, or else in the API's response."""
        holders = [*_holders(text), *replies, *((*reply, "body") for reply in replies)]
        names = (dotted((*holder, key)) for holder in holders for key in MODELS)
        return [path for path in self.find_all(names) if path != text]


def _holders(path: FieldPath) -> list[FieldPath]:
    return [path[:depth] for depth in reversed(range(len(path)))]


def quoted_names(names: Sequence[str]) -> str:
    return listed((repr(name[:60]) for name in names), _MAX_LISTED, last=", ")


def field_name(text: FieldPath, reply: FieldPath = ()) -> str:
    return "+".join(map(dotted, filter(None, (text, reply))))
