"""An estimate of OpenAI's framing, which is not published.

The layout is harmony's, and the constants are fitted to the `usage` of recorded requests.
"""

from functools import partial

from tokcore.chat import images
from tokcore.chat.framings import typescript
from tokcore.chat.framings.writer import Writer, current_turn
from tokcore.chat.request import SYSTEM_ROLES, Request
from tokcore.chat.segments import PlacedMessage, placed_messages

_OPENING = 2
"""Before and after a message's role."""
_CLOSING = 1
_NAME = 1
_TOOLS = 0
_CALL = 3
_RESULT = 2
_PARALLEL = 0


def write(request: Request, out: Writer) -> None:
    out.framed.estimates.append("An estimate: OpenAI does not publish how it frames a chat.")
    _preamble(request, out)
    turn, placed = current_turn(request), list(placed_messages(request))
    for index, each in enumerate(placed):
        out.hidden(_OPENING)
        out.label("assistant" if each.message.role == "tool" else each.message.role)
        _message(each, out, reasons=index > turn)
        # The bill for a response does not include the token that ends it.
        if not (request.response_api and each.kind == "reply"):
            out.hidden(_CLOSING)
    if out.opens_reply:
        out.hidden(_OPENING + 1)


def _preamble(request: Request, out: Writer) -> None:
    tools = list(out.loaded_tools())
    has_system = bool(request.messages) and request.messages[0].role in SYSTEM_ROLES
    if (tools or request.response_format) and not has_system:
        out.hidden(_OPENING + 1 + _CLOSING)
    if tools:
        out.text("framing", typescript.OPENING + typescript.CLOSING)
        out.hidden(_TOOLS)
    for tool in tools:
        text, left_out = typescript.declaration(tool, harmony=False)
        out.text("tool schema", text + "\n".join(left_out), tool.name)
    if request.response_format:
        out.text("framing", "# Response Formats\n\n")
        out.text("response format", typescript.format_text(request.response_format))
    out.documents()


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
    for call in message.calls:
        out.text(placed.kind, call.name)
        out.text(placed.kind, call.arguments)
        out.hidden(_CALL, "reply" if placed.kind == "reply" else "framing")
