"""Counts segments, and encodes a text that repeats only once."""

import re
import secrets
from collections.abc import Hashable, Iterable, Sequence
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np

from tokcore.chat.segments import Segment
from tokcore.tokenizer import Markers, TokenCounter, Tokenizer
from tokcore.tokenizer.engine import Ids
from tokcore.tokenizer.engines.special_tokens import finder
from tokcore.util.lazy import lazy

# Both are random, so input cannot contain them.
GUARD = secrets.token_hex(8)
"""Put inside a special token that is typed in a message, to tell it from the framing's own."""
BREAK = secrets.token_hex(8)
"""Written by a template between texts that the model's own code encodes separately."""

_CACHED_CHARACTERS = 16_000_000
_ENTRY_CHARACTERS = 200
_NO_IDS: Ids = np.empty(0, np.uint32)

Key = TypeVar("Key", bound=Hashable)
Value = TypeVar("Value")


class TextCache(dict[Key, Value], Generic[Key, Value]):
    """A plain dict to read, which is emptied between batches once it holds too much text."""

    _characters = 0

    def put(self, key: Key, value: Value, characters: int) -> Value:
        self[key] = value
        self._characters += characters + _ENTRY_CHARACTERS
        return value

    def trim(self) -> None:
        if self._characters > _CACHED_CHARACTERS:
            self.clear()
            self._characters = 0


class Encoded(NamedTuple):
    tokens: int
    ids: Ids
    """Empty from a counter that has no ids."""


Block = tuple[Segment, ...]
"""Consecutive segments that are encoded as one text."""


class Encoder:
    """For texts whose special tokens are the framing's own, apart from those that `guard` marks."""

    def __init__(self, counter: TokenCounter, markers: Markers) -> None:
        self.counter, self._markers = counter, markers
        self._known: TextCache[str, Encoded] = TextCache()
        self._blocks: TextCache[Block, tuple[list[Segment], Ids]] = TextCache()

    def guard(self, value: Any) -> Any:
        """A text or JSON value from the request, with its typed special tokens kept as text."""
        if self._markers == "special" or self._specials is None:
            return value
        if isinstance(value, str):
            return self._specials.sub(_guarded, value)
        if isinstance(value, dict):
            return {self.guard(key): self.guard(item) for key, item in value.items()}
        return list(map(self.guard, value)) if isinstance(value, list) else value

    def encode(self, texts: Iterable[str]) -> dict[str, Encoded]:
        """A mapping that holds these texts until the next call."""
        known = self._known
        known.trim()
        new = [text for text in dict.fromkeys(texts) if text not in known]
        for text, encoded in zip(new, self._encode(new), strict=True):
            known.put(text, encoded, len(text))
        return known

    def count_blocks(self, blocks: Iterable[Block]) -> dict[Block, tuple[list[Segment], Ids]]:
        """Each block's counted segments and its ids, in a mapping that holds until the next call.

        A token may span two segments. So each is counted alone except the longest, which gets
        the rest of the block's tokens and need not be encoded twice.
        """
        known = self._blocks
        known.trim()
        new = [block for block in dict.fromkeys(blocks) if block not in known]
        texts = ["".join([segment.text for segment in block]) for block in new]
        others = [_all_but_longest(block) for block in new]
        alone = self.encode(text for each in others for text in each if text is not None)
        for block, text, shorter, whole in zip(
            new, texts, others, self._encode(texts), strict=True
        ):
            counts = _shares(
                whole.tokens, [None if t is None else alone[t].tokens for t in shorter]
            )
            segments = [
                Segment(kind, name, unmarked(said), count)
                for (kind, name, said, _), count in zip(block, counts, strict=True)
            ]
            known.put(block, (segments, whole.ids), len(text))
        return known

    def _encode(self, texts: Sequence[str]) -> list[Encoded]:
        tokenizer = self.counter
        if not isinstance(tokenizer, Tokenizer):
            return [Encoded(n, _NO_IDS) for n in tokenizer.count_batch(texts).tolist()]
        runs = [text.split(BREAK) for text in texts]
        plain = [run for each in runs for run in each if GUARD not in run]
        batch = iter(tokenizer.encode_batch(plain, "special") if plain else ())
        joined = (
            np.concatenate([self._typed(tokenizer, r) if GUARD in r else next(batch) for r in each])
            for each in runs
        )
        return [Encoded(len(ids), ids) for ids in joined]

    def _typed(self, tokenizer: Tokenizer, text: str) -> Ids:
        assert self._specials
        between = tokenizer.encode_batch(map(unmarked, self._specials.split(text)))
        marks = [tokenizer.vocabulary.id_of[marker] for marker in self._specials.findall(text)]
        return np.insert(between.ids, between.bounds[1:-1], marks)

    @lazy
    def _specials(self) -> re.Pattern[str] | None:
        if not isinstance(self.counter, Tokenizer):
            return None
        return finder(self.counter.pipeline.special_tokens)


def _all_but_longest(block: Block) -> list[str | None]:
    # A space at the end of the framing joins the word that follows.
    texts: list[str | None] = [s.text.rstrip(" ") if s.kind == "framing" else s.text for s in block]
    sizes = [(segment.kind != "framing", len(segment.text)) for segment in block]
    texts[sizes.index(max(sizes))] = None
    return texts


def _shares(total: int, alone: list[int | None]) -> list[int]:
    """The one without a count takes the rest, and at least one token of any that there are."""
    left = max(total - 1, 0)
    shares = []
    for count in alone:
        shares.append(min(count or 0, left))
        left -= shares[-1]
    shares[alone.index(None)] = total - sum(shares)
    return shares


def unmarked(text: str) -> str:
    return text.replace(GUARD, "").replace(BREAK, "")


def _guarded(marker: re.Match[str]) -> str:
    return marker[0][:1] + GUARD + marker[0][1:]
