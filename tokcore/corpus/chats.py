"""The chats of a shard, as each model would receive them."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from tokcore.catalog import title
from tokcore.chat.framing import Framer, framing_of
from tokcore.chat.request import Request, Uncounted
from tokcore.chat.segments import FramedRequest
from tokcore.corpus.report import ChatCounting
from tokcore.documents.shard import BadRecord, Shard
from tokcore.errors import TokcoreError
from tokcore.tokenizer import TokenCounter
from tokcore.util.wording import listed

_OVERHEAD = ("framing", "tool schema", "response format")


@dataclass
class FramedChats:
    """By row of the shard."""

    chats: dict[int, Request]
    framed: list[dict[int, FramedRequest]] = field(default_factory=list)
    """For each tokenizer."""
    refused: dict[int, str] = field(default_factory=dict)
    """A chat that one template refuses is skipped for all, so that the counts compare."""
    uncounted: Counter[Uncounted] = field(default_factory=Counter)
    """How many chats hold each part that a count leaves out."""


def chat_counting(tokenizer: TokenCounter, estimated_chats: int) -> ChatCounting:
    framing = framing_of(tokenizer)
    return "estimate" if framing and estimated_chats else framing or "content"


def reply_tokens(chat: FramedRequest) -> int:
    return sum([segment.tokens for segment in chat.segments if segment.kind == "reply"])


def overhead_tokens(chat: FramedRequest) -> int:
    return sum([segment.tokens for segment in chat.segments if segment.kind in _OVERHEAD])


def frame_chats(
    shard: Shard, tokenizers: Sequence[TokenCounter], framers: Sequence[Framer], skip_bad: bool
) -> FramedChats:
    chats = {row: each for row, each in enumerate(shard.documents) if not isinstance(each, str)}
    found = FramedChats(chats)
    for tokenizer, framer in zip(tokenizers, framers, strict=True):
        found.framed.append({})
        results = framer.frame([*chats.values()]) if chats else []
        for row, each in zip(chats, results, strict=True):
            if isinstance(each, TokcoreError):
                message = f"{shard.place(row)}, with {title(tokenizer.name)}: {each}"
                if not skip_bad:
                    raise BadRecord(message)
                found.refused.setdefault(row, message)
            else:
                found.framed[-1][row] = each
    for row in found.refused:
        del chats[row]
    for row in chats:
        found.uncounted.update(_uncounted([each[row] for each in found.framed], tokenizers))
    return found


def _uncounted(
    framed: Sequence[FramedRequest], tokenizers: Sequence[TokenCounter]
) -> list[Uncounted]:
    """A part that only some of the tokenizers leave out is named with them."""
    left_out_by: defaultdict[Uncounted, list[str]] = defaultdict(list)
    for chat, tokenizer in zip(framed, tokenizers, strict=True):
        for each in chat.uncounted:
            left_out_by[each].append(title(tokenizer.name))
    return [
        each if len(names) == len(framed) else each._replace(part=f"{each.part} ({listed(names)})")
        for each, names in left_out_by.items()
    ]
