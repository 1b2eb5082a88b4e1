"""The roles and shapes that a chat template expects, found by rendering small chats with it."""

import json
import zlib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import product
from typing import Any

from tokcore.chat.request import Message, ToolCall
from tokcore.chat.templates.renderer import render
from tokcore.tokenizer.pipeline import Json

_MARK = "qzxprobe"
_ROLES = ("system", "developer", "user", "assistant", "tool")
_CALL = ToolCall("probe", f'{{"key": "{_MARK}"}}', "call_with_a_long_id")
_SCHEMA = {"type": "object", "properties": {"key": {"type": "string", "description": "A key."}}}
_FUNCTION = {"name": "qzxtool", "description": "qzxtool", "parameters": _SCHEMA}
_TOOLS = [{"type": "function", "function": _FUNCTION}]
_DOCUMENTS = [{"title": _MARK, "text": _MARK}]


@dataclass(frozen=True)
class Dialect:
    takes_text: frozenset[str] = frozenset(_ROLES)
    """The roles whose content it writes when that is a string."""
    takes_parts: frozenset[str] = frozenset()
    empty_content: str | None = ""
    """The content of a message that only calls tools."""
    parsed_arguments: bool = True
    short_ids: bool = False
    """Mistral's templates refuse a call's id unless it has nine characters."""
    writes_calls: bool = True
    writes_tools: bool = True
    takes_bare_tools: bool = True
    """Whether a tool may be a function's schema alone, without `type` and `function` around it."""
    writes_documents: bool = True

    def writes(self, role: str) -> bool:
        return role in self.takes_text or role in self.takes_parts

    def role(self, role: str) -> str:
        return "system" if role == "developer" and not self.writes(role) else role

    def shape(self, message: Message) -> Json:
        """The message as this template wants it."""
        shaped: Json = {key: json.loads(value) for key, value in message.extra}
        shaped["role"] = role = self.role(message.role)
        if message.calls and not any(message.texts):
            shaped["content"] = self.empty_content
        elif role in self.takes_parts and (len(message.texts) > 1 or role not in self.takes_text):
            shaped["content"] = [{"type": "text", "text": text} for text in message.texts]
        else:
            shaped["content"] = "\n".join(message.texts)
        if message.calls:
            shaped["tool_calls"] = list(map(self._call, message.calls))
        if message.role == "tool" and (call_id := self._id(message.call_id)):
            shaped["tool_call_id"] = call_id
        optional = {"name": message.name, "reasoning_content": message.reasoning}
        return shaped | {key: value for key, value in optional.items() if value}

    def _call(self, call: ToolCall) -> Json:
        arguments: Any = call.arguments
        if self.parsed_arguments:
            with suppress(ValueError, RecursionError):
                arguments = json.loads(arguments)
        shaped = {"type": "function", "function": {"name": call.name, "arguments": arguments}}
        return {"id": call_id, **shaped} if (call_id := self._id(call.id)) else shaped

    def _id(self, given: str) -> str:
        if self.short_ids and len(given) != 9:
            return f"{zlib.crc32(given.encode(errors='replace')):09x}"
        return given


@lru_cache(maxsize=32)
def dialect_of(template: str, tokens: tuple[tuple[str, str], ...], has_tools: bool) -> Dialect:
    """`tokens` are the special tokens by their names in the template, such as `bos_token`."""
    variables = dict(tokens) | {"add_generation_prompt": False}
    tools = {"tools": _TOOLS} if has_tools else {}

    def written(
        chats: Sequence[tuple[Dialect, Sequence[Message]]], own: Mapping[str, object] = tools
    ) -> list[str]:
        jobs = [(template, list(map(dialect.shape, chat)), own) for dialect, chat in chats]
        return [text if isinstance(text, str) else "" for text in render(jobs, variables)]

    def roles_written(dialect: Dialect, roles: Sequence[str]) -> frozenset[str]:
        def only(role: str, parts: bool) -> Dialect:
            if parts:
                text, listed = dialect.takes_text - {role}, dialect.takes_parts | {role}
                return replace(dialect, takes_text=text, takes_parts=listed)
            return replace(dialect, takes_text=dialect.takes_text | {role})

        cases = list(product(roles, (False, True)))
        texts = written([(only(role, parts), _chat_with(role)) for role, parts in cases])
        return frozenset(
            f"{role} parts" if parts else role
            for (role, parts), text in zip(cases, texts, strict=True)
            if _MARK in text and not _prints_parts(text)
        )

    def with_roles(dialect: Dialect, roles: Sequence[str]) -> Dialect:
        found = roles_written(dialect, roles)
        return replace(
            dialect,
            takes_text=dialect.takes_text - {*roles} | found & {*roles},
            takes_parts=dialect.takes_parts | {r for r in roles if f"{r} parts" in found},
        )

    dialect = with_roles(with_roles(Dialect(), ["user"]), ["system", "developer", "assistant"])
    ways = [
        replace(dialect, short_ids=short, parsed_arguments=parse, empty_content=empty)
        for short, parse, empty in product((False, True), (True, False), ("", None))
    ]
    calling = [Message("user", ("Hi",)), Message("assistant", calls=(_CALL,))]
    texts = written([(way, calling) for way in ways])
    # A template that prints an object with Python's quotes expects a string.
    ranks = [(_MARK in text, f"'{_MARK}'" not in text) for text in texts]
    best = ranks.index(max(ranks))
    # Where either form gives the same text, a string is kept as it was sent, with its own spacing.
    unparsed = ways.index(replace(ways[best], parsed_arguments=False))
    best = unparsed if texts[unparsed] == texts[best] else best
    dialect = with_roles(replace(ways[best], writes_calls=ranks[best][0]), ["tool"])
    (text,) = written([(dialect, calling[:1])], tools | {"documents": _DOCUMENTS})
    (bare,) = written([(dialect, calling[:1])], {"tools": [_FUNCTION]})
    return replace(
        dialect,
        writes_tools="qzxtool" in text + bare,
        takes_bare_tools="qzxtool" in bare,
        writes_documents=_MARK in text,
    )


def _chat_with(role: str) -> list[Message]:
    marked, asked = Message(role, (_MARK,), call_id=_CALL.id), Message("user", ("Hi",))
    if role == "tool":
        return [asked, Message("assistant", calls=(_CALL._replace(arguments="{}"),)), marked]
    return {"user": [marked], "assistant": [asked, marked]}.get(role, [marked, asked])


def _prints_parts(text: str) -> bool:
    return f"'text': '{_MARK}'" in text or f'"text": "{_MARK}"' in text


def alternating(messages: Sequence[Message]) -> list[Message]:
    """The chat as turns of a user and an assistant alone, for a template that refuses others."""
    turns: list[Message] = []
    for message in messages:
        role = "assistant" if message.role == "assistant" else "user"
        before = turns.pop().texts if turns and turns[-1].role == role else ()
        turns.append(Message(role, ("\n\n".join(before + message.texts),)))
    return turns
