"""How a tokenizer.json normalises single characters, and which ones its BPE silently drops."""

from collections.abc import Callable
from typing import Any

import numpy as np

from tokcore.tokenizer.engine import Spans
from tokcore.tokenizer.engines.tokenizers_library import normalised_alone
from tokcore.tokenizer.pipeline import Pipeline
from tokcore.tokenizer.spelling import BYTE_ALPHABET, BYTE_FALLBACK
from tokcore.util.text import code_points
from tokcore.util.unicode import CharacterTable, characters


class Alphabet:
    """The characters that a model can spell."""

    def __init__(self, pipeline: Pipeline, vocab: Any, normalizer: Any) -> None:
        self._pipeline = pipeline
        self._normalizer = normalizer
        is_pairs = isinstance(vocab, list)
        self._tokens = (dict(vocab) if pipeline.byte_level else {}) if is_pairs else vocab
        letters = BYTE_ALPHABET if pipeline.byte_level else ""
        self.missing_bytes = [n for n, letter in enumerate(letters) if letter not in self._tokens]
        self.spells_every_byte = (
            not self.missing_bytes
            if pipeline.byte_level
            else pipeline.byte_fallback and all(token in self._tokens for token in BYTE_FALLBACK)
        )
        no_unknown = pipeline.model_type == "BPE" and pipeline.unk_token is None
        self.drops_silently = no_unknown and not self.spells_every_byte

    def normalise(self, text: str) -> list[str]:
        results = [normalised_alone(self._normalizer, each) for each in text]
        if self._normalizer and (mark := self._pipeline.space_mark):
            results = [result.replace(mark, " ") for result in results]
        if self.drops_silently:
            return [result if all(map(self._is_spelt, result)) else "" for result in results]
        return results

    def _is_spelt(self, character: str) -> bool:
        pipeline, known = self._pipeline, self._tokens
        if pipeline.byte_level:
            return set(character.encode()).isdisjoint(self.missing_bytes)
        fallbacks = list(BYTE_FALLBACK) if pipeline.byte_fallback else []
        if fallbacks and all(fallbacks[byte] in known for byte in character.encode()):
            return True
        return (
            character == " "
            or character in known
            or character + pipeline.word_suffix in known
            or any(token["content"] == character for token in pipeline.added_tokens)
        )

    def realigned(self, text: str, spans: Spans, spans_of: Callable[[str], Spans]) -> Spans:
        """After a character that BPE drops, the library's offsets lag; so ask without it."""
        if not self.drops_silently:
            return spans
        points = code_points(text)
        is_kept = CharacterTable(lambda distinct: list(map(bool, self.normalise(distinct))))
        kept = np.flatnonzero(is_kept(points))
        if len(kept) == len(text):
            return spans
        ids, starts, ends = spans_of(characters(points[kept]))
        if not np.array_equal(ids, spans.ids):
            return spans
        starts = np.append(kept, len(text))[starts]
        return Spans(ids, starts, np.maximum(np.append(0, kept + 1)[ends], starts))
