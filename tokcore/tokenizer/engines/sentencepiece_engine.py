"""SentencePiece models, on sentencepiece."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import compress
from typing import Any

import numpy as np
import sentencepiece

from tokcore.tokenizer.cut_points import PART_CHARACTERS, Finder, cut_finder, encode_in_parts
from tokcore.tokenizer.engine import PROBE_EDGE, Batch, Ids, Offsets, Spans
from tokcore.tokenizer.engines.special_tokens import MarkedEngine
from tokcore.tokenizer.fast.route import FastEncoder, FastRoute
from tokcore.tokenizer.offsets.lengths import corrected_spans
from tokcore.tokenizer.offsets.parts import Derive, byte_deriver
from tokcore.tokenizer.pipeline import Json, Pipeline
from tokcore.tokenizer.vocabulary import Vocabulary
from tokcore.util.lazy import lazy
from tokcore.util.masks import runs
from tokcore.util.text import code_points
from tokcore.util.unicode import CharacterTable

_SET_UP_CHARACTERS, _SET_UP_CHARACTERS_A_TOKEN = 200_000, 30

SPACE_PROBES = [
    before + " " * length + after
    for length in range(100)
    for before in ("", "a")
    for after in ("", "the", "\U000e0fff\U000e0fff \t\n")
]
"""Runs of spaces often have equal scores, so the order in which they merge has to be tried."""


class PieceEngine(MarkedEngine):
    fast_route: FastRoute

    def __init__(
        self,
        model: bytes,
        pipeline: Pipeline,
        vocabulary: Vocabulary,
        merging_spec: Callable[[], Json | None] = lambda: None,
    ) -> None:
        """`merging_spec` gives a tokenizer.json that merges as the model does, if there is one."""
        self._processor = processor = sentencepiece.SentencePieceProcessor(model_proto=model)
        self._pipeline, self._vocabulary = pipeline, vocabulary
        size = processor.get_piece_size()
        super().__init__(self._found_here(pipeline.added_tokens))
        self._is_byte = np.array(processor.is_byte(list(range(size))), dtype=np.bool_)
        self.keeps_characters = pipeline.only_marks_spaces and pipeline.byte_fallback
        user_defined = [t for t in pipeline.added_tokens if not t["special"] and t["id"] < size]
        set_up = _SET_UP_CHARACTERS + _SET_UP_CHARACTERS_A_TOKEN * size
        prepare = partial(_fast_encoder, processor, merging_spec, user_defined)
        self.fast_route = FastRoute(prepare, set_up)

    def _found_here(self, added_tokens: Sequence[Json]) -> Sequence[Json]:
        """The library finds the model's own user-defined pieces, but strips no space by them."""
        size = self._processor.get_piece_size()
        return [
            token
            for token in added_tokens
            if token["special"] or token["id"] >= size or token["lstrip"] or token["rstrip"]
        ]

    def _encode_plain(self, texts: Sequence[str]) -> Batch:
        encode = partial(self.fast_route.encode, reference=partial(_encode_with, self._processor))
        return encode_in_parts(texts, lambda: self._cuts, encode)

    @lazy
    def _cuts(self) -> Finder:
        # With a normalizer, a word's ids can depend on the score that was summed before it.
        plain = self._pipeline.only_marks_spaces
        return cut_finder(self._pipeline, self._vocabulary.spellings) if plain else None

    @lazy
    def _derive(self) -> Derive | None:
        return byte_deriver(self._pipeline, self._vocabulary, ()) if self.keeps_characters else None

    def _spans_plain(self, text: str) -> Spans:
        ids = self._encode_plain([text]).ids
        if len(text) > PART_CHARACTERS and self._derive and (spans := self._derive(text, ids)):
            return spans
        return corrected_spans(
            text, self._spans_from_lengths(text, ids) or self._library_spans(text)
        )

    def _spans_from_lengths(self, text: str, ids: Ids) -> Spans | None:
        """Pieces spell the normalised text; an unknown one is a run of characters without any."""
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
        """Token lengths in characters. A character split into bytes counts for its first byte."""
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


def _encode_with(processor: Any, texts: Sequence[str]) -> Batch:
    return Batch.of_arrays(processor.encode(list(texts), return_type="numpy"))


def _fast_encoder(
    processor: Any, merging_spec: Callable[[], Json | None], user_defined: Sequence[Json]
) -> FastEncoder | None:
    from tokcore.tokenizer.fast import bpe

    spec = merging_spec()
    if spec is None or (encoder := bpe.for_pieces(spec, user_defined)) is None:
        return None
    ours, theirs = encoder.encode(SPACE_PROBES), _encode_with(processor, SPACE_PROBES)
    return encoder if np.array_equal(ours.ids, theirs.ids) else None
