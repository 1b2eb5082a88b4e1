"""The chats of a shard, as each model would receive them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import repeat
from typing import NamedTuple

from tokcore.catalog import title
from tokcore.chat.framing import Chat, encode_chats, framing_of, left_out
from tokcore.chat.messages import message_texts
from tokcore.corpus.report import ChatCounting
from tokcore.documents.extraction import ends_in_reply
from tokcore.documents.shard import BadRecord, Shard
from tokcore.tokenizer import TokenCounter, Tokenizer
from tokcore.tokenizer.engine import Ids


class Framed(NamedTuple):
    tokens: int
    ids: Ids
    whole: bool
    """Else these are the framing alone, to be added to the messages' text."""


@dataclass
class FramedChats:
    """By row of the shard."""

    chats: dict[int, Chat]
    framed: list[dict[int, Framed]] = field(default_factory=list)
    """For each tokenizer; empty where its framing is unknown."""
    refused: dict[int, str] = field(default_factory=dict)
    """A chat that one template refuses is skipped for all, so that the counts compare."""
    uncounted: Counter[str] = field(default_factory=Counter)
    """How many chats hold each thing that no count includes."""


def chat_counting(tokenizer: TokenCounter) -> ChatCounting:
    return (framing_of(tokenizer) if isinstance(tokenizer, Tokenizer) else None) or "content"


def prompt_and_reply(chat: Chat) -> tuple[list[str], list[str]]:
    """The messages' texts. The reply is an assistant's message that ends the chat."""
    end = len(chat.messages) - ends_in_reply(chat)
    return list(message_texts(chat.messages[:end])), list(message_texts(chat.messages[end:]))


def frame_chats(shard: Shard, tokenizers: Sequence[TokenCounter], skip_bad: bool) -> FramedChats:
    chats = {row: each for row, each in enumerate(shard.documents) if not isinstance(each, str)}
    found, rows = FramedChats(chats), list(chats)
    for tokenizer in tokenizers:
        framing = chat_counting(tokenizer)
        if not chats or not isinstance(tokenizer, Tokenizer) or framing == "content":
            found.framed.append({})
            continue
        # An estimate is a sum of parts, so the messages' text need not be encoded for it again.
        whole = framing == "exact"
        encoded = encode_chats(tokenizer, [c if whole else _emptied(c) for c in chats.values()])
        framed = map(Framed, encoded.tokens.tolist(), encoded.batch, repeat(whole))
        found.framed.append(dict(zip(rows, framed, strict=True)))
        for index, error in encoded.errors.items():
            message = f"{shard.place(rows[index])}, with {title(tokenizer.name)}: {error}"
            if not skip_bad:
                raise BadRecord(message)
            found.refused.setdefault(rows[index], message)
    for row in found.refused:
        del chats[row]
    for chat in chats.values():
        if chat.has_other_parts:
            found.uncounted["images or other parts that are not text"] += 1
        for tokenizer in tokenizers:
            for part in left_out(tokenizer, chat) if isinstance(tokenizer, Tokenizer) else ():
                what = f"{part} that the template of {title(tokenizer.name)} leaves out"
                found.uncounted[what] += 1
    return found


def _emptied(chat: Chat) -> Chat:
    return Chat([message | {"content": None} for message in chat.messages], chat.tools)
