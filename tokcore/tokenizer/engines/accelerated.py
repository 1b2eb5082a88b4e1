"""tokenizer.json on a faster library, for pipelines and characters where the ids are the same."""

import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from itertools import compress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tokcore.tokenizer.engine import Batch, Offsets, Spans
from tokcore.tokenizer.engines.marked import finder
from tokcore.tokenizer.engines.spec import SpecEngine
from tokcore.tokenizer.pipeline import Json
from tokcore.tokenizer.vocabulary import Vocabulary
from tokcore.util.lazy import lazy
from tokcore.util.text import code_points
from tokcore.util.unicode import CharacterTable

_LEAST_CHARACTERS = 10_000
_CHARACTERS_A_TOKEN = 8
"""Preparing a shortcut costs about as much as encoding this much for each vocabulary entry."""


class Shortcut(ABC):
    """A faster way to the same ids."""

    longest_text = sys.maxsize
    """In characters; the reference encodes any longer one."""

    @abstractmethod
    def encode(self, texts: Sequence[str]) -> Batch: ...

    @abstractmethod
    def probes(self, character: str) -> list[str]:
        """Texts on which it has to agree with the reference before it is given this character."""

    def refuses(self, character: str) -> bool:
        return False

    def word_places(
        self, text: str, breaks: Offsets, batch: Batch
    ) -> tuple[Offsets, Offsets] | None:
        """For each token, where its whole word is, if that can be told without encoding again."""
        return None

    def spans(self, text: str, batch: Batch) -> Spans | None:
        """The places of one text's tokens, if their ids tell them."""
        return None


class AcceleratedEngine(SpecEngine):
    def __init__(
        self, spec: Json, vocabulary: Vocabulary, prepare: Callable[[Json, Any], Shortcut | None]
    ) -> None:
        super().__init__(spec, vocabulary)
        self._prepare = prepare
        self._characters_until_worthwhile = _CHARACTERS_A_TOKEN * len(vocabulary)
        self._added = finder([t for t in self._pipeline.added_tokens if not t.get("special")])
        self._doubtful = CharacterTable(self._disagreements)

    @lazy
    def shortcut(self) -> Shortcut | None:
        return self._prepare(self._spec, self._for_text)

    def _is_worthwhile(self, characters: int) -> bool:
        """Counts them towards the shortcut's set-up."""
        if characters < _LEAST_CHARACTERS:
            return False
        self._characters_until_worthwhile -= characters
        return self._characters_until_worthwhile <= 0

    def _encode_parts(self, texts: Sequence[str]) -> Batch:
        if self._is_worthwhile(sum(map(len, texts))):
            return self.encode_by_shortcut(texts)
        return super()._encode_parts(texts)

    def spans(self, text: str, special: bool) -> Spans:
        marked = special and self._has_markers([text])
        suited = self._pipeline.model_type == "WordPiece" and not marked
        spans = None
        if suited and self._is_worthwhile(len(text)) and self.shortcut:
            spans = self.shortcut.spans(text, self.encode_batch([text], False))
        return spans or super().spans(text, special)

    def encode_by_shortcut(self, texts: Sequence[str]) -> Batch:
        """The reference still encodes each text that holds something doubtful."""
        if self.shortcut is None:
            return super()._encode_parts(texts)
        doubtful = self._doubtful_texts(texts)
        if not doubtful.any():
            return self.shortcut.encode(texts)
        fast, slow = (list(compress(texts, each.tolist())) for each in (~doubtful, doubtful))
        return Batch.interleaved(doubtful, super()._encode_parts(slow), self.shortcut.encode(fast))

    def _doubtful_texts(self, texts: Sequence[str]) -> NDArray[np.bool_]:
        assert self.shortcut
        lengths = np.fromiter(map(len, texts), np.int64, len(texts))
        doubtful = lengths > self.shortcut.longest_text
        places = np.flatnonzero(self._doubtful(code_points("".join(texts))))
        doubtful[np.searchsorted(np.cumsum(lengths), places, "right")] = True
        if self._added:
            doubtful |= np.array([bool(self._added.search(text)) for text in texts], dtype=np.bool_)
        if self._pipeline.spells_text and self._pipeline.normalizer:
            normalise = self._for_text.normalizer.normalize_str
            changed = [not text.isascii() and normalise(text) != text for text in texts]
            doubtful |= np.array(changed, dtype=np.bool_)
        return doubtful

    def _disagreements(self, characters: str) -> list[bool]:
        """Libraries are built on different versions of Unicode, so each character is tried."""
        assert self.shortcut
        doubtful = list(map(self.shortcut.refuses, characters))
        tried = [
            (number, probe)
            for number, character in enumerate(characters)
            for probe in ([] if doubtful[number] else self.shortcut.probes(character))
        ]
        probes = [probe for _, probe in tried]
        ours, theirs = self.shortcut.encode(probes), super()._encode_parts(probes)
        for (number, _), our, their in zip(tried, ours, theirs, strict=True):
            doubtful[number] |= our.tobytes() != their.tobytes()
        return doubtful

    def places_of(self, token: int, texts: Sequence[str], batch: Batch) -> tuple[Offsets, Offsets]:
        if self._characters_until_worthwhile <= 0 and self.shortcut:
            breaks = np.cumsum(list(map(len, texts)))
            if words := self.shortcut.word_places("".join(texts), breaks, batch):
                return words[0][batch.ids == token], words[1][batch.ids == token]
        return super().places_of(token, texts, batch)
