"""An estimate of Claude's framing, which is not published.

The constants are fitted to the `usage` of recorded requests.
"""

import re
from functools import partial

from tokcore.catalog.model_names import parse_model_name
from tokcore.chat import images
from tokcore.chat.framings.writer import Writer, current_turn
from tokcore.chat.readers.values import as_json, as_text, parsed
from tokcore.chat.request import Request, ToolCall
from tokcore.chat.segments import PartKind, placed_messages

_TURN = 3
_TOOL = 10
_CALL = 21
_ARGUMENT = 15
_RESULT = {True: 19, False: 5}
"""By whether the model is older than Claude 4.7."""
_DEFERRED_TOOLS = 96
_FORMAT = 122
_DOCUMENT = 38
"""The tags around a document block."""
_TASK_BUDGET = 36
_THINKING = {"enabled": 29, "adaptive": 17}

# The system prompt that comes with tools: when Claude may choose, and when it must call one.
# The first match applies. Anthropic's tool use guide lists these sizes.
_TOOL_PROMPTS = {
    r"3-opus": (530, 281),
    r"3-sonnet": (159, 235),
    r"3-haiku": (264, 340),
    r"3-5-haiku": (264, 355),
    r"claude-3|(opus|sonnet)-4(-[01])?(?!-?\d)": (313, 315),
    r"4-5": (496, 588),
    r"4-6": (497, 589),
    r"4-7": (675, 804),
    r"4-8": (290, 410),
    r"sonnet-5(?!-?\d)": (354, 474),
    r"": (286, 406),
}
_OLDER = re.compile(r"claude-3|-4(-[0-6])?(?!-?\d)")
_DROPS_REASONING = re.compile(r"claude-3|haiku-4|sonnet-4-5|-4(-[01])?(?!-?\d)")


def write(request: Request, out: Writer) -> None:
    out.framed.estimates.append(
        "This is an estimate, since Anthropic does not publish its framing."
    )
    model = re.sub(r"-\d{8}.*", "", parse_model_name(out.model).key)
    is_older = bool(_OLDER.search(model))
    _preamble(request, out, model)
    out.hidden(_DEFERRED_TOOLS * (not is_older and any(tool.deferred for tool in request.tools)))
    out.hidden(_DOCUMENT * request.document_blocks + _TASK_BUDGET * request.has_task_budget)
    out.hidden(_THINKING.get(request.thinking, 0) * is_older)
    out.hidden(out.counter.framing_length - 2 * _TURN)
    formula = partial(images.claude_tokens, high_resolution=not is_older)
    turn = current_turn(request) if _DROPS_REASONING.search(model) else -1
    speaker = ""
    for index, each in enumerate(placed_messages(request)):
        role = "user" if each.message.role == "tool" else each.message.role
        # Consecutive messages of one role are one turn, and the system prompt has no opening.
        if role != speaker and (speaker or each.kind != "system prompt"):
            out.hidden(_TURN)
            speaker = role
        out.label(each.message.name)
        out.hidden(_RESULT[is_older] * (each.message.role == "tool"))
        out.reasoning(each, kept=index > turn)
        out.content(each, formula)
        for call in each.message.calls:
            _call(call, each.kind, out)
    if out.opens_reply and speaker != "assistant":
        out.hidden(_TURN)


def _preamble(request: Request, out: Writer, model: str) -> None:
    if tools := list(out.loaded_tools()):
        prompts = next(each for key, each in _TOOL_PROMPTS.items() if re.search(key, model))
        out.hidden(prompts[request.tool_choice not in ("auto", "none")] - _TOOL + 4)
    for tool in tools:
        sent = {key: value for key, value in tool.function.items() if key != "strict"}
        out.text("tool schema", as_json(sent), tool.name)
        out.hidden(_TOOL, "tool schema", tool.name)
    if request.response_format:
        out.hidden(_FORMAT)
        sent = {k: v for k, v in request.response_format.items() if k not in ("type", "strict")}
        out.text("response format", as_json(sent["schema"] if len(sent) == 1 else sent))
    out.documents()


def _call(call: ToolCall, kind: PartKind, out: Writer) -> None:
    """Each argument is a tag of its own, in which a string is not escaped."""
    arguments = parsed(call.arguments)
    if not isinstance(arguments, dict):
        arguments = {"": call.arguments}
    out.hidden(_CALL + _ARGUMENT * len(arguments), "reply" if kind == "reply" else "framing")
    out.text(kind, call.name)
    for key, value in arguments.items():
        out.text(kind, key)
        out.text(kind, as_text(value))
