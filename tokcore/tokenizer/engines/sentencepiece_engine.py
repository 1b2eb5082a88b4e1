"""SentencePiece models, on sentencepiece."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import compress

import numpy as np
import sentencepiece

from tokcore.tokenizer.engine import PROBE_EDGE, Batch, Offsets, Spans
from tokcore.tokenizer.engines.fast_route import FastEncoder, FastRoute
from tokcore.tokenizer.engines.marked import MarkedEngine
from tokcore.tokenizer.offsets import mended
from tokcore.tokenizer.pipeline import Json
from tokcore.util.lazy import lazy
from tokcore.util.masks import runs
from tokcore.util.text import code_points
from tokcore.util.unicode import CharacterTable

_SET_UP_CHARACTERS, _SET_UP_CHARACTERS_A_TOKEN = 200_000, 20


class PieceEngine(MarkedEngine):
    fast_route: FastRoute

    def __init__(
        self,
        model: bytes,
        added_tokens: Sequence[Json],
        exact_spec: Callable[[], Json | None] = lambda: None,
    ) -> None:
        """`exact_spec` gives a tokenizer.json with the same ids, where there is one."""
        self._processor = sentencepiece.SentencePieceProcessor(model_proto=model)
        size = self._processor.get_piece_size()
        super().__init__(self._found_here(added_tokens))
        self._is_byte = np.array(self._processor.is_byte(list(range(size))), dtype=np.bool_)
        set_up = _SET_UP_CHARACTERS + _SET_UP_CHARACTERS_A_TOKEN * size
        self.fast_route = FastRoute(partial(_fast_encoder, exact_spec), set_up)

    def _found_here(self, added_tokens: Sequence[Json]) -> Sequence[Json]:
        """The library finds the model's own user-defined pieces, but strips no space by them."""
        size = self._processor.get_piece_size()
        return [
            token
            for token in added_tokens
            if token["special"] or token["id"] >= size or token["lstrip"] or token["rstrip"]
        ]

    def _encode_plain(self, texts: Sequence[str]) -> Batch:
        return self.fast_route.encode(texts, self._encode_by_library)

    def _encode_by_library(self, texts: Sequence[str]) -> Batch:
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


def _fast_encoder(exact_spec: Callable[[], Json | None]) -> FastEncoder | None:
    from tokcore.tokenizer.engines import fast_bpe

    spec = exact_spec()
    # The added tokens are found before the text gets here.
    return fast_bpe.for_spec(spec | {"added_tokens": []}) if spec else None
