"""Greedy matching of bytes: at each offset, the longest token that fits."""

from collections.abc import Mapping, Sequence

import numpy as np

from tokcore.tokenizer.engine import Batch, Spans
from tokcore.tokenizer.engines.special_tokens import MarkedEngine
from tokcore.tokenizer.offsets.lengths import spans_from_lengths
from tokcore.tokenizer.pipeline import Json


class LongestMatchEngine(MarkedEngine):
    """Every byte of UTF-8 must have a token."""

    lossless = True

    def __init__(self, ids: Mapping[bytes, int], added_tokens: Sequence[Json]) -> None:
        super().__init__(added_tokens)
        self._bytes = {token_id: token for token, token_id in ids.items()}
        self._lengths = np.zeros(max(self._bytes) + 1, dtype=np.int64)
        self._lengths[list(self._bytes)] = list(map(len, self._bytes.values()))
        # -1 marks a prefix of a token that is not itself a token.
        self._prefixes = {token[:end]: -1 for token in ids for end in range(1, len(token))}
        self._prefixes.update(ids)

    def _match(self, data: bytes) -> list[int]:
        ids, start = [], 0
        while start < len(data):
            best, best_end = -1, start + 1
            for end in range(start + 1, len(data) + 1):
                if (found := self._prefixes.get(data[start:end])) is None:
                    break
                if found >= 0:
                    best, best_end = found, end
            ids.append(best)
            start = best_end
        return ids

    def _encode_plain(self, texts: Sequence[str]) -> Batch:
        return Batch.of_lists([self._match(text.encode()) for text in texts])

    def _spans_plain(self, text: str) -> Spans:
        spans = spans_from_lengths(text, self._encode_plain([text]).ids, self._lengths)
        assert spans is not None
        return spans

    def _decode_plain(self, ids: list[int]) -> str:
        return b"".join(map(self._bytes.__getitem__, ids)).decode(errors="replace")

    def normalise(self, characters: str) -> list[str]:
        return list(characters)
