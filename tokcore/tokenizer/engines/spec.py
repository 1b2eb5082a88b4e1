"""Any tokenizer.json, with `tokenizers` as the reference."""

import unicodedata
from collections.abc import Sequence
from functools import partial
from itertools import accumulate
from typing import Any

from tokcore.tokenizer.cut_points import (
    PART_CHARACTERS,
    Finder,
    cut,
    cut_finder,
    encode_in_parts,
)
from tokcore.tokenizer.engine import TEXT_GAP, Batch, Engine, Ids, Spans
from tokcore.tokenizer.engines.alphabet import Alphabet
from tokcore.tokenizer.engines.isolated import needs_isolation
from tokcore.tokenizer.engines.tokenizers_library import (
    bpe_subset,
    build_library,
    encode_with,
    finding_markers,
    hidden_name,
    spans_with,
    with_hidden,
)
from tokcore.tokenizer.fast.route import FastEncoder, FastRoute
from tokcore.tokenizer.offsets.lengths import corrected_spans
from tokcore.tokenizer.offsets.parts import Derive, byte_deriver, spans_of_parts
from tokcore.tokenizer.offsets.words import WordOffsets, has_word_offsets
from tokcore.tokenizer.patterns import with_usual_splits
from tokcore.tokenizer.pipeline import Json, Pipeline, steps
from tokcore.tokenizer.vocabulary import Vocabulary
from tokcore.util.lazy import lazy

_SET_UP_CHARACTERS = 100_000
_SET_UP_CHARACTERS_A_TOKEN = 2
_LARGE_VOCABULARY = 100_000
"""The library takes half a second or more to build a model of this size."""
_SUBSET_CHARACTERS = 20_000
_SUBSETS = 3
_FEW_IDS = 50_000


class SpecEngine(Engine):
    """A large reference is built only if it is needed: a fast library or a subset may do."""

    fast_route: FastRoute

    def __init__(self, spec: Json, vocabulary: Vocabulary) -> None:
        self._spec = spec
        self._vocabulary = vocabulary
        self._pipeline = pipeline = with_usual_splits(Pipeline.of_spec(spec))
        self._stages = build_library(spec, None)
        self._specials = pipeline.special_tokens
        # Special tokens that the model itself would match in a text, as ordinary pieces.
        markers = () if pipeline.model_type == "BPE" else self._specials
        self._hidden = {t["content"]: t["id"] for t in markers if len(t["content"]) > 1}
        self._normalised_ids = {t["id"] for t in pipeline.added_tokens if t.get("normalized")}
        set_up = max(_SET_UP_CHARACTERS, _SET_UP_CHARACTERS_A_TOKEN * len(vocabulary))
        self.fast_route = FastRoute(partial(_fast_encoder, spec, False), set_up)
        self._marker_route = FastRoute(partial(_fast_encoder, spec, True), set_up)
        is_simple = pipeline.spells_text or pipeline.only_marks_spaces
        self._subsets_left = _SUBSETS if is_simple else 0
        self._alphabet = Alphabet(pipeline, spec["model"]["vocab"], self._stages.normalizer)
        unk_is_special = pipeline.unk_token in {None, *(t["content"] for t in self._specials)}
        self.keeps_characters = is_simple and self._alphabet.spells_every_byte and unk_is_special
        if len(vocabulary) < _LARGE_VOCABULARY or needs_isolation(pipeline):
            _ = self._for_text
        self.lossless = (
            self.keeps_characters
            and pipeline.byte_level
            and not steps(pipeline.normalizer)
            and [step["type"] for step in steps(pipeline.decoder)] == ["ByteLevel"]
            and all(token["content"].isascii() for token in pipeline.added_tokens)
        )

    @lazy
    def _for_text(self) -> Any:
        added = [
            token | {"content": hidden_name(token["content"])}
            if token["content"] in self._hidden
            else token
            for token in self._pipeline.added_tokens
        ]
        self._subsets_left = 0
        return build_library(self._spec, with_hidden(self._spec["model"], self._hidden), added)

    @lazy
    def _for_markers(self) -> Any:
        if not self._hidden:
            return finding_markers(self._for_text)
        library = build_library(self._spec, self._spec["model"], self._pipeline.added_tokens)
        library.encode_special_tokens = False
        return library

    def _library_for(self, texts: Sequence[str], special: bool) -> Any:
        if self._subsets_left > 0 and sum(map(len, texts)) <= _SUBSET_CHARACTERS:
            self._subsets_left -= 1
            in_nfc = all(unicodedata.is_normalized("NFC", text) for text in texts)
            if in_nfc and (subset := bpe_subset(self._spec, self._pipeline, texts, special)):
                return subset
        return self._for_markers if special else self._for_text

    def start_fast_route(self) -> None:
        self.fast_route.start_now()
        self._marker_route.start_now()

    def _has_markers(self, texts: Sequence[str]) -> bool:
        return any(
            token.get("normalized") or any(token["content"] in text for text in texts)
            for token in self._specials
        )

    def encode_batch(self, texts: Sequence[str], special: bool) -> Batch:
        if special and self._has_markers(texts):
            return self._encode(texts, True)
        return encode_in_parts(texts, lambda: self._cuts, partial(self._encode, special=False))

    def _encode(self, texts: Sequence[str], special: bool) -> Batch:
        route = self._marker_route if special else self.fast_route
        return route.encode(texts, lambda some: encode_with(self._library_for(some, special), some))

    @lazy
    def _cuts(self) -> Finder:
        return cut_finder(self._pipeline, self._vocabulary.spellings)

    @lazy
    def _words(self) -> WordOffsets | None:
        if not has_word_offsets(self._pipeline):
            return None
        return WordOffsets(self._pipeline, self._vocabulary, self._stages)

    @lazy
    def _derive(self) -> Derive | None:
        if self._words:
            return self._words.spans
        return byte_deriver(self._pipeline, self._vocabulary, self._alphabet.missing_bytes)

    def spelt_characters(self, points: Ids, ids: Ids, kept: int) -> int | None:
        words = self._words if len(points) > PART_CHARACTERS else None
        return words.spelt_characters(points, ids, kept) if words else None

    def spans(self, text: str, special: bool) -> Spans:
        special = special and self._has_markers([text])
        # Preparing to derive offsets costs more than asking for those of a short text.
        if len(text) <= PART_CHARACTERS and not self._pipeline.spells_text:
            return self._library_spans([text], special)[0]
        if self._derive is None or (special and not self._pipeline.spells_text):
            return self._library_spans([text], special)[0]
        parts = [text] if special else cut(text, self._cuts)
        otherwise = partial(self._library_spans, special=special)
        return spans_of_parts(parts, self._encode(parts, special), self._derive, otherwise)

    def spans_batch(self, texts: Sequence[str]) -> list[Spans]:
        short = iter(self._library_spans([t for t in texts if len(t) <= PART_CHARACTERS], False))
        return [next(short) if len(t) <= PART_CHARACTERS else self.spans(t, False) for t in texts]

    def joined_spans(self, texts: Sequence[str], batch: Batch) -> Spans:
        if sum(map(len, texts)) > PART_CHARACTERS and self._words:
            return spans_of_parts(texts, batch, self._words.spans, self.spans_batch, TEXT_GAP)
        return super().joined_spans(texts, batch)

    def _library_spans(self, texts: Sequence[str], special: bool) -> list[Spans]:
        if not texts:
            return []
        library = self._library_for(texts, special)

        def ask(text: str) -> Spans:
            parts = [text] if special or len(text) <= PART_CHARACTERS else cut(text, self._cuts)
            starts = accumulate(map(len, parts), initial=0)
            return Spans.joined(list(zip(starts, spans_with(library, parts), strict=False)))

        found = [ask(texts[0])] if len(texts) == 1 else spans_with(library, texts)
        return [
            corrected_spans(text, self._alphabet.realigned(text, spans, ask))
            for text, spans in zip(texts, found, strict=True)
        ]

    def decode(self, ids: list[int]) -> str:
        # The library respells normalised added tokens, and releases the GIL for a long text.
        needs_library = len(ids) > _FEW_IDS or not self._normalised_ids.isdisjoint(ids)
        if needs_library and set(self._hidden.values()).isdisjoint(ids):
            return str(self._for_text.decode_batch([ids], skip_special_tokens=False)[0])
        spellings, decoder = self._vocabulary.spellings, self._stages.decoder
        tokens = [spellings[row] for row in self._vocabulary.rows_of(ids).tolist()]
        return str(decoder.decode(tokens)) if decoder else " ".join(tokens)

    def normalise(self, characters: str) -> list[str]:
        return self._alphabet.normalise(characters)


def _fast_encoder(spec: Json, special: bool) -> FastEncoder | None:
    model_type = spec["model"]["type"]
    if model_type == "BPE":
        from tokcore.tokenizer.fast import bpe

        return bpe.for_spec(spec, special)
    if model_type in ("Unigram", "WordPiece") and not special:
        from tokcore.tokenizer.fast import splintr_encoder

        return splintr_encoder.for_spec(spec)
    return None
