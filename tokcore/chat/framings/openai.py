"""An estimate of OpenAI's framing, which is not published.

The layout is harmony's, and the constants are fitted to the `usage` of recorded requests.
"""

import re
from functools import partial
from typing import Any

from tokcore.chat import images
from tokcore.chat.framings import typescript
from tokcore.chat.framings.writer import Writer, current_turn
from tokcore.chat.readers.values import holds_text
from tokcore.chat.request import SYSTEM_ROLES, Request
from tokcore.chat.segments import PlacedMessage, placed_messages

_OPENING = 2
"""Before and after a message's role."""
_CLOSING = 1
_NAME = 1
_CALL = 3
_PARALLEL_CALL = 8
_RESULT = 2
_TOOLS = 12
"""The namespace around the tools' declarations."""
_CHANNELS = 81
"""What Chat Completions adds for a GPT-5 model that has tools."""
_ADDED_TOOLS = 100
_CALL_CHANNELS = 6
_REASONS = re.compile(r"gpt-([5-9])|\bo\d")
_ENFORCED = ("required", "additionalProperties")
"""The keywords of a response format that constrain decoding, and are not shown to the model."""


def write(request: Request, out: Writer) -> None:
    out.framed.estimates.append("This is an estimate, since OpenAI does not publish its framing.")
    reasons = _REASONS.search(out.model)
    has_channels = bool(reasons and reasons[1])
    _preamble(request, out, has_channels)
    turn = current_turn(request)
    for index, each in enumerate(placed_messages(request)):
        out.hidden(_OPENING)
        out.label("assistant" if each.message.role == "tool" else each.message.role)
        _message(each, out, reasons=index > turn)
        out.hidden(_CALL_CHANNELS * (has_channels and each.message.role == "tool"))
        # The bill for a response does not include the token that ends it.
        if not (request.response_api and each.kind == "reply"):
            out.hidden(_CLOSING)
    if out.opens_reply:
        out.hidden(_OPENING + (not reasons))


def _preamble(request: Request, out: Writer, has_channels: bool) -> None:
    tools, is_chat = list(out.loaded_tools()), request.api != "responses"
    has_system = bool(request.messages) and request.messages[0].role in SYSTEM_ROLES
    # They join the system prompt, or have a message of their own.
    if (tools or request.response_format) and (not has_system if is_chat else has_channels):
        out.hidden(_OPENING + 1 + _CLOSING)
    if tools:
        out.hidden(_TOOLS + (_CHANNELS * has_channels if is_chat else -1 - has_channels))
    out.hidden(_ADDED_TOOLS * (has_channels and request.adds_tools))
    for tool in tools:
        text, left_out = typescript.declaration(tool, harmony=False)
        out.text("tool schema", text + "\n".join(left_out), tool.name)
    if given := request.response_format:
        out.text("framing", "# Response Formats\n\n")
        shown = given | {"schema": _shown(given.get("schema"))}
        out.text("response format", typescript.format_text(shown))
    out.documents()


def _shown(schema: Any) -> Any:
    if isinstance(schema, dict):
        return {
            key: _shown(value)
            for key, value in schema.items()
            if key not in _ENFORCED or isinstance(value, dict) or holds_text(value)
        }
    return list(map(_shown, schema)) if isinstance(schema, list) else schema


def _message(placed: PlacedMessage, out: Writer, reasons: bool) -> None:
    message = placed.message
    if message.role == "tool":
        out.label(placed.name)
        out.hidden(_RESULT)
    elif message.name:
        out.label(message.name)
        out.hidden(_NAME)
    out.reasoning(placed, reasons)
    out.content(placed, partial(images.openai_tokens, model=out.model))
    around = _CALL + _PARALLEL_CALL * (len(message.calls) > 1)
    for call in message.calls:
        out.text(placed.kind, call.name)
        out.text(placed.kind, call.arguments)
        out.hidden(around, "reply" if placed.kind == "reply" else "framing")
