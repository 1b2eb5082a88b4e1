"""Splits packed for the browser: a JSON header, then arrays in the narrowest type that fits."""

from __future__ import annotations

import json
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tokcore.tokenizer import Split, Tokenizer
from tokcore.tokenizer.split import distinct_ids
from tokcore.util.text import code_points

_ALIGNMENT = 4


class Payload:
    """What assets/token_view/payload.js reads. Positions are in UTF-16 units, as in JavaScript."""

    def __init__(self) -> None:
        self._parts: list[bytes] = []
        self._size = 0
        self._texts: dict[str, int] = {}
        self._text_places: list[list[int]] = []
        self._astral: list[NDArray[np.intp]] = []

    def describe(
        self,
        tokenizer: Tokenizer,
        split: Split,
        highlights: Sequence[tuple[int, int]],
        reach: int,
        fitting: int | None = None,
    ) -> dict[str, Any]:
        """Add a split up to the character `reach`, and give the header entries that find it."""
        sent = slice(np.searchsorted(split.starts, reach, "right"))
        text = self._add_text(split.text)

        def units(positions: ArrayLike) -> NDArray[np.int64]:
            points, astral = np.asarray(positions, dtype=np.int64).ravel(), self._astral[text]
            return points + np.searchsorted(astral, points) if len(astral) else points

        ids, entries = distinct_ids(split.ids[sent])
        token_bytes = tokenizer.bytes_of(ids.tolist())
        starts = units(split.starts[sent])
        window = None
        if fitting is not None and fitting < len(split):
            window = {"token": fitting, "position": int(units(split.starts[fitting])[0])}
        return {
            "windowEnd": window,
            "text": text,
            "tokens": len(split),
            "reach": int(units(reach)[0]),
            "entries": self._add_numbers(entries),
            "steps": self._add_numbers(np.diff(starts, prepend=0)),
            "lengths": self._add_numbers(units(split.ends[sent]) - starts),
            "ids": self._add_numbers(ids),
            "bytes": self._add(b"".join(token_bytes)),
            "byteEnds": self._add_numbers(np.cumsum(list(map(len, token_bytes)), dtype=np.int64)),
            "unknownId": int(split.ids[split.unknown][0]) if split.loss.unknown_tokens else None,
            "dropped": self._add_numbers(units(split.dropped[split.dropped[:, 0] <= reach])),
            "highlights": self._add_numbers(units(_joined(highlights, len(split.text)))),
        }

    def describe_count(self, tokens: int | None) -> dict[str, Any]:
        """A card with no split. None stands for a count that is not ready."""
        arrays = (
            "entries",
            "steps",
            "lengths",
            "ids",
            "bytes",
            "byteEnds",
            "dropped",
            "highlights",
        )
        empty = dict.fromkeys(arrays, self._add(b""))
        return {"text": self._add_text(""), "tokens": tokens, "reach": 0, "countOnly": True} | empty

    def pack(self, header: dict[str, Any]) -> bytes:
        head = json.dumps(header | {"texts": self._text_places}).encode()
        head += b" " * (-len(head) % _ALIGNMENT)
        return b"".join([len(head).to_bytes(4, "little"), head, *self._parts])

    def _add_text(self, text: str) -> int:
        if text not in self._texts:
            self._texts[text] = len(self._texts)
            data = text.encode()
            self._text_places.append(self._add(data))
            # Only astral characters have such a byte, and this test releases the GIL.
            has_astral = np.frombuffer(data, np.uint8).max(initial=0) >= 0xF0
            self._astral.append(np.flatnonzero(code_points(text if has_astral else "") >> 16))
        return self._texts[text]

    def _add_numbers(self, numbers: NDArray[np.integer[Any]]) -> list[int]:
        width = np.min_scalar_type(int(numbers.max(initial=0))).itemsize
        return self._add(numbers.astype(f"<u{width}").tobytes(), width)

    def _add(self, data: bytes, width: int = 1) -> list[int]:
        place = [self._size, len(data) // width, width]
        padding = bytes(-len(data) % _ALIGNMENT)
        self._parts += [data, padding]
        self._size += len(data) + len(padding)
        return place


def _joined(spans: Sequence[tuple[int, int]], length: int) -> list[list[int]]:
    """In order and without overlaps, so that the browser can search them."""
    joined: list[list[int]] = []
    for start, end in sorted((max(start, 0), min(end, length)) for start, end in spans):
        if joined and start <= joined[-1][1]:
            joined[-1][1] = max(joined[-1][1], end)
        elif start < end:
            joined.append([start, end])
    return joined
