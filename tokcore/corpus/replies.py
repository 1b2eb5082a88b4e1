"""The reply to a request, where a log keeps it apart from the messages."""

from typing import Any

REPLY_FIELDS = ("response", "completion", "reply", "output", "choices")
PROMPT_FIELDS = ("prompt", "request", "input", "question", "query", "instruction")

_WRAPPERS = ("body", "choices", "message", "output", "output_text", "content", "text")
_MAX_DEPTH = 8


def reply_in(value: Any, depth: int = 0) -> dict[str, Any] | None:
    """The assistant's message in a text or an API's response; None for an error or no reply."""
    if not value or depth > _MAX_DEPTH:
        return None
    if isinstance(value, str):
        return {"role": "assistant", "content": value}
    if isinstance(value, list):
        if all(isinstance(part, dict) and part.get("type") == "text" for part in value):
            return {"role": "assistant", "content": value}
        inside = value
    elif not isinstance(value, dict):
        return None
    elif value.get("role") == "assistant":
        said = {key: value[key] for key in ("content", "tool_calls") if value.get(key)}
        return {"role": "assistant", "content": "", **said} if said else None
    else:
        inside = [value.get(key) for key in _WRAPPERS]
    return next(filter(None, (reply_in(each, depth + 1) for each in inside)), None)
