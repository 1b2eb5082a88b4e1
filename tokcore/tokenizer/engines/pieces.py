"""SentencePiece models, on sentencepiece."""

from collections.abc import Sequence
from itertools import compress

import numpy as np
import sentencepiece

from tokcore.tokenizer.engine import PROBE_EDGE, Batch, Offsets, Spans
from tokcore.tokenizer.engines.marked import MarkedEngine
from tokcore.tokenizer.offsets import mended
from tokcore.tokenizer.pipeline import Json
from tokcore.util.lazy import lazy
from tokcore.util.masks import runs
from tokcore.util.text import code_points
from tokcore.util.unicode import CharacterTable


class PieceEngine(MarkedEngine):
    def __init__(self, model: bytes, added_tokens: Sequence[Json]) -> None:
        self._processor = sentencepiece.SentencePieceProcessor(model_proto=model)
        size = self._processor.get_piece_size()
        super().__init__(self._found_here(added_tokens))
        self._is_byte = np.array(self._processor.is_byte(list(range(size))), dtype=np.bool_)

    def _found_here(self, added_tokens: Sequence[Json]) -> Sequence[Json]:
        """The library finds the model's own user-defined pieces, but strips no space by them."""
        size = self._processor.get_piece_size()
        return [
            token
            for token in added_tokens
            if token["special"] or token["id"] >= size or token["lstrip"] or token["rstrip"]
        ]

    def _encode_plain(self, texts: Sequence[str]) -> Batch:
        return Batch.of_arrays(self._processor.encode(list(texts), return_type="numpy"))

    def _spans_plain(self, text: str) -> Spans:
        return mended(text, self._spans_from_lengths(text) or self._library_spans(text))

    def _spans_from_lengths(self, text: str) -> Spans | None:
        """Pieces spell the normalised text; an unknown one is a run of characters without any."""
        ids = self._encode_plain([text]).ids
        normalised, places = self._processor.normalize(text, with_offsets=True)
        lengths, is_unknown = self._lengths.take(ids), ids == self._processor.unk_id()
        if is_unknown.any():
            no_piece = self._is_no_piece(code_points(normalised)).astype(np.bool_)
            starts, ends = runs(no_piece).T
            if len(starts) != np.count_nonzero(is_unknown):
                return None
            lengths[is_unknown] = ends - starts
        if lengths.sum() != len(normalised) or not len(ids):
            return None
        ends, places = np.cumsum(lengths), np.fromiter(places, np.int64, len(places))
        return Spans(ids, places.take(ends - np.maximum(lengths, 1)), places.take(ends))

    @lazy
    def _lengths(self) -> Offsets:
        """In characters. Of the bytes of one, only the first counts."""
        pieces = self._processor.id_to_piece(list(range(len(self._is_byte))))
        lengths = np.fromiter(map(len, pieces), np.int64, len(pieces))
        lengths[self._is_byte] = [
            piece[3] not in "89AB" for piece in compress(pieces, self._is_byte)
        ]
        return lengths

    @lazy
    def _is_no_piece(self) -> CharacterTable:
        find, unknown = self._processor.piece_to_id, self._processor.unk_id()
        return CharacterTable(lambda text: [find(each) == unknown for each in text])

    def _library_spans(self, text: str) -> Spans:
        found = self._processor.encode(text, return_type="offset_mapping")
        ids, starts, ends = Spans.of_pairs(found["ids"], found["offsets"])
        # Only the last byte of a character is given its width.
        empty_bytes = self._is_byte[ids] & (starts == ends) & (ends < len(text))
        return Spans(ids, starts, ends + empty_bytes)

    def _decode_plain(self, ids: list[int]) -> str:
        return str(self._processor.decode(ids))

    def normalise(self, characters: str) -> list[str]:
        probes = self._processor.normalize([PROBE_EDGE + each + PROBE_EDGE for each in characters])
        return [probe.strip("▁")[1:-1].replace("▁", " ") for probe in probes]
