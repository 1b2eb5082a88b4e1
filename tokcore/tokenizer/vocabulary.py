"""A vocabulary, held in columns."""

from collections.abc import Sequence
from enum import IntEnum
from itertools import compress, count

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tokcore.tokenizer.pipeline import Pipeline
from tokcore.tokenizer.spelling import BYTE_FALLBACK, read_spellings
from tokcore.util.lazy import lazy


class Kind(IntEnum):
    NORMAL = 0
    BYTE_FALLBACK = 1
    SPECIAL = 2
    ADDED = 3


class Vocabulary:
    """One row for each token, added ones included, in id order. Ids may have gaps or repeat."""

    ids: NDArray[np.int64]
    spellings: list[str]
    """As stored: `Ġthe`, `▁the`, `##ing`."""
    kinds: NDArray[np.uint8]
    in_model: NDArray[np.bool_]
    """False for an added token that the model's own vocabulary lacks."""

    def __init__(self, spellings: Sequence[str], ids: ArrayLike, pipeline: Pipeline) -> None:
        """From the model's own tokens. The added tokens come from the pipeline."""
        self._pipeline = pipeline
        added = {token["content"]: token for token in pipeline.added_tokens}
        outside = sorted(added.keys() - set(filter(added.__contains__, spellings)))
        self.spellings = [*spellings, *outside]
        self.ids = np.append(ids, [added[content]["id"] for content in outside]).astype(np.int64)
        self.in_model = np.arange(len(self.ids)) < len(spellings)
        if (np.diff(self.ids) < 0).any():
            order = np.argsort(self.ids, kind="stable")
            self.ids, self.in_model = self.ids[order], self.in_model[order]
            self.spellings = [self.spellings[row] for row in order.tolist()]
        marked = dict.fromkeys(BYTE_FALLBACK if pipeline.byte_fallback else (), Kind.BYTE_FALLBACK)
        for content, token in added.items():
            marked[content] = Kind.SPECIAL if token.get("special") else Kind.ADDED
        self.kinds = np.zeros(len(self.ids), dtype=np.uint8)
        for row in compress(count(), map(marked.__contains__, self.spellings)):
            self.kinds[row] = marked[self.spellings[row]]
        for column in (self.ids, self.kinds, self.in_model):
            column.flags.writeable = False

    def __len__(self) -> int:
        return len(self.ids)

    @property
    def max_id(self) -> int:
        return int(self.ids[-1])

    @property
    def token_bytes(self) -> list[bytes]:
        """What each token stands for: `b" the"` for `Ġthe` and `▁the`, `b"ing"` for `##ing`."""
        return self._bytes_and_keys[0]

    @property
    def keys(self) -> list[bytes]:
        """Each token's identity across vocabularies: its kind, word start and bytes."""
        return self._bytes_and_keys[1]

    @lazy
    def starts_word(self) -> NDArray[np.bool_]:
        return np.array([key[:1] == b" " for key in self.keys], dtype=np.bool_)

    @lazy
    def id_of(self) -> dict[str, int]:
        """Spelling to id. Of two entries with one spelling, the later is emitted."""
        return dict(zip(self.spellings, self.ids.tolist(), strict=True))

    def find(self, spelling: str) -> int | None:
        """As `id_of.get`, without building the mapping for one token."""
        if spelling not in self.spellings:
            return None
        return int(self.ids[-1 - self.spellings[::-1].index(spelling)])

    def rows_of(self, ids: ArrayLike) -> NDArray[np.int32]:
        """Each id's row, or -1 where the vocabulary has no such id."""
        return self._row_of_id[np.clip(np.asarray(ids, dtype=np.int64), -1, self.max_id + 1)]

    @lazy
    def _row_of_id(self) -> NDArray[np.int32]:
        rows = np.full(self.max_id + 2, -1, dtype=np.int32)
        rows[self.ids] = np.arange(len(self))
        return rows

    def read_rows(self, rows: Sequence[int]) -> tuple[list[bytes], list[bytes]]:
        """`token_bytes` and `keys` of some rows, without working out and keeping every row's."""
        spellings = list(map(self.spellings.__getitem__, rows))
        return self._read(spellings, self.kinds[np.asarray(rows, dtype=np.intp)])

    @lazy
    def _bytes_and_keys(self) -> tuple[list[bytes], list[bytes]]:
        return self._read(self.spellings, self.kinds)

    def _read(
        self, spellings: Sequence[str], kinds: NDArray[np.uint8]
    ) -> tuple[list[bytes], list[bytes]]:
        token_bytes, keys = map(list, read_spellings(spellings, self._pipeline))
        for row in np.flatnonzero(kinds).tolist():
            spelling, kind = spellings[row], kinds[row]
            is_byte = kind == Kind.BYTE_FALLBACK
            token_bytes[row] = BYTE_FALLBACK[spelling] if is_byte else spelling.encode()
            # No text holds these two bytes, so no normal token has such a key.
            keys[row] = b"\xff\xfe%c%b" % (int(kind), token_bytes[row])
        return token_bytes, keys
