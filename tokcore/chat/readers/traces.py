"""Message parts as OpenTelemetry and Vercel's AI SDK write them, and so as Langfuse stores them."""

from collections.abc import Collection

from tokcore.chat.readers.draft import RequestDraft
from tokcore.chat.readers.values import fields, first
from tokcore.tokenizer.pipeline import Json


def read_block(block: Json, draft: RequestDraft) -> Collection[str] | None:
    match block:
        case {"type": "text", "content": str(text)}:
            draft.say(text)
            return ("content",)
        case {"type": "reasoning"} if block.keys() & {"content", "text"}:
            key = "content" if "content" in block else "text"
            draft.think(block[key])
            return (key,)
        case {"type": "tool_call" | "tool-call"} if name := first(block, "name", "toolName"):
            key = next(filter(block.__contains__, ("arguments", "input")), "args")
            draft.call(name, block.get(key), first(block, "id", "toolCallId"))
            return ("name", "toolName", key)
        case {"type": "tool_call_response" | "tool-result"}:
            key = next(filter(block.__contains__, ("response", "output")), "result")
            result = block.get(key)
            if fields(result).keys() == {"type", "value"}:
                result = fields(result)["value"]
            draft.result(result, first(block, "id", "toolCallId"), first(block, "name", "toolName"))
            return ("name", "toolName", key)
        case {"type": "blob" | "uri", "modality": str(kind)}:
            if kind == "image":
                draft.image(block.get("content"))
            else:
                draft.media(kind)
            return ("content", "uri")
    return None
