"""Any tokenizer.json, on tokenizers."""

import secrets
import unicodedata
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import orjson
import tokenizers

from tokcore.tokenizer.engine import PROBE_EDGE, Batch, Engine, Offsets, Spans
from tokcore.tokenizer.engines.cutting import PART_CHARACTERS, cut, cut_finder
from tokcore.tokenizer.offsets import lengths_by_id, mended, spans_from_lengths
from tokcore.tokenizer.pipeline import Json, Pipeline, steps
from tokcore.tokenizer.spelling import BYTE_ALPHABET, BYTE_FALLBACK
from tokcore.tokenizer.vocabulary import Vocabulary
from tokcore.util.lazy import lazy
from tokcore.util.text import code_points
from tokcore.util.unicode import CharacterTable, characters

_CHARACTERS_AT_ONCE = 500_000
_UNTYPEABLE = secrets.token_hex(8)


class SpecEngine(Engine):
    def __init__(self, spec: Json, vocabulary: Vocabulary) -> None:
        self._spec = spec
        self._vocabulary = vocabulary
        self._pipeline = pipeline = Pipeline.of_spec(spec)
        self._cuts = cut_finder(pipeline)
        self._hidden = self._markers_in_model()
        self._for_text = self._build(self._hidden)
        self._for_text.encode_special_tokens = True
        self._missing_bytes = [
            byte
            for byte, letter in enumerate(BYTE_ALPHABET if pipeline.byte_level else "")
            if self._for_text.model.token_to_id(letter) is None
        ]
        self.lossless = (
            pipeline.spells_text
            and pipeline.normalizer is None
            and not self._missing_bytes
            and [step["type"] for step in steps(pipeline.decoder)] == ["ByteLevel"]
            and all(token["content"].isascii() for token in pipeline.added_tokens)
        )

    def _markers_in_model(self) -> dict[str, int]:
        """Special tokens that the model itself would match in a text, as ordinary pieces."""
        if self._pipeline.model_type == "BPE":
            return {}
        specials = (token for token in self._pipeline.added_tokens if token.get("special"))
        return {token["content"]: token["id"] for token in specials if len(token["content"]) > 1}

    def _build(self, hidden: dict[str, int]) -> Any:
        """The text alone: no padding, truncation, dropout, framing or trimmed offsets."""
        model = dict(self._spec["model"])
        added = self._spec.get("added_tokens") or []
        if "dropout" in model:
            model["dropout"] = None
        if hidden:
            names = {marker: f"{_UNTYPEABLE}{number}" for marker, number in hidden.items()}
            vocab = model["vocab"]
            if isinstance(vocab, dict):
                model["vocab"] = {names.get(token, token): vocab[token] for token in vocab}
                model["unk_token"] = names.get(model["unk_token"], model["unk_token"])
            else:
                model["vocab"] = [[names[p[0]], p[1]] if p[0] in names else p for p in vocab]
            added = [t | {"content": names.get(t["content"], t["content"])} for t in added]
        unused = dict.fromkeys(("padding", "truncation", "post_processor"))
        spec = self._spec | unused | {"model": model, "added_tokens": added}
        return tokenizers.Tokenizer.from_buffer(orjson.dumps(spec))

    @lazy
    def _for_markers(self) -> Any:
        return self._build({})

    def _has_markers(self, texts: Sequence[str]) -> bool:
        specials = [token for token in self._pipeline.added_tokens if token.get("special")]
        return any(
            token.get("normalized") or any(token["content"] in text for text in texts)
            for token in specials
        )

    def encode_batch(self, texts: Sequence[str], special: bool) -> Batch:
        if special and self._has_markers(texts):
            return encode_with(self._for_markers, texts)
        if max(map(len, texts), default=0) <= PART_CHARACTERS:
            return self._encode_parts(texts)
        parts = [cut(text, self._cuts) for text in texts]
        batch = self._encode_parts([part for each in parts for _, part in each])
        firsts = np.cumsum([0, *map(len, parts[:-1])])
        return Batch(batch.ids, np.add.reduceat(batch.lengths, firsts))

    def _encode_parts(self, texts: Sequence[str]) -> Batch:
        return encode_with(self._for_text, texts)

    def spans(self, text: str, special: bool) -> Spans:
        unchanged = self._pipeline.normalizer is None or unicodedata.is_normalized("NFC", text)
        if self._pipeline.spells_text and unchanged:
            ids = self.encode_batch([text], special).ids
            if spans := spans_from_lengths(text, ids, self._lengths, self._missing_bytes):
                return spans
        spans = self._library_spans(text, special)
        if self._drops_silently:
            spans = self._realigned(text, special, spans)
        return mended(text, spans)

    def spans_batch(self, texts: Sequence[str]) -> list[Spans]:
        short = iter(_spans(self._for_text, [t for t in texts if len(t) <= PART_CHARACTERS]))
        return [
            mended(text, next(short)) if len(text) <= PART_CHARACTERS else self.spans(text, False)
            for text in texts
        ]

    def _library_spans(self, text: str, special: bool) -> Spans:
        if special and self._has_markers([text]):
            return _spans(self._for_markers, [text])[0]
        starts, parts = zip(*cut(text, self._cuts), strict=True)
        return Spans.joined(list(zip(starts, _spans(self._for_text, parts), strict=True)))

    def _realigned(self, text: str, special: bool, spans: Spans) -> Spans:
        """After a character that BPE drops, the library's offsets lag; so ask without it."""
        points = code_points(text)
        kept = np.flatnonzero(self._kept(points))
        if len(kept) == len(text):
            return spans
        ids, starts, ends = self._library_spans(characters(points[kept]), special)
        if not np.array_equal(ids, spans.ids):
            return spans
        starts = np.append(kept, len(text))[starts]
        return Spans(ids, starts, np.maximum(np.append(0, kept + 1)[ends], starts))

    @lazy
    def _kept(self) -> CharacterTable:
        return CharacterTable(lambda text: list(map(bool, self.normalise(text))))

    @lazy
    def _drops_silently(self) -> bool:
        pipeline = self._pipeline
        if pipeline.model_type != "BPE" or pipeline.unk_token is not None:
            return False
        return not pipeline.byte_level or bool(self._missing_bytes)

    @lazy
    def _lengths(self) -> Offsets:
        return lengths_by_id(self._vocabulary)

    def decode(self, ids: list[int]) -> str:
        hidden = set(self._hidden.values()).intersection(ids)
        library = self._for_text
        if not hidden:
            return str(library.decode_batch([ids], skip_special_tokens=False)[0])
        spellings = self._vocabulary.spellings
        tokens = [spellings[row] for row in self._vocabulary.rows_of(ids).tolist()]
        return str(library.decoder.decode(tokens)) if library.decoder else " ".join(tokens)

    def normalise(self, characters: str) -> list[str]:
        results = list(characters)
        if normalizer := self._for_text.normalizer:
            probes = (normalizer.normalize_str(PROBE_EDGE + each + PROBE_EDGE) for each in results)
            results = [probe.partition(PROBE_EDGE)[2].rpartition(PROBE_EDGE)[0] for probe in probes]
            if mark := self._pipeline.space_mark:
                results = [result.replace(mark, " ") for result in results]
        if self._drops_silently:
            return [result if all(map(self._is_spelt, result)) else "" for result in results]
        return results

    def _is_spelt(self, character: str) -> bool:
        pipeline, known = self._pipeline, self._vocabulary.id_of
        if pipeline.byte_level:
            return set(character.encode()).isdisjoint(self._missing_bytes)
        fallbacks = list(BYTE_FALLBACK) if pipeline.byte_fallback else []
        if fallbacks and all(fallbacks[byte] in known for byte in character.encode()):
            return True
        return character == " " or character in known or character + pipeline.word_suffix in known


def _groups(texts: Sequence[str]) -> Iterator[list[str]]:
    """The library keeps over 100 bytes for each token, so it gets a bounded amount at a time."""
    ends = np.cumsum(np.fromiter(map(len, texts), np.int64, len(texts))) // _CHARACTERS_AT_ONCE
    start = 0
    for end in [*(np.flatnonzero(np.diff(ends)) + 1).tolist(), len(texts)]:
        yield list(texts[start:end])
        start = end


# The batch calls release the GIL; `encode` would stall every other visitor.
def encode_with(library: Any, texts: Sequence[str]) -> Batch:
    batches = [
        Batch.of_lists(
            [found.ids for found in library.encode_batch_fast(group, add_special_tokens=False)]
        )
        for group in _groups(texts)
    ]
    ids, lengths = zip(*((batch.ids, batch.lengths) for batch in batches), strict=True)
    return Batch(np.concatenate(ids), np.concatenate(lengths))


def _spans(library: Any, texts: Sequence[str]) -> list[Spans]:
    return [
        Spans.of_pairs(found.ids, found.offsets)
        for group in _groups(texts)
        for found in library.encode_batch(group, add_special_tokens=False)
    ]
