"""What a list of messages comes to, once it is framed for a model."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from tokcore.catalog.loading import Source, load
from tokcore.chat.framing import encode_chats, left_out
from tokcore.chat.messages import checked_chat
from tokcore.errors import TokcoreError
from tokcore.report import Report
from tokcore.tokenizer import Markers
from tokcore.util.text import check_text


class ChatReport(Report):
    layout: ClassVar[str] = "tokcore.render.reports.chat"

    tokenizer: str
    tokens: int
    content_tokens: int
    """The messages' texts, each encoded alone."""
    overhead_tokens: int
    """The rest: roles, markers, tools and any system prompt that the template adds."""
    estimated: bool
    notes: tuple[str, ...]
    text: str | None
    """What the template wrote; None for an estimate."""


def count_chat(
    messages: Sequence[Mapping[str, Any]],
    tokenizer: Source,
    tools: Sequence[Mapping[str, Any]] | None = None,
    generation_prompt: bool = False,
    markers: Markers = "text",
) -> ChatReport:
    """Count messages through the tokenizer's own chat template, or estimate OpenAI's framing."""
    chat, loaded = checked_chat(messages, tools), load(tokenizer)
    check_text("".join(chat.texts()), "The chat")
    encoded = encode_chats(loaded, [chat], generation_prompt, markers)
    if encoded.errors:
        raise TokcoreError(f"{loaded.name}: {encoded.errors[0]}")
    tokens, content = int(encoded.tokens[0]), len(loaded.encode_batch(chat.texts(), markers).ids)
    notes = [
        f"The template has no place for {part}: they are not counted."
        for part in left_out(loaded, chat)
    ]
    if encoded.estimated:
        notes.append("An estimate: OpenAI does not publish how it frames a chat.")
    if chat.has_other_parts:
        notes.append("Images, sound and files are not counted.")
    return ChatReport(
        tokenizer=loaded.name,
        tokens=tokens,
        content_tokens=content,
        overhead_tokens=tokens - content,
        estimated=encoded.estimated,
        notes=tuple(notes),
        text=encoded.texts[0] if encoded.texts else None,
    )
