"""Added and special tokens, for libraries that leave finding them to the caller."""

import re
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby

import numpy as np

from tokcore.tokenizer.engine import Batch, Engine, Spans
from tokcore.tokenizer.pipeline import Json
from tokcore.util.lazy import lazy
from tokcore.util.substrings import longest_first

# A long text that is split is likely to be split again, after each edit.
_LONG_TEXT, _LIKELY_EDITS = 200_000, 8


def finder(tokens: Sequence[Json]) -> re.Pattern[str] | None:
    """Finds the leftmost and longest of these added tokens."""
    return re.compile(longest_first(token["content"] for token in tokens)) if tokens else None


@lru_cache(1024)
def _one_token(token_id: int, length: int) -> Spans:
    return Spans.of_pairs([token_id], [(0, length)])


class MarkedEngine(Engine):
    _stripped: str | None = None
    """The characters that `lstrip` and `rstrip` tokens absorb; None for all white space."""

    def __init__(self, added_tokens: Sequence[Json]) -> None:
        self._added_tokens = added_tokens
        self._added = {token["content"]: token for token in added_tokens}

    @abstractmethod
    def _encode_plain(self, texts: Sequence[str]) -> Batch: ...

    @abstractmethod
    def _spans_plain(self, text: str) -> Spans: ...

    @abstractmethod
    def _decode_plain(self, ids: list[int]) -> str: ...

    def decode(self, ids: list[int]) -> str:
        markers = {token["id"]: token["content"] for token in self._added_tokens}
        return "".join(
            "".join(map(markers.__getitem__, run)) if marks else self._decode_plain(list(run))
            for marks, run in groupby(ids, markers.__contains__)
        )

    def encode_batch(self, texts: Sequence[str], special: bool) -> Batch:
        markers = self._markers(special)
        if markers is None or not any(map(markers.search, texts)):
            return self._encode_plain(texts)
        parts = [[part for _, part in self._parts(text, markers)] for text in texts]
        plain = [part for each in parts for part in each if isinstance(part, str)]
        encoded = iter(self._encode_plain(plain))
        return Batch.of_arrays(
            [
                np.concatenate([next(encoded) if isinstance(p, str) else p.ids for p in each])
                for each in parts
            ]
        )

    def spans(self, text: str, special: bool) -> Spans:
        markers = self._markers(special)
        parts = self._parts(text, markers) if markers else [(0, text)]
        found = [(at, self._spans_plain(p) if isinstance(p, str) else p) for at, p in parts]
        if self.fast_route and len(text) > _LONG_TEXT:
            self.fast_route.expect(_LIKELY_EDITS * len(text))
        return found[0][1] if len(found) == 1 else Spans.joined(found)

    def _parts(self, text: str, markers: re.Pattern[str]) -> Iterator[tuple[int, str | Spans]]:
        """Plain text and added tokens in turn, each with its offset."""
        done = 0
        found = markers.search(text)
        while found:
            token, (start, end) = self._added[found[0]], found.span()
            found = markers.search(text, end)
            if token.get("lstrip"):
                start = done + len(text[done:start].rstrip(self._stripped))
            if token.get("rstrip"):
                limit = found.start() if found else len(text)
                end = limit - len(text[end:limit].lstrip(self._stripped))
            yield done, text[done:start]
            yield start, _one_token(token["id"], end - start)
            done = end
        yield done, text[done:]

    def _markers(self, special: bool) -> re.Pattern[str] | None:
        return self._all_markers if special else self._ordinary_markers

    @lazy
    def _all_markers(self) -> re.Pattern[str] | None:
        return finder(self._added_tokens)

    @lazy
    def _ordinary_markers(self) -> re.Pattern[str] | None:
        return finder([token for token in self._added_tokens if not token["special"]])
