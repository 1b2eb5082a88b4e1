"""The chats of a shard, as each model would receive them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from tokcore.catalog import title
from tokcore.chat.framing import Framer, framing_of
from tokcore.chat.request import Request
from tokcore.corpus.report import ChatCounting
from tokcore.documents.shard import BadRecord, Shard
from tokcore.errors import TokcoreError
from tokcore.tokenizer import Batch, TokenCounter
from tokcore.tokenizer.engine import Ids


class Framed(NamedTuple):
    tokens: int
    ids: Ids
    whole: bool
    """Else these are the framing alone, to be added to the messages' text."""


@dataclass
class FramedChats:
    """By row of the shard."""

    chats: dict[int, Request]
    framed: list[dict[int, Framed]] = field(default_factory=list)
    """For each tokenizer; empty where its framing is unknown."""
    refused: dict[int, str] = field(default_factory=dict)
    """A chat that one template refuses is skipped for all, so that the counts compare."""
    uncounted: Counter[str] = field(default_factory=Counter)
    """How many chats hold each thing that no count includes."""


def chat_counting(tokenizer: TokenCounter) -> ChatCounting:
    return framing_of(tokenizer) or "content"


def prompt_and_reply(chat: Request) -> tuple[list[str], list[str]]:
    """The messages' texts. The reply is an assistant's message that ends the chat."""
    texts, end = chat.texts(), sum(1 for each in chat.messages for _ in each.all_texts())
    return texts[:end], texts[end:]


def frame_chats(shard: Shard, tokenizers: Sequence[TokenCounter], skip_bad: bool) -> FramedChats:
    chats = {row: each for row, each in enumerate(shard.documents) if not isinstance(each, str)}
    found, rows = FramedChats(chats), list(chats)
    missing: dict[int, set[str]] = {row: set() for row in rows}
    for tokenizer in tokenizers:
        found.framed.append({})
        for row, each in zip(rows, Framer(tokenizer).frame([*chats.values()]), strict=True):
            if isinstance(each, TokcoreError):
                message = f"{shard.place(row)}, with {title(tokenizer.name)}: {each}"
                if not skip_bad:
                    raise BadRecord(message)
                found.refused.setdefault(row, message)
                continue
            found.framed[-1][row] = Framed(each.tokens, Batch.of_arrays(each.ids).ids, True)
            missing[row].update(part.part for part in each.uncounted if part.missing)
    for row in found.refused:
        del chats[row]
    for row in chats:
        found.uncounted.update(missing[row])
    return found
