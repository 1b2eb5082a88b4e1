"""Chats as a model receives them."""

import json
import re
import secrets
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np

from tokcore.chat import openai_framing
from tokcore.chat.messages import Chat, message_texts, read_chat
from tokcore.chat.templates import render_chats, template_for
from tokcore.errors import TokcoreError, refusing
from tokcore.tokenizer.engine import Batch, Ids, Offsets
from tokcore.tokenizer.engines.marked import finder
from tokcore.tokenizer.settings import token_roles
from tokcore.tokenizer.tokenizer import Markers, Tokenizer

__all__ = ["Chat", "EncodedChats", "encode_chats", "framing_of", "read_chat"]

# Inside a marker that a message holds, so that it is not taken for one of the template's.
_GUARD = secrets.token_hex(8)


@dataclass(frozen=True, eq=False)
class EncodedChats:
    batch: Batch
    """Each chat's ids; for an estimate, only those that are known. None for a refused chat."""
    tokens: Offsets
    """Each chat's count, framing included."""
    errors: dict[int, str]
    estimated: bool
    texts: list[str | None] = field(default_factory=list)
    """What the template wrote for each chat."""


def framing_of(tokenizer: Tokenizer) -> Literal["exact", "estimate"] | None:
    """How well a chat can be counted; None where nothing says how it is framed."""
    if tokenizer.chat_templates:
        return "exact"
    is_openai = tokenizer.contents.published_as in openai_framing.TOKENS_A_FUNCTION
    return "estimate" if is_openai else None


def encode_chats(
    tokenizer: Tokenizer,
    chats: Sequence[Chat],
    generation_prompt: bool = False,
    markers: Markers = "text",
) -> EncodedChats:
    """`markers` is about those typed in the messages; the template's own are always special."""
    match framing_of(tokenizer):
        case "exact":
            return _templated(tokenizer, chats, generation_prompt, markers)
        case "estimate":
            return _estimated(tokenizer, chats, generation_prompt, markers)
    raise TokcoreError(f"{tokenizer.name} has no chat template, so its framing is unknown.")


def left_out(tokenizer: Tokenizer, chat: Chat) -> list[str]:
    """The parts of a chat that the tokenizer's template has no place for."""
    if not tokenizer.chat_templates:
        return []
    template = template_for(tokenizer.chat_templates, chat)
    present = {"tools": chat.tools, "tool_calls": any(m.get("tool_calls") for m in chat.messages)}
    return [part.replace("_", " ") for part in present if present[part] and part not in template]


def _estimated(
    tokenizer: Tokenizer, chats: Sequence[Chat], prompt: bool, markers: Markers
) -> EncodedChats:
    framed: list[tuple[list[str], int]] = []
    errors = {}
    for index, chat in enumerate(chats):
        try:
            with refusing("The tools or tool calls are not in OpenAI's form"):
                encoding = str(tokenizer.contents.published_as)
                framed.append(openai_framing.framed(chat, encoding, prompt))
        except TokcoreError as error:
            errors[index] = str(error)
            framed.append(([], 0))
    batch = tokenizer.encode_batch([text for texts, _ in framed for text in texts], markers)
    lengths = np.diff(batch.bounds[np.cumsum([0, *(len(texts) for texts, _ in framed)])])
    around = np.array([tokens for _, tokens in framed], dtype=np.int64)
    return EncodedChats(Batch(batch.ids, lengths), lengths + around, errors, True)


def _templated(
    tokenizer: Tokenizer, chats: Sequence[Chat], prompt: bool, markers: Markers
) -> EncodedChats:
    specials = finder([t for t in tokenizer.pipeline.added_tokens if t.get("special")])
    roles = token_roles(tokenizer.config)
    prepared = [_prepared(chat, specials if markers == "text" else None) for chat in chats]
    results = render_chats(tokenizer.chat_templates, roles, prepared, prompt)
    texts = [result if isinstance(result, str) else "" for result in results]
    batch = tokenizer.encode_batch([text for text in texts if _GUARD not in text], "special")
    if specials and len(batch) < len(texts):
        typed = [_unguarded(tokenizer, text, specials) for text in texts if _GUARD in text]
        has_typed = np.array([_GUARD in text for text in texts])
        batch = Batch.interleaved(has_typed, Batch.of_arrays(typed), batch)
    errors = {index: str(each) for index, each in enumerate(results) if not isinstance(each, str)}
    shown = [None if n in errors else text.replace(_GUARD, "") for n, text in enumerate(texts)]
    return EncodedChats(batch, batch.lengths, errors, False, shown)


def _prepared(chat: Chat, typed: re.Pattern[str] | None) -> Chat:
    """As servers hand a request to a template: parts as one text, arguments as objects."""
    messages = []
    for message in chat.messages:
        message = dict(message)
        if not isinstance(message.get("content"), str):
            message["content"] = "\n".join(message_texts([message]))
        if isinstance(message.get("tool_calls"), list):
            message["tool_calls"] = list(map(_with_parsed_arguments, message["tool_calls"]))
        messages.append(message)
    if typed:
        return Chat(*_mapped([messages, chat.tools], lambda text: typed.sub(_guarded, text)))
    return Chat(messages, chat.tools)


def _with_parsed_arguments(call: Any) -> Any:
    try:
        function = call["function"]
        return call | {"function": function | {"arguments": json.loads(function["arguments"])}}
    except (KeyError, TypeError, ValueError):
        return call


def _mapped(value: Any, change: Callable[[str], str]) -> Any:
    if isinstance(value, dict):
        return {key: _mapped(item, change) for key, item in value.items()}
    if isinstance(value, list):
        return [_mapped(item, change) for item in value]
    return change(value) if isinstance(value, str) else value


def _guarded(marker: re.Match[str]) -> str:
    return marker[0][:1] + _GUARD + marker[0][1:]


def _unguarded(tokenizer: Tokenizer, text: str, specials: re.Pattern[str]) -> Ids:
    between = tokenizer.encode_batch([part.replace(_GUARD, "") for part in specials.split(text)])
    marks = [tokenizer.vocabulary.id_of[marker] for marker in specials.findall(text)]
    return np.insert(between.ids, between.bounds[1:-1], marks)
