"""The prompts seen so far, as a tree of segments: how much of a new prompt repeats their start.

A key is the sum of the hashes of the numbered segments on its path from the root, so the keys of
a whole prompt are one running sum.
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, islice, takewhile
from typing import NamedTuple, cast

from tokcore.chat.segments import Segment

GENERATION_BYTES = 2**24
"""A tree holds up to twice this. Then it forgets the segments that were used longest ago."""

_ENTRY_BYTES = 100
_FIRST_ANCHOR = _TAIL = 64
_SMALL_CHANGE = 200
_LEAST_SHARED = 0.3
_INSTRUCTIONS = ("system prompt", "tool schema", "response format", "documents")
_OPENING = (*_INSTRUCTIONS, "framing")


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


class NearMatch(NamedTuple):
    """A segment that is the same as an earlier one except for a part that could be moved."""

    earlier: Node
    segment: Segment
    offset: int


@dataclass
class Match:
    tokens: int = 0
    first_reads: int = 0
    """Of `tokens`, those never reused before, for which a cache write has to be paid."""
    changes: list[NearMatch] = field(default_factory=list)

    def add(self, node: Node, tokens: int) -> None:
        self.tokens += tokens
        self.first_reads += max(tokens - node.read, 0)
        node.read = max(node.read, tokens)


class PrefixTree:
    """With `skip_changes`, prompts match as if their changing parts were moved to the end."""

    def __init__(self, skip_changes: bool = False) -> None:
        self._skip_changes = skip_changes
        self._recent: dict[int, Node] = {}
        self._older: dict[int, Node] = {}
        self._bytes = 0
        self.complete = True

    def add(self, prompt: Prompt) -> Match:
        match, segments = Match(), prompt.segments
        steps = list(map(hash, enumerate([each.text or each.tokens for each in segments])))
        parent, at = self._follow(prompt.root, 0, steps, prompt, match)
        while at < len(segments):
            segment, key = segments[at], parent + steps[at]
            if node := self._live(key, prompt):
                tokens, change = segment.tokens, None
            else:
                in_opening = all(each.kind in _OPENING for each in segments[:at])
                node, tokens, change = self._closest(parent, segment, prompt, in_opening)
            if node:
                node.time = prompt.time
                match.add(node, tokens)
            if not node or not (change or node.key == key):
                self._index(parent, Node(key, segment, prompt.place, prompt.time, tokens))
                for segment, step in zip(segments[at + 1 :], steps[at + 1 :], strict=True):
                    self._index(key, Node(key + step, segment, prompt.place, prompt.time))
                    key += step
                break
            if node.key not in self._recent:
                self._index(parent, node)
            parent, at = node.key, at + 1
            if change:
                match.changes.append(change)
                parent, at = self._follow(parent, at, steps, prompt, match)
        return match

    def _follow(
        self, parent: int, at: int, steps: list[int], prompt: Prompt, match: Match
    ) -> tuple[int, int]:
        """Match a run of recent segments at once. Returns the last key and the next position."""
        keys = islice(accumulate(steps[at:], initial=parent), 1, None)
        nodes = cast(list[Node], list(takewhile(bool, map(self._recent.get, keys))))
        # Each use of a node renews those above it, so the expired ones are at the end.
        while nodes and not self._live(nodes[-1].key, prompt):
            nodes.pop()
        for node in nodes:
            node.time = prompt.time
        unread = list(takewhile(lambda n: n.read < n.segment.tokens or not n.read, reversed(nodes)))
        match.tokens += sum([node.segment.tokens for node in nodes[: len(nodes) - len(unread)]])
        for node in unread:
            match.add(node, node.segment.tokens)
        return nodes[-1].key if nodes else parent, at + len(nodes)

    def _live(self, key: int, prompt: Prompt) -> Node | None:
        node = self._recent.get(key) or self._older.get(key)
        if node and node.time is not None and prompt.time is not None:
            # Exports often list the newest request first.
            return node if abs(prompt.time - node.time) <= prompt.lifetime else None
        return node

    def _closest(
        self, parent: int, segment: Segment, prompt: Prompt, in_opening: bool
    ) -> tuple[Node | None, int, NearMatch | None]:
        """The sibling that shares most with a new segment, and the tokens that they share."""
        text = segment.text
        found = (self._live(anchor, prompt) for anchor in _anchors(parent, text))
        best: tuple[int, Node | None, NearMatch | None] = 0, None, None
        for node in {node.key: node for node in found if node}.values():
            shared = offset = _common_start(text, node.segment.text)
            change = None
            may_move = segment.kind in _INSTRUCTIONS or (in_opening and segment.kind != "framing")
            if self._skip_changes and may_move and segment.name == node.segment.name:
                kept = len(text) - _changed(text, node.segment.text, offset)
                is_small = len(text) - kept <= _SMALL_CHANGE and segment.kind in _INSTRUCTIONS
                if is_small or kept - offset >= max(_SMALL_CHANGE, _LEAST_SHARED * len(text)):
                    shared, change = kept, NearMatch(node, segment, offset)
            if (shared, bool(change)) > (best[0], bool(best[2])):
                best = shared, node, change
        return best[1], segment.tokens * best[0] // max(len(text), 1), best[2]

    def _index(self, parent: int, node: Node) -> None:
        if self._bytes > GENERATION_BYTES:
            self.complete = not self._older
            self._older, self._recent, self._bytes = self._recent, {}, 0
        recent, text, latest = self._recent, node.segment.text, hash((parent,))
        entries, recent[node.key] = len(recent), node
        # Most nodes never get a sibling, and their parent alone finds them until they do.
        if text and (sibling := recent.get(latest) or self._older.get(latest)):
            for each in (sibling, node):
                recent.update(dict.fromkeys(_anchors(parent, each.segment.text), each))
        elif text:
            recent[latest] = node
        self._bytes += len(text) + _ENTRY_BYTES * (len(recent) - entries + 2)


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
