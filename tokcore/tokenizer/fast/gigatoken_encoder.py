"""BPE on gigatoken: calling it, and keeping its cache bounded."""

import secrets
import threading
from collections.abc import Callable, Sequence
from typing import Any

from gigatoken import BytesSource

from tokcore.tokenizer.engine import Batch
from tokcore.tokenizer.fast.route import FastEncoder
from tokcore.util.allocator import return_freed_pages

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
        self._using_cache = threading.Lock()

    def encode(self, texts: Sequence[str]) -> Batch:
        data = SEPARATOR.encode().join(map(str.encode, texts))
        rows = self._encode_cached(data) if self._keeps_cache else self._encode(data)
        return Batch.separated(rows.ravel(), self._separator_id, len(texts))

    def count_merges(self) -> int:
        return len(self._library.merges)

    def _encode(self, data: bytes) -> Any:
        # One padded row is a plain array. The other batch calls import awkward, which takes 0.5 s.
        # Without `parallel` there is one cache, not one a core, and no thread pool to break a fork.
        return self._library.encode_batch_padded(BytesSource(data), 0, parallel=False)[0]

    def _encode_cached(self, data: bytes) -> Any:
        # The library locks its cache too, so this lock costs nothing.
        with self._using_cache:
            if self._bytes_cached > BYTES_BEFORE_RESET:
                self._library = None
                return_freed_pages()
                self._library, self._bytes_cached = self._load(), 0
                return_freed_pages()
            self._bytes_cached += len(data)
            return self._encode(data)
