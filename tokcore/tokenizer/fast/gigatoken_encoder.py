"""BPE on gigatoken: calling it, and keeping its cache bounded."""

import secrets
import threading
from collections.abc import Callable, Sequence
from typing import Any

from gigatoken import BytesSource

from tokcore.tokenizer.engine import Batch
from tokcore.tokenizer.fast.route import FastEncoder

SEPARATOR = f"\x1e{secrets.token_hex(8)}"
"""An added token that stands between texts. It is random, so input cannot contain it."""

BYTES_BEFORE_RESET = 100 * 2**20


class GigatokenEncoder(FastEncoder):
    def __init__(self, load: Callable[[], Any], separator_id: int, *, keeps_cache: bool) -> None:
        """The byte-level backend caches every word that it has seen, and cannot be cleared."""
        self._load = load
        self._library = load()
        self._separator_id = separator_id
        self._keeps_cache = keeps_cache
        self._bytes_cached = 0
        self._resetting = threading.Lock()

    def encode(self, texts: Sequence[str]) -> Batch:
        data = SEPARATOR.encode().join(map(str.encode, texts))
        # One padded row is a plain array. The other batch calls import awkward, which takes 0.5 s.
        # Without `parallel` there is one cache, not one a core, and no thread pool to break a fork.
        rows, _ = self._library_for(data).encode_batch_padded(BytesSource(data), 0, parallel=False)
        return Batch.separated(rows.ravel(), self._separator_id, len(texts))

    def count_merges(self) -> int:
        return len(self._library.merges)

    def _library_for(self, data: bytes) -> Any:
        with self._resetting:
            if self._bytes_cached > BYTES_BEFORE_RESET:
                self._library = None
                self._library, self._bytes_cached = self._load(), 0
            self._bytes_cached += len(data) * self._keeps_cache
            return self._library
