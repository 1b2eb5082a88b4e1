"""SentencePiece models, on sentencepiece."""

from collections.abc import Sequence

import numpy as np
import sentencepiece

from tokcore.tokenizer.engine import PROBE_EDGE, Batch, Spans
from tokcore.tokenizer.engines.marked import MarkedEngine
from tokcore.tokenizer.offsets import mended
from tokcore.tokenizer.pipeline import Json


class PieceEngine(MarkedEngine):
    def __init__(self, model: bytes, added_tokens: Sequence[Json]) -> None:
        self._processor = sentencepiece.SentencePieceProcessor(model_proto=model)
        size = self._processor.get_piece_size()
        # The library finds the model's own user-defined pieces, after normalising.
        markers = [token for token in added_tokens if token["special"] or token["id"] >= size]
        super().__init__(markers)
        self._is_byte = np.array(self._processor.is_byte(list(range(size))), dtype=np.bool_)

    def _encode_plain(self, texts: Sequence[str]) -> Batch:
        return Batch.of_arrays(self._processor.encode(list(texts), return_type="numpy"))

    def _spans_plain(self, text: str) -> Spans:
        found = self._processor.encode(text, return_type="offset_mapping")
        ids, starts, ends = Spans.of_pairs(found["ids"], found["offsets"])
        # Only the last byte of a character is given its width.
        empty_bytes = self._is_byte[ids] & (starts == ends) & (ends < len(text))
        return mended(text, Spans(ids, starts, ends + empty_bytes))

    def _decode_plain(self, ids: list[int]) -> str:
        return str(self._processor.decode(ids))

    def normalise(self, characters: str) -> list[str]:
        probes = self._processor.normalize([PROBE_EDGE + each + PROBE_EDGE for each in characters])
        return [probe.strip("▁")[1:-1].replace("▁", " ") for probe in probes]
