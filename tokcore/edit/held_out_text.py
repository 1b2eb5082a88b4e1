"""Token counts of a curve's held-out text, under each edited vocabulary."""

from __future__ import annotations

from collections import Counter
from itertools import chain

from tokcore.edit.draft import Draft
from tokcore.edit.mutable_model import MutableModel
from tokcore.edit.reports import CurvePoint
from tokcore.edit.version import Version
from tokcore.tokenizer import Tokenizer
from tokcore.tokenizer.occurrence import OccurrenceFilter
from tokcore.tokenizer.spelling import BYTE_ALPHABET
from tokcore.tokenizer.stages import word_splitter
from tokcore.util.lazy import lazy

_LONGEST_WORD = 2_000
"""Splitting a word in Python takes quadratic time."""


class HeldOutText:
    def __init__(self, version: Version, texts: list[str]) -> None:
        self.version, self.texts = version, texts

    @lazy
    def current(self) -> CurvePoint:
        return self._encoded(self.version.tokenizer, len(self.version.draft))

    def measure(self, draft: Draft) -> CurvePoint:
        """Encodes with only the tokens that the text can use, since that model builds faster."""
        version = self.version.changed_to(draft)
        if self._filter is not None:
            kept = self._filter.may_occur(draft.spellings) | version.structural
            # The lowest score sets the score of an unknown character.
            kept[draft.scores.argmin()] = True
            version = version.changed_to(draft.keeping(kept))
        return self._encoded(version.tokenizer, len(draft))

    def measure_extension(self, model: MutableModel) -> CurvePoint:
        """Byte-level BPE needs no engine: new tokens only shorten words, and change no loss."""
        if self._words is None or not self._is_plain_byte_level:
            return self.measure(model.result())
        model.prepare(self._words)
        tokens = sum(len(model.encode_word(word)) * n for word, n in self._words.items())
        size = len(model.draft) + len(model.new_tokens)
        return self.current.model_copy(update={"size": size, "tokens": tokens})

    @lazy
    def _is_plain_byte_level(self) -> bool:
        draft = self.version.draft
        return (
            draft.model_type == "BPE"
            and draft.pipeline.byte_level
            and not (draft.prefix or draft.suffix)
            and all(byte in draft.score_of for byte in BYTE_ALPHABET)
            and max(map(len, self._words or ()), default=0) <= _LONGEST_WORD
        )

    @lazy
    def _words(self) -> Counter[str] | None:
        """None if the text contains an added token, since splitting there can change the words."""
        joined, draft = "".join(self.texts), self.version.draft
        if any(token in joined for token in draft.added_tokens):
            return None
        return Counter(chain.from_iterable(map(word_splitter(draft.pipeline), self.texts)))

    @lazy
    def _filter(self) -> OccurrenceFilter | None:
        pipeline = self.version.draft.pipeline
        return None if self._words is None else OccurrenceFilter(pipeline, self._words)

    def _encoded(self, tokenizer: Tokenizer, size: int) -> CurvePoint:
        batch, loss = tokenizer.measure(self.texts)
        return CurvePoint(
            size=size,
            tokens=len(batch.ids),
            unknown_tokens=loss.unknown_tokens,
            lossy=loss.lossy,
            lost_share=loss.share,
        )
