"""A chat: messages in OpenAI's form, with the tools on offer."""

import ast
import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from tokcore.errors import TokcoreError, refusing
from tokcore.tokenizer.pipeline import Json

_SHAPE = 'A chat is a list of messages such as {"role": "user", "content": "Good morning"}'
_LONGEST_PYTHON = 200_000


@dataclass(frozen=True)
class Chat:
    messages: list[Json]
    tools: list[Json] | None = None

    def texts(self) -> list[str]:
        """What the messages say, without roles, tools or framing."""
        return list(message_texts(self.messages))


def message_texts(messages: Sequence[Json]) -> Iterator[str]:
    for message in messages:
        content = message.get("content")
        for part in content if isinstance(content, list) else [content]:
            text = part.get("text") if isinstance(part, dict) else part
            if isinstance(text, str):
                yield text


def checked_chat(messages: Any, tools: Any = None) -> Chat:
    if not isinstance(messages, list | tuple) or not messages:
        raise TokcoreError(f"{_SHAPE}.")
    for number, message in enumerate(messages, 1):
        if not isinstance(message, dict) or not isinstance(message.get("role"), str):
            raise TokcoreError(f"{_SHAPE}; message {number} has no role.")
        if "content" not in message and "tool_calls" not in message:
            raise TokcoreError(f"{_SHAPE}; message {number} has no content.")
    if tools and not (isinstance(tools, list | tuple) and all(isinstance(t, dict) for t in tools)):
        raise TokcoreError("Tools are a list of objects, each the JSON schema of a function.")
    return Chat(list(messages), list(tools) if tools else None)


def read_chat(text: str) -> Chat:
    """From JSON: a list of messages, or a request with `messages` and `tools`."""
    with refusing("The chat is not valid JSON"):
        # As people copy it from their Python, too.
        is_python = re.match(r"\s*(\[\s*)?\{\s*'", text) and len(text) < _LONGEST_PYTHON
        request = ast.literal_eval(text.strip()) if is_python else json.loads(text)
    if isinstance(request, dict):
        return checked_chat(request.get("messages"), request.get("tools"))
    return checked_chat(request)
