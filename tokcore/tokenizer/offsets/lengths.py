"""Offsets of tokens in a text: from their lengths in bytes, or by correcting an engine's own."""

from collections.abc import Collection

import numpy as np
import regex
from numpy.typing import NDArray

from tokcore.tokenizer.engine import Ids, Offsets, Spans
from tokcore.util.text import code_points
from tokcore.util.unicode import CharacterTable

# Marks, Hangul vowels and finals, and half-width voicing: what normalizers fold into a letter.
_JOINS_PREVIOUS = regex.compile(r"[\p{M}\p{GCB=V}\p{GCB=T}\u3131-\u3163\uff9e-\uffdc]")
_joins_previous = CharacterTable(lambda text: [bool(_JOINS_PREVIOUS.match(c)) for c in text])


def characters_begun(data: bytes) -> NDArray[np.int32]:
    """For each byte of UTF-8, how many characters have begun up to and with it."""
    # Bytes that continue a character are -128 to -65 when signed.
    begins = (np.frombuffer(data, dtype=np.int8) >= -64).astype(np.int32)
    # Cast first, since a sum that casts holds the GIL.
    return np.cumsum(begins, out=begins)


def spans_from_lengths(
    text: str, ids: Ids, lengths: Offsets, missing_bytes: Collection[int] = ()
) -> Spans | None:
    """Offsets from token lengths. None unless the tokens, with `missing_bytes`, spell the text."""
    data = text.encode()
    token_lengths = lengths.take(ids)
    ends = np.cumsum(token_lengths)
    starts = ends - token_lengths
    spelt = int(ends[-1]) if len(ends) else 0
    if spelt == len(data) == len(text):
        return Spans(ids, starts, ends)
    begun = characters_begun(data)
    if spelt != len(data):
        begun = begun[~np.isin(np.frombuffer(data, dtype=np.uint8), list(missing_bytes))]
    if spelt != len(begun):
        return None
    first, last = begun.take(starts), begun.take(ends - 1)
    return Spans(ids, first.astype(np.int64) - 1, last.astype(np.int64))


def corrected_spans(text: str, spans: Spans) -> Spans:
    """Spans put in order, and extended over marks that the normalizer stripped or combined."""
    ids, starts, ends = spans
    starts = np.minimum.accumulate(starts[::-1])[::-1]
    ends = np.maximum.accumulate(ends)
    if text.isascii() or not len(ids):
        return Spans(ids, starts, ends)
    joins = np.append(_joins_previous(code_points(text)).astype(np.bool_), False)
    if joins.any():
        next_starts = np.append(starts[1:], len(text))
        short = np.flatnonzero((ends < next_starts) & joins[ends])
        stops = np.flatnonzero(~joins)
        ends[short] = np.minimum(stops[np.searchsorted(stops, ends[short])], next_starts[short])
    return Spans(ids, starts, ends)
