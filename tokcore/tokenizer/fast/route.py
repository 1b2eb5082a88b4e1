"""Sends each text to the fast library, or to the reference if their ids might differ."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from itertools import compress

import numpy as np

from tokcore.tokenizer.engine import Batch, text_groups
from tokcore.util.cancellation import check_cancelled
from tokcore.util.garbage_collector import collector_paused
from tokcore.util.lazy import lazy
from tokcore.util.masks import Mask
from tokcore.util.text import code_points
from tokcore.util.unicode import CharacterTable

Encode = Callable[[Sequence[str]], Batch]

_LEAST_CHARACTERS = 10_000
"""Shorter calls, such as a visitor's keystrokes, never start the set-up."""
_CHARACTERS_AT_ONCE = 6_000_000


class FastEncoder(ABC):
    """Gives the reference's ids for every text that holds nothing doubtful."""

    doubtful_characters: CharacterTable | None = None
    doubtful_substrings: re.Pattern[str] | None = None

    @abstractmethod
    def encode(self, texts: Sequence[str]) -> Batch: ...

    def doubts(self, texts: Sequence[str]) -> Mask:
        doubtful = np.zeros(len(texts), np.bool_)
        if table := self.doubtful_characters:
            checked = np.ones(len(texts), np.bool_)
            if not table(np.arange(128)).any():
                checked = ~np.fromiter(map(str.isascii, texts), np.bool_, len(texts))
            chosen = list(compress(texts, checked.tolist()))
            offsets = np.flatnonzero(table(code_points("".join(chosen))).view(np.bool_))
            if len(offsets):
                holders = np.searchsorted(np.cumsum(list(map(len, chosen))), offsets, "right")
                doubtful[np.flatnonzero(checked)[holders]] = True
        if pattern := self.doubtful_substrings:
            doubtful |= np.fromiter(map(bool, map(pattern.search, texts)), np.bool_, len(texts))
        return doubtful


class FastRoute:
    """Sets up a fast encoder once it has been given enough text to repay that."""

    def __init__(self, prepare: Callable[[], FastEncoder | None], set_up_characters: int) -> None:
        """`prepare` gives None for a tokenizer that the fast library would get wrong."""
        self._prepare = prepare
        self._characters_left = set_up_characters

    @lazy
    def encoder(self) -> FastEncoder | None:
        with collector_paused():
            return self._prepare()

    def encode(self, texts: Sequence[str], reference: Encode) -> Batch:
        # A log of chats has no plain texts, and should set up no encoder for them.
        if not texts:
            return Batch.of_lists([])
        if self._characters_left > 0 and (characters := sum(map(len, texts))) >= _LEAST_CHARACTERS:
            self._characters_left -= characters
        if self._characters_left > 0 or (encoder := self.encoder) is None:
            return reference(texts)
        groups = text_groups(texts, _CHARACTERS_AT_ONCE)
        return Batch.joined([_guarded(encoder, reference, group) for group in groups])

    def expect(self, characters: int) -> None:
        """Count text that is likely to come towards the set-up."""
        self._characters_left -= characters

    def start_now(self) -> None:
        """For a caller that knows that much text is coming."""
        self._characters_left = 0


def _guarded(encoder: FastEncoder, reference: Encode, texts: Sequence[str]) -> Batch:
    check_cancelled()
    doubtful = encoder.doubts(texts)
    if not doubtful.any():
        return encoder.encode(texts)
    slow = reference(list(compress(texts, doubtful.tolist())))
    if doubtful.all():
        return slow
    fast = encoder.encode(list(compress(texts, (~doubtful).tolist())))
    return Batch.interleaved(doubtful, slow, fast)
