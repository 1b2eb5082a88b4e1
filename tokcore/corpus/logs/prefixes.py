"""The prompts seen so far, as a tree of segments: how much of a new prompt repeats their start.

Keys are hashes of the path from the root, so a repeated history costs one lookup a segment.
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from tokcore.chat.segments import Segment

GENERATION_BYTES = 2**24
"""A tree holds up to twice this. Then it forgets the segments that were used longest ago."""

_ENTRY_BYTES = 100
_FIRST_ANCHOR = _TAIL = 64
_SMALL_CHANGE = 200
_LEAST_SHARED = 0.3
_INSTRUCTIONS = ("system prompt", "tool schema", "response format", "documents")


class Prompt(NamedTuple):
    root: int
    """A hash of the model: prompts to different models share nothing."""
    segments: Sequence[Segment]
    time: float | None
    lifetime: int
    place: str


@dataclass(slots=True)
class Node:
    key: int
    segment: Segment
    place: str
    time: float | None
    read: int = 0
    """How many of its tokens a later request has reused."""


class Change(NamedTuple):
    """A segment that is the same as an earlier one but for a part that could be moved."""

    earlier: Node
    segment: Segment
    offset: int


@dataclass
class Match:
    tokens: int = 0
    nodes: list[tuple[Node, int]] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)

    def first_reads(self) -> int:
        """The tokens that were never reused before, for which a cache write has to be paid."""
        new = 0
        for node, tokens in self.nodes:
            if tokens > node.read:
                new, node.read = new + tokens - node.read, tokens
        return new


class PrefixTree:
    """With `skip_changes`, prompts match as if their changing parts were moved to the end."""

    def __init__(self, skip_changes: bool = False) -> None:
        self._skip_changes = skip_changes
        self._recent: dict[int, Node] = {}
        self._older: dict[int, Node] = {}
        self._bytes = 0
        self.complete = True

    def add(self, prompt: Prompt) -> Match:
        match, parent, matching, in_opening = Match(), prompt.root, True, True
        for segment in prompt.segments:
            key = hash((parent, segment.text or segment.tokens))
            node, tokens = self._live(key, prompt) if matching else None, segment.tokens
            if matching and not node:
                node, tokens, change = self._closest(parent, segment, prompt, in_opening)
                if change:
                    match.changes.append(change)
                    key = change.earlier.key
                else:
                    matching = False
            if node:
                node.time = prompt.time
                match.tokens += tokens
                match.nodes.append((node, tokens))
            if not (node and matching):
                self._index(
                    parent, Node(key, segment, prompt.place, prompt.time, tokens * bool(node))
                )
            elif key not in self._recent:
                self._index(parent, node)
            parent = key
            in_opening = in_opening and (segment.kind in _INSTRUCTIONS or segment.kind == "framing")
        return match

    def _live(self, key: int, prompt: Prompt) -> Node | None:
        node = self._recent.get(key) or self._older.get(key)
        if node and node.time is not None and prompt.time is not None:
            # Exports often list the newest request first.
            return node if abs(prompt.time - node.time) <= prompt.lifetime else None
        return node

    def _closest(
        self, parent: int, segment: Segment, prompt: Prompt, in_opening: bool
    ) -> tuple[Node | None, int, Change | None]:
        """The sibling that shares most with a new segment, and the tokens that they share."""
        text = segment.text
        found = (self._live(anchor, prompt) for anchor in _anchors(parent, text))
        best: tuple[int, Node | None, Change | None] = 0, None, None
        for node in {node.key: node for node in found if node}.values():
            shared = offset = _common_start(text, node.segment.text)
            change = None
            may_move = segment.kind in _INSTRUCTIONS or (in_opening and segment.kind != "framing")
            if self._skip_changes and may_move and segment.name == node.segment.name:
                kept = len(text) - _changed(text, node.segment.text, offset)
                is_small = len(text) - kept <= _SMALL_CHANGE and segment.kind in _INSTRUCTIONS
                if is_small or kept - offset >= max(_SMALL_CHANGE, _LEAST_SHARED * len(text)):
                    shared, change = kept, Change(node, segment, offset)
            if (shared, bool(change)) > (best[0], bool(best[2])):
                best = shared, node, change
        return best[1], segment.tokens * best[0] // max(len(text), 1), best[2]

    def _index(self, parent: int, node: Node) -> None:
        if self._bytes > GENERATION_BYTES:
            self.complete = not self._older
            self._older, self._recent, self._bytes = self._recent, {}, 0
        keys = [node.key, *_anchors(parent, node.segment.text)]
        self._recent.update(dict.fromkeys(keys, node))
        self._bytes += len(node.segment.text) + _ENTRY_BYTES * (len(keys) + 2)


def _anchors(parent: int, text: str) -> Iterator[int]:
    """Keys that a similar sibling has too: its parent alone, its end, middle line and starts."""
    if text:
        yield hash((parent,))
    if len(text) > _FIRST_ANCHOR:
        yield hash((parent, "end", text[-_TAIL:]))
        middle = text.rfind("\n", 0, len(text) // 2) + 1
        yield hash((parent, "middle", text[middle : middle + _TAIL]))
    length = _FIRST_ANCHOR
    while length <= len(text):
        yield hash((parent, "start", text[:length]))
        length += length // 2


def _common_start(one: str, other: str) -> int:
    lengths = range(1, min(len(one), len(other)) + 1)
    return bisect_left(lengths, True, key=lambda length: not one.startswith(other[:length]))


def _changed(text: str, earlier: str, offset: int) -> int:
    """The characters between the common start and end, or in new lines if those are fewer."""
    end = _common_start(text[offset:][::-1], earlier[offset:][::-1])
    middle = text[offset : len(text) - end]
    known = set(earlier.splitlines())
    return min(len(middle), sum(len(line) for line in text.splitlines() if line not in known))
