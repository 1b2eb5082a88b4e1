"""A chat: messages in OpenAI's form, with the tools on offer."""

import ast
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from tokcore.errors import TokcoreError, refusing
from tokcore.tokenizer.pipeline import Json

_SHAPE = 'A chat is a list of messages such as {"role": "user", "content": "Good morning"}'
_SHAREGPT_ROLES = {"human": "user", "gpt": "assistant"}
_CODE_FENCE = re.compile(r"\A\s*```\w*|```\s*\Z")
_LONGEST_PYTHON = 200_000


@dataclass(frozen=True)
class Chat:
    messages: list[Json]
    tools: list[Json] | None = None

    def texts(self) -> list[str]:
        """What the messages say, without roles, tools or framing."""
        return list(message_texts(self.messages))

    @property
    def has_other_parts(self) -> bool:
        """Whether it holds images, sound or files, which no count includes."""
        return any(None in _said(message.get("content")) for message in self.messages)


def message_texts(messages: Sequence[Json]) -> Iterator[str]:
    said = (text for message in messages for text in _said(message.get("content")))
    return (text for text in said if text is not None)


def as_text(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)


def _said(content: Any) -> list[str | None]:
    """A content's texts, with None for a part that is not text. Data is sent as its JSON."""
    if isinstance(content, str):
        return [content]
    if isinstance(content, list) and all(map(_is_part, content)):
        return [text for part in content for text in _said_in_part(part)]
    if isinstance(content, dict) and content.keys() - {"type"} == {"text"}:
        return _said_in_part(content)
    return [] if content is None else [as_text(content)]


def _is_part(value: Any) -> bool:
    return isinstance(value, str) or (isinstance(value, dict) and bool({"type", "text"} & {*value}))


def _said_in_part(part: str | Json) -> list[str | None]:
    match part:
        case str(text) | {"text": str(text)}:
            return [text]
        # Anthropic's requests hold tool calls and their results as parts.
        case {"type": "tool_use"}:
            return [as_text(part.get("name", "")), as_text(part.get("input", {}))]
        case {"type": "tool_result"}:
            return _said(part.get("content"))
    return [None]


def checked_chat(messages: Any, tools: Any = None) -> Chat:
    if not isinstance(messages, list | tuple) or not messages:
        raise TokcoreError(f"{_SHAPE}.")
    messages = list(map(_in_openai_form, messages))
    for number, message in enumerate(messages, 1):
        if not isinstance(message, dict) or not isinstance(message.get("role"), str):
            raise TokcoreError(f"{_SHAPE}; message {number} has no role.")
        if "content" not in message and "tool_calls" not in message:
            raise TokcoreError(f"{_SHAPE}; message {number} has no content.")
    if tools and not (isinstance(tools, list | tuple) and all(isinstance(t, dict) for t in tools)):
        raise TokcoreError("Tools are a list of objects, each the JSON schema of a function.")
    return Chat(messages, list(tools) if tools else None)


def _in_openai_form(message: Any) -> Any:
    if not isinstance(message, dict):
        return message
    if "role" not in message and isinstance(speaker := message.get("from"), str):
        return {"role": _SHAREGPT_ROLES.get(speaker, speaker), "content": message.get("value")}
    # Parquet and SDKs give a message every key, and a template may test for a key's presence.
    message = {key: item for key, item in message.items() if item is not None or key == "content"}
    if "function_call" in message:
        message.setdefault("tool_calls", [{"function": message.pop("function_call")}])
    return message


def chat_in_request(messages: Any, request: Mapping[str, Any]) -> Chat:
    """With the tools, and the system prompt that some APIs keep beside the messages."""
    chat = checked_chat(messages, request.get("tools") or request.get("functions"))
    system = request.get("system") or request.get("instructions")
    if system and isinstance(system, str | list) and chat.messages[0]["role"] != "system":
        chat.messages.insert(0, {"role": "system", "content": system})
    return chat


def read_chat(text: str) -> Chat:
    """From JSON or Python: one message, a list of them, or a whole request."""
    with refusing("The chat is not valid JSON"):
        request = _parsed(_CODE_FENCE.sub("", text))
    if not isinstance(request, dict):
        return checked_chat(request)
    if "role" in request:
        return checked_chat([request])
    found = (request[key] for key in ("messages", "conversations", "input") if key in request)
    return chat_in_request(next(found, None), request)


def _parsed(text: str) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        if error.msg == "Extra data" and text[error.pos] == "{":
            raise TokcoreError(
                "This is several JSON values: put messages in one list, "
                "and count a log on the Corpus page or with `tokcore count`."
            ) from None
        # As people copy it from their Python, with single quotes or a last comma.
        if len(text) < _LONGEST_PYTHON:
            with suppress(SyntaxError, ValueError):
                return ast.literal_eval(text.strip())
        raise
