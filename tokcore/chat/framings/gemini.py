"""An estimate of Gemini's framing, which is not published.

Up to Gemini 2.0, only texts, names and keys are billed, as in the local counter of Google's SDK.
Later models are billed for a notation like Gemma's, with constants fitted to recorded `usage`.
"""

import re
from functools import partial
from typing import Any

from tokcore.chat import images
from tokcore.chat.encoder import BREAK
from tokcore.chat.framings.writer import Writer, current_turn
from tokcore.chat.readers.values import as_json, holds_text, parsed
from tokcore.chat.request import Request, Uncounted
from tokcore.chat.segments import PartKind, placed_messages

_TURN = 1
_TOOL = 4
_CALL = 4
_RESULT = 4
_BILLS_TEXTS_ONLY = re.compile(r"gemini-(1|2[.-]0|(pro|flash)-1)")
_SETTINGS = ("additionalProperties", "title", "$schema", "strict")
_FORMAT = Uncounted("response format", "Gemini does not bill it as input", missing=False)


def write(request: Request, out: Writer) -> None:
    out.framed.estimates.append("This is an estimate, since Google does not publish its framing.")
    is_bare = bool(_BILLS_TEXTS_ONLY.search(out.model))

    def data(kind: PartKind, name: str, label: str, value: Any, around: int) -> None:
        """A quotation mark is a special token in this notation."""
        if is_bare:
            return out.text(kind, BREAK.join([label, *_words(value)]), name)
        text = label + _notation(value)
        out.text(kind, text, name)
        return out.hidden(around + text.count(BREAK), kind, name)

    for tool in out.loaded_tools():
        declared = {key: value for key, value in tool.function.items() if key != "name"}
        data("tool schema", tool.name, tool.name, _schema(declared, is_bare), _TOOL)
    if request.response_format:
        out.framed.uncounted.append(_FORMAT)
    out.documents()
    turn, formula = current_turn(request), partial(images.gemini_tokens, model=out.model)
    for index, each in enumerate(placed_messages(request)):
        message = each.message
        out.hidden(_TURN * (not is_bare and each.kind != "reply"))
        out.reasoning(each, kept=index > turn)
        if message.role == "tool" and message.texts:
            data(each.kind, each.name, each.name, parsed(message.texts[0]), _RESULT)
            each = each._replace(message=message._replace(texts=message.texts[1:]))
        else:
            out.label(message.name)
        out.content(each, formula)
        for call in message.calls:
            data(each.kind, "", call.name, parsed(call.arguments), _CALL)


def _schema(value: Any, is_bare: bool) -> Any:
    """Without the keywords that are not billed."""
    if isinstance(value, list):
        return [_schema(item, is_bare) for item in value]
    if not isinstance(value, dict):
        return value
    kept: dict[str, Any] = {}
    for key, item in value.items():
        if key in ("properties", "$defs") and isinstance(item, dict):
            if item:
                kept[key] = {name: _schema(field, is_bare) for name, field in item.items()}
        elif holds_text(item) or not (key in _SETTINGS or (is_bare and key == "type")):
            kept[key] = _schema(item, is_bare)
    if is_bare:
        return [item for item in kept.values() if item]
    return {key: item for key, item in kept.items() if item != ""}


def _words(value: Any) -> list[str]:
    if isinstance(value, dict):
        return [word for key, item in value.items() for word in (str(key), *_words(item))]
    if isinstance(value, list):
        return [word for item in value for word in _words(item)]
    return [value] if isinstance(value, str) else [as_json(value)]


def _notation(value: Any) -> str:
    """JSON with bare keys, and with strings that are not escaped."""
    if isinstance(value, dict):
        return "{" + ",".join(f"{key}:{_notation(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ",".join(map(_notation, value)) + "]"
    return BREAK + value + BREAK if isinstance(value, str) else as_json(value)
