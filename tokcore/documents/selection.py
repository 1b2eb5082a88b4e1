"""A field that enters lists or joins others: `turns[].text`, `choices.0.text`, `title+body`."""

import re
from typing import Any

from tokcore.chat.readers.shapes import is_chat
from tokcore.chat.readers.values import parsed
from tokcore.documents.extraction import SEPARATOR
from tokcore.documents.field_names import PROMPTS, REPLIES, fold, names_text

_STEP = re.compile(r"[^.\[\]]+")
_INDEX = re.compile(r"-?\d{1,9}")
_SYSTEM = ("system", "system_prompt", "instructions")
_ANSWERS = (*REPLIES, "answer", "answers", "assistant", "chosen", "solution", "target")
_ASKED = (*PROMPTS, "context", "user")


def steps_of(field: str) -> list[str]:
    """Keys and indexes. `[]` and `*` stand for every item, as does a key that follows a list."""
    return [step.strip() for step in _STEP.findall(field) if step != "*"]


class FieldSelection:
    """Gives each record the selected text under the field's own name, as if it had that field."""

    def __init__(self, field: str, kept: str | None) -> None:
        self._field, self._kept = field, kept
        self._names = field.split("+")
        self._steps = list(map(steps_of, self._names))
        self._has_reply = _ends_in_reply([fold("".join(each[-1:])) for each in self._steps])
        self._reply_is_named = any(fold(step) in _ANSWERS for step in self._steps[-1])
        self._seen: set[str] = set()

    @property
    def unseen(self) -> list[str]:
        """The names that no record has had so far."""
        return [] if self._field in self._seen else [n for n in self._names if n not in self._seen]

    def apply(self, record: dict[str, Any]) -> dict[str, Any]:
        if self._field in record:
            self._seen.add(self._field)
            return record
        found = [
            [record[name]] if name in record else _select(record, steps)
            for name, steps in zip(self._names, self._steps, strict=True)
        ]
        self._seen.update(name for name, values in zip(self._names, found, strict=True) if values)
        holds_chat = any(is_chat(parsed(value)) for values in found[:-1] for value in values)
        paired = len(found) > 1 and (self._has_reply or self._reply_is_named or holds_chat)
        names, added, used = self._names[: -1 if paired else None], {}, set[str]()
        if len(names) > 1 or not _is_direct(record, names[0]):
            prompt = _prompt(names, found[: len(names)], paired)
            if prompt is not None:
                added["+".join(names)] = prompt
                # They would otherwise be reported as parts of the request that are left out.
                used = {fold(steps[0]) for steps in self._steps[: len(names)] if len(steps) == 1}
        if paired and found[-1] and not _is_direct(record, self._names[-1]):
            added[self._names[-1]] = found[-1][0] if len(found[-1]) == 1 else _text(found[-1])
        if not added:
            return record
        used -= {fold(self._kept or "")}
        return {key: value for key, value in record.items() if fold(str(key)) not in used} | added


def _ends_in_reply(names: list[str]) -> bool:
    """Of two fields the second is the reply, unless the names say otherwise, as in `title+body`."""
    first, last = names[0], names[-1]
    return len(names) == 2 and last not in _ASKED and (first in _ASKED or not names_text(last))


def _prompt(names: list[str], found: list[list[Any]], paired: bool) -> Any:
    """A text, or messages if a field holds some or is a system prompt. None if all are absent."""
    messages: list[Any] = []
    texts: list[Any] = []
    for name, values in zip(names, found, strict=True):
        chats = [values] if is_chat(values) else list(filter(is_chat, map(parsed, values)))
        if chats:
            messages += (message for chat in chats for message in chat)
        elif paired and fold(name) in _SYSTEM and len(names) > 1:
            messages += ({"role": "system", "content": text} for text in [_text(values)] if text)
        else:
            texts += values
    if messages:
        return messages + [{"role": "user", "content": text} for text in [_text(texts)] if text]
    if len(texts) == 1 and len(names) == 1:
        return texts[0]
    return _text(texts) if any(value is not None for value in texts) else None


def _text(values: list[Any]) -> str:
    """Every string and number in the values, at any depth."""
    parts = []
    for value in values:
        if isinstance(value, dict | list):
            value = _text(list(value.values() if isinstance(value, dict) else value))
        if value is not None and value != "":
            parts.append(str(value))
    return SEPARATOR.join(parts)


def _select(value: Any, steps: list[str]) -> list[Any]:
    if not steps:
        return [value]
    value, step = parsed(value), steps[0]
    if isinstance(value, list):
        if not _INDEX.fullmatch(step):
            return [found for item in value for found in _select(item, steps)]
        return _select(value[int(step)], steps[1:]) if -len(value) <= int(step) < len(value) else []
    key = _key(value, step)
    return [] if key is None else _select(value[key], steps[1:])


def _is_direct(value: Any, name: str) -> bool:
    """Whether keys alone lead to the value, so that the record needs no change."""
    for step in [name] if name in value else name.split("."):
        if (key := _key(value, step)) is None:
            return False
        value = value[key]
    return True


def _key(holder: Any, step: str) -> Any:
    if not isinstance(holder, dict):
        return None
    if step in holder:
        return step
    return next((key for key in holder if fold(str(key)) == fold(step)), None)
