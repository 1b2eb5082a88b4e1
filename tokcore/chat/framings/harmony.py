"""gpt-oss's harmony format, as OpenAI's `openai-harmony` library renders a conversation."""

from collections.abc import Sequence
from itertools import takewhile

from tokcore.chat.encoder import unmarked
from tokcore.chat.framings import typescript
from tokcore.chat.framings.writer import Writer
from tokcore.chat.readers.values import as_json
from tokcore.chat.request import SYSTEM_ROLES, Request, Uncounted
from tokcore.chat.segments import PlacedMessage, Segment, placed_messages

SPECIAL_TOKENS = {"<|start|>", "<|message|>", "<|channel|>", "<|end|>", "<|call|>", "<|return|>"}

_SYSTEM = (
    "You are ChatGPT, a large language model trained by OpenAI.\nKnowledge cutoff: 2024-06\n\n"
    "Reasoning: {effort}\n\n"
    "# Valid channels: analysis, commentary, final. Channel must be included for every message."
)
_TOOL_CHANNEL = "\nCalls to these tools must go to the commentary channel: 'functions'."


def write(request: Request, out: Writer) -> None:
    placed = list(placed_messages(request))
    instructions = list(takewhile(lambda each: each.message.role in SYSTEM_ROLES, placed))
    effort = request.thinking if request.thinking in ("low", "high") else "medium"
    system = _SYSTEM.format(effort=effort) + _TOOL_CHANNEL * bool(request.tools)
    out.text("framing", f"<|start|>system<|message|>{system}<|end|>")
    _developer_message(request, instructions, out)
    if request.documents:
        out.documents()
        out.framed.estimates.append("Harmony has no place for documents: estimated as JSON.")
    # Reasoning is dropped once a final answer follows it.
    prompt = enumerate(request.messages)
    answered = max((n for n, m in prompt if m.role == "assistant" and not m.calls), default=-1)
    for index, each in list(enumerate(placed))[len(instructions) :]:
        if each.message.role == "assistant":
            _assistant(each, out, reasons=index > answered)
        else:
            _other(each, out)
    if out.opens_reply:
        out.text("framing", "<|start|>assistant")
    out.framed.text = unmarked("".join(segment.text for segment in out.framed.segments))


def _developer_message(request: Request, system: Sequence[PlacedMessage], out: Writer) -> None:
    """It is one text, so its parts are counted together."""
    pieces: list[Segment] = []

    def section(heading: str) -> None:
        pieces.append(Segment("framing", "", "\n\n" * bool(pieces) + heading))

    for each in system:
        for text in each.message.texts:
            section("" if pieces else "# Instructions\n\n")
            pieces.append(Segment("system prompt", "", text))
        out.content(each._replace(message=each.message._replace(texts=())))
    if request.tools:
        section(typescript.OPENING)
        for tool in request.tools:
            text, left_out = typescript.declaration(tool, harmony=True)
            pieces.append(Segment("tool schema", tool.name, text))
            if left_out or any(key in as_json(tool.function) for key in ('"$ref"', '"anyOf"')):
                reason = "harmony writes $ref and anyOf as `any`, and omits most other keywords"
                part = f"part of the schema of {tool.name}"
                out.framed.uncounted.append(Uncounted(part, reason, missing=False))
        pieces.append(Segment("framing", "", typescript.CLOSING))
    if request.response_format:
        section("# Response Formats\n\n")
        pieces.append(
            Segment("response format", "", typescript.format_text(request.response_format))
        )
    if pieces:
        out.text("framing", "<|start|>developer<|message|>")
        out.together(pieces)
        out.text("framing", "<|end|>")


def _assistant(placed: PlacedMessage, out: Writer, reasons: bool) -> None:
    message = placed.message
    if message.reasoning and reasons:
        out.text("framing", "<|start|>assistant<|channel|>analysis<|message|>")
    out.reasoning(placed, reasons)
    if message.reasoning and reasons:
        out.text("framing", "<|end|>")
    if any(message.texts) or message.images or not message.calls:
        channel = "commentary" if message.calls else "final"
        out.text("framing", f"<|start|>assistant<|channel|>{channel}<|message|>")
        out.content(placed)
        out.text("framing", "<|end|>")
    for call in message.calls:
        out.text("framing", "<|start|>assistant")
        out.text(placed.kind, f" to=functions.{call.name}")
        out.text("framing", "<|channel|>commentary <|constrain|>json<|message|>")
        out.text(placed.kind, call.arguments)
        out.text("framing", "<|call|>")


def _other(placed: PlacedMessage, out: Writer) -> None:
    message = placed.message
    out.text("framing", "<|start|>")
    if message.role == "tool":
        out.label(f"functions.{placed.name}")
        out.text("framing", " to=assistant<|channel|>commentary")
    else:
        out.label("developer" if message.role in SYSTEM_ROLES else message.role)
        out.label(message.name and f":{message.name}")
    out.text("framing", "<|message|>")
    out.reasoning(placed, kept=False)
    out.content(placed)
    out.text("framing", "<|end|>")
