"""A framed request: its segments in prompt order, and the parts that they add up to."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, get_args

from tokcore.chat.request import SYSTEM_ROLES, Message, Request, Uncounted
from tokcore.tokenizer.engine import Ids

PartKind = Literal[
    "system prompt",
    "tool schema",
    "response format",
    "documents",
    "earlier turns",
    "tool results",
    "last message",
    "framing",
    "reply",
]
PART_KINDS: tuple[PartKind, ...] = get_args(PartKind)
UNKNOWN = -1
"""The tokens of a segment that is still to be encoded."""


class Segment(NamedTuple):
    kind: PartKind
    name: str
    """The tool of a schema or a result; else empty."""
    text: str
    """Empty where only the number of tokens is known, as for an image or a hidden framing."""
    tokens: int = UNKNOWN


class PlacedMessage(NamedTuple):
    message: Message
    kind: PartKind
    name: str


@dataclass
class FramedRequest:
    segments: list[Segment] = field(default_factory=list)
    """Their tokens add up to the total."""
    uncounted: list[Uncounted] = field(default_factory=list)
    estimates: list[str] = field(default_factory=list)
    """A sentence for each thing that is estimated. An exact count has none."""
    text: str | None = None
    """What the model receives, where the framing is public."""
    ids: list[Ids] = field(default_factory=list)
    """The ids that are known, in runs that other requests share. Do not change them."""

    @property
    def tokens(self) -> int:
        return sum([segment.tokens for segment in self.segments])

    @property
    def complete(self) -> bool:
        return not any(each.missing for each in self.uncounted)


def part_totals(segments: Iterable[Segment]) -> dict[tuple[PartKind, str], int]:
    """Tokens by kind and name, in the order of `PART_KINDS`."""
    totals: Counter[tuple[PartKind, str]] = Counter()
    for kind, name, _, tokens in segments:
        totals[kind, name] += tokens
    return dict(sorted((+totals).items(), key=lambda item: PART_KINDS.index(item[0][0])))


def placed_messages(request: Request) -> Iterator[PlacedMessage]:
    """The prompt's messages and then the reply's, each with the part that it belongs to."""
    prompt = request.messages
    turns = (n for n in reversed(range(len(prompt))) if prompt[n].role not in SYSTEM_ROLES)
    last = next(turns, None)
    callees: dict[str, str] = {}
    for index, message in enumerate((*prompt, *request.reply)):
        for call in message.calls:
            callees[call.id] = call.name
        if message.role == "tool":
            name = message.name or callees.get(message.call_id, "")
            yield PlacedMessage(message, "tool results", name)
        elif index >= len(prompt):
            yield PlacedMessage(message, "reply", "")
        elif message.role in SYSTEM_ROLES:
            yield PlacedMessage(message, "system prompt", "")
        else:
            is_last = index == last or request.api == "embeddings"
            yield PlacedMessage(message, "last message" if is_last else "earlier turns", "")
