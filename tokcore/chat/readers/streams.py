"""A streamed response, as server-sent events or a list of chunks, joined into one response."""

from typing import Any

from tokcore.chat.readers.values import fields, first, items, parsed
from tokcore.tokenizer.pipeline import Json

_PIECES = ("content", "refusal", "reasoning", "reasoning_content", "arguments", "text", "thinking")


def joined(response: Any) -> Json | None:
    """None if it is not a stream."""
    if isinstance(response, str) and response.startswith(("data: {", "data:{", "event: ")):
        lines = (line for line in response.split("\n") if line.startswith("data:"))
        response = [parsed(line.removeprefix("data:").strip()) for line in lines]
    if not isinstance(response := parsed(response), list):
        return None
    events = list(filter(None, map(fields, response)))
    if not events:
        return None
    if str(events[-1].get("type")).startswith("response."):
        return fields(events[-1].get("response")) or None
    if events[0].get("type") == "message_start":
        return _anthropic_message(events)
    if "messageStart" in events[0]:
        return _converse_response(events)
    if "candidates" in events[0]:
        return _gemini_response(events)
    is_chunk = ("delta" in fields(c) for event in events for c in items(event.get("choices")))
    return _chat_completion(events) if any(is_chunk) else None


def _extend(whole: Json, delta: Any) -> None:
    for key, piece in fields(delta).items():
        if isinstance(piece, dict):
            _extend(whole.setdefault(key, {}), piece)
        elif key == "tool_calls":
            calls = whole.setdefault(key, [])
            for call in map(fields, items(piece)):
                known = [each for each in calls if each.get("index") == call.get("index", 0)]
                if not known:
                    calls.append({"index": 0})
                _extend((known or calls)[-1], call)
        elif isinstance(piece, str) and key in (*_PIECES, "partial_json", "input"):
            whole[key] = whole.get(key, "") + piece
        elif piece != "" and key != "type":
            whole[key] = piece


def _chat_completion(chunks: list[Json]) -> Json:
    messages: dict[Any, Json] = {}
    whole: Json = {}
    for chunk in chunks:
        whole |= chunk
        for choice in map(fields, items(chunk.get("choices"))):
            _extend(messages.setdefault(choice.get("index", 0), {}), choice.get("delta"))
    return whole | {"choices": [{"message": message} for message in messages.values()]}


def _anthropic_message(events: list[Json]) -> Json:
    message = fields(events[0].get("message"))
    blocks: dict[Any, Json] = {}
    for event in events:
        if "content_block" in event:
            blocks[event.get("index")] = fields(event["content_block"])
        elif event.get("type") == "content_block_delta":
            _extend(blocks.setdefault(event.get("index"), {}), event.get("delta"))
        message["usage"] = fields(message.get("usage")) | fields(event.get("usage"))
    for block in blocks.values():
        if arguments := block.pop("partial_json", None):
            block["input"] = arguments
    return message | {"content": list(blocks.values())}


def _converse_response(events: list[Json]) -> Json:
    blocks: dict[Any, Json] = {}
    for event in events:
        step = fields(first(event, "contentBlockStart", "contentBlockDelta"))
        if piece := first(step, "start", "delta"):
            _extend(blocks.setdefault(step.get("contentBlockIndex"), {}), piece)
    for block in blocks.values():
        if "text" in fields(block.get("reasoningContent")):
            block["reasoningContent"] = {"reasoningText": block["reasoningContent"]}
    message = {"role": "assistant", "content": list(blocks.values())}
    return fields(events[-1].get("metadata")) | {"output": {"message": message}}


def _gemini_response(chunks: list[Json]) -> Json:
    parts: list[Json] = []
    for candidate in (each for chunk in chunks for each in items(chunk.get("candidates"))[:1]):
        for part in map(fields, items(fields(fields(candidate).get("content")).get("parts"))):
            if parts and "text" in part and part.keys() == parts[-1].keys():
                _extend(parts[-1], part)
            else:
                parts.append(part)
    return chunks[-1] | {"candidates": [{"content": {"parts": parts}}]}
