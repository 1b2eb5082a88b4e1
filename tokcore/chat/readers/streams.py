"""A streamed response, as server-sent events or a list of chunks, joined into one response."""

import re
from typing import Any

from tokcore.chat.readers.values import fields, first, items, parsed
from tokcore.tokenizer.pipeline import Json

_EVENTS = re.compile(r"(?:\s*+(?::|id:|retry:).*+)*+\s*+(?:data: ?\{|event: ?\w)")
_PIECES = ("content", "refusal", "reasoning", "reasoning_content", "arguments", "text", "thinking")


def joined(response: Any) -> Json | None:
    """None if it is not a stream."""
    if is_sent := isinstance(response, str) and _EVENTS.match(response):
        lines = (line for line in response.split("\n") if line.startswith("data:"))
        response = [parsed(line.removeprefix("data:").strip()) for line in lines]
    elif isinstance(response := parsed(response), str) and response.startswith("{"):
        response = response.split("\n")
    if not isinstance(response, list):
        return None
    events = [event for event in map(fields, response) if event and event.get("type") != "ping"]
    if not events:
        return None
    if str(events[0].get("type")).startswith("response."):
        return _responses_response(events)
    if events[0].get("type") == "message_start":
        return _anthropic_message(events)
    if "messageStart" in events[0]:
        return _converse_response(events)
    if any("candidates" in event for event in events):
        return _gemini_response(events)
    choices = (fields(choice) for event in events for choice in items(event.get("choices")))
    if any("delta" in choice or "text" in choice for choice in choices):
        return _chat_completion(events)
    return events[0] if is_sent and "error" in events[0] else None


def _extend(whole: Json, delta: Any) -> None:
    for key, piece in fields(delta).items():
        if key == "citation":  # It quotes the prompt, and is not billed.
            continue
        if key == "content" and list in (type(piece), type(whole.get(key))):  # Mistral's blocks.
            whole[key] = [*filter(None, items(whole.get(key)) + items(piece))]
        elif isinstance(piece, dict):
            _extend(whole.setdefault(key, {}), piece)
        elif key == "tool_calls":
            calls = whole.setdefault(key, [])
            for call in map(fields, items(piece)):
                known = [each for each in calls if each.get("index") == call.get("index", 0)]
                # Gemini gives every call the same index, or none.
                if not known or _is_new(call, known[-1]):
                    calls.append({"index": 0})
                    known = calls
                _extend(known[-1], call)
        elif isinstance(piece, str) and key in (*_PIECES, "partial_json", "input"):
            whole[key] = whole.get(key, "") + piece
        elif piece != "" and key != "type":
            whole[key] = piece


def _is_new(call: Json, last: Json) -> bool:
    is_named = bool(fields(call.get("function")).get("name"))
    return is_named and call.get("id") not in (None, "", last.get("id"))


def _chat_completion(chunks: list[Json]) -> Json:
    messages: dict[Any, Json] = {}
    whole: Json = {}
    for chunk in chunks:
        # Azure's content filter sends chunks with an empty model; Groq has its own key for usage.
        whole |= {key: value for key, value in chunk.items() if value} | fields(chunk.get("x_groq"))
        for choice in map(fields, items(chunk.get("choices"))):
            delta = choice.get("delta") or {"content": choice.get("text")}
            _extend(messages.setdefault(choice.get("index", 0), {}), delta)
    return whole | {"choices": [{"message": message} for message in messages.values()]}


def _responses_response(events: list[Json]) -> Json:
    """The last event holds the whole response, unless the stream broke off."""
    whole: Json = {}
    for event in events:
        whole = fields(event.get("response")) or whole
    if not whole.get("output"):
        said = "".join(event["delta"] for event in events if isinstance(event.get("delta"), str))
        whole["output"] = [{"role": "assistant", "content": said}]
    return whole


def _anthropic_message(events: list[Json]) -> Json:
    message = fields(events[0].get("message"))
    blocks: dict[Any, Json] = {}
    for event in events:
        if "content_block" in event:
            blocks[event.get("index")] = fields(event["content_block"])
        elif event.get("type") == "content_block_delta":
            _extend(blocks.setdefault(event.get("index"), {}), event.get("delta"))
        # Gateways write 0 for the counts that an event does not update.
        counts = {key: count for key, count in fields(event.get("usage")).items() if count}
        message["usage"] = fields(message.get("usage")) | counts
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
    whole = {key: value for chunk in chunks for key, value in chunk.items()}
    return whole | {"candidates": [{"content": {"parts": parts}}]}
