"""A word segmenter in front of an engine that cuts at spaces."""

from collections.abc import Sequence

import numpy as np

from tokcore.tokenizer.engine import Batch, Engine, Spans
from tokcore.tokenizer.engines.special_tokens import finder
from tokcore.tokenizer.pipeline import Json
from tokcore.tokenizer.segmenters import Segmenter


class SegmentedEngine(Engine):
    def __init__(self, segment: Segmenter, inner: Engine, added_tokens: Sequence[Json]) -> None:
        self._segment = segment
        self._inner = inner
        ordinary = [token for token in added_tokens if not token.get("special")]
        self._whole_tokens = {True: finder(added_tokens), False: finder(ordinary)}

    def _words(self, text: str, special: bool) -> list[str]:
        """Added tokens are taken out first, since the segmenter would cut them up."""
        words: list[str] = []
        done, tokens = 0, self._whole_tokens[special]
        for found in tokens.finditer(text) if tokens else ():
            words += [*self._segment(text[done : found.start()]), found[0]]
            done = found.end()
        return words + self._segment(text[done:])

    def encode_batch(self, texts: Sequence[str], special: bool) -> Batch:
        spaced = [" ".join(self._words(text, special)) for text in texts]
        return self._inner.encode_batch(spaced, special)

    def spans(self, text: str, special: bool) -> Spans:
        words = self._words(text, special)
        ids, starts, ends = self._inner.spans(" ".join(words), special)
        lengths = np.fromiter(map(len, words), np.int64, len(words))
        spaced_starts = np.cumsum(lengths + 1) - lengths - 1
        if lengths.sum() == len(text):
            shifts = np.arange(len(words))
        else:
            shifts = (spaced_starts - _places(words, text)).astype(np.int64)
        first, last = (np.searchsorted(spaced_starts, at, "right") - 1 for at in (starts, ends - 1))
        # A token may reach over a space of ours, to a mark that the segmenter cut from its letter.
        ends = np.minimum(ends, (spaced_starts + lengths)[last])
        return Spans(ids, starts - shifts[first], ends - shifts[last])

    def decode(self, ids: list[int]) -> str:
        return self._inner.decode(ids)

    def normalise(self, characters: str) -> list[str]:
        return self._inner.normalise(characters)


def _places(words: Sequence[str], text: str) -> list[int]:
    """Where each word starts, for a segmenter that leaves white space out."""
    places, position = [], 0
    for word in words:
        position = text.index(word, position)
        places.append(position)
        position += len(word)
    return places
