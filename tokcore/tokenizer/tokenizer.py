"""The Tokenizer: one interface over every format."""

from __future__ import annotations

import copy
import operator
import os
import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from tokcore.errors import TokcoreError, refusing
from tokcore.tokenizer import saving
from tokcore.tokenizer.contents import Contents
from tokcore.tokenizer.counter import Markers, TokenCounter, checked_texts
from tokcore.tokenizer.engine import Batch, Engine, Offsets
from tokcore.tokenizer.loss import Loss, Measurement
from tokcore.tokenizer.pipeline import Json, Pipeline
from tokcore.tokenizer.source import Choice
from tokcore.tokenizer.split import Split
from tokcore.tokenizer.vocabulary import Vocabulary
from tokcore.util.output import write_folder
from tokcore.util.substrings import occurring

if TYPE_CHECKING:
    from tokcore.report import Progress


@dataclass(frozen=True, eq=False, repr=False)
class Tokenizer(TokenCounter):
    """Immutable, and known by its digest. Get one from `tokcore.load`."""

    contents: Contents
    chat_templates: Mapping[str, str] = field(compare=False)
    """By name; the usual one is `default`."""

    def __repr__(self) -> str:
        return f"<Tokenizer {self.name}: {self.pipeline.model_type}, {self.vocab_size:,} tokens>"

    @property
    def format(self) -> str:
        return self.contents.format

    @property
    def choices(self) -> Sequence[Choice]:
        return self.contents.choices

    @property
    def can_split(self) -> bool:
        """False if the files do not say how to split. The vocabulary can still be examined."""
        return self.contents.refusal is None

    @property
    def lossless(self) -> bool:
        """Whether every text is known to round-trip, so that loss need not be measured."""
        return self._engine.lossless

    @property
    def keeps_characters(self) -> bool:
        """Whether no character is ever unknown or dropped, though it may be normalised."""
        return self._engine.keeps_characters

    def expect_much_text(self) -> None:
        """Set up the fast engine at the next call, instead of after a large amount of text."""
        self._engine.start_fast_route()

    @property
    def pipeline(self) -> Pipeline:
        return self.contents.pipeline

    @property
    def vocabulary(self) -> Vocabulary:
        with refusing(f"{self.name} has a damaged vocabulary"):
            return self.contents.vocabulary

    @property
    def vocab_size(self) -> int:
        """The number of real entries, added tokens included. Ids may reach higher."""
        return len(self.vocabulary)

    @property
    def merges(self) -> list[tuple[str, str]]:
        """In order of priority. A rank file's are every way to make a token from two others."""
        with refusing(f"{self.name} has damaged merges"):
            return self.contents.merges

    @property
    def scores(self) -> NDArray[np.float64] | None:
        """For each row of the vocabulary, where the model has scores; NaN for added tokens."""
        return self.contents.read_scores()

    @property
    def framing_length(self) -> int:
        return len(self.pipeline.frame([]))

    def count_batch(self, texts: Iterable[str], markers: Markers = "text") -> Offsets:
        return self.encode_batch(texts, markers).lengths

    def count_with_loss(self, texts: Iterable[str], markers: Markers = "text") -> tuple[int, Loss]:
        batch, loss = self.measure(texts, markers)
        return len(batch.ids), loss

    def examine(
        self, text: str, markers: Markers = "text", progress: Progress | None = None
    ) -> Split:
        return self.split(text, markers)

    def encode(
        self, text: str, markers: Markers = "text", *, add_special_tokens: bool = False
    ) -> list[int]:
        """The ids of the text alone; `add_special_tokens` adds the file's BOS, EOS and the like."""
        ids: list[int] = self.encode_batch([text], markers).ids.tolist()
        return self.pipeline.frame(ids) if add_special_tokens else ids

    def encode_batch(self, texts: Iterable[str], markers: Markers = "text") -> Batch:
        with refusing(f"{self.name} cannot encode this text"):
            return self._engine.encode_batch(checked_texts(texts), _is_special(markers))

    def split(self, text: str, markers: Markers = "text") -> Split:
        with refusing(f"{self.name} cannot split this text"):
            (text,) = checked_texts([text])
            spans = self._engine.spans(text, _is_special(markers))
            return Split(text, spans, self.contents.meter)

    def measure(self, texts: Iterable[str], markers: Markers = "text") -> Measurement:
        """The ids of many texts, and their loss."""
        with refusing(f"{self.name} cannot encode this text"):
            checked = checked_texts(texts)
            batch = self._engine.encode_batch(checked, _is_special(markers))
            return Measurement(batch, self.contents.meter.measure(checked, batch))

    def measure_loss(self, texts: Iterable[str], batch: Batch | None = None) -> Loss:
        """The loss over many texts. Pass their `encode_batch` if it is already made."""
        if batch is None:
            return self.measure(texts).loss
        with refusing(f"{self.name} cannot split this text"):
            return self.contents.meter.measure(checked_texts(texts), batch)

    def decode(self, ids: Iterable[int]) -> str:
        """The text of these ids, special tokens included."""
        with refusing(f"{self.name} cannot decode these ids"):
            listed = list(map(operator.index, ids))
            self._rows_of(listed)
            return self._engine.decode(listed)

    def bytes_of(self, ids: Iterable[int]) -> list[bytes]:
        """Each token's bytes; quicker than `vocabulary` for the first few."""
        with refusing(f"{self.name} cannot decode these ids"):
            listed = list(map(operator.index, ids))
            quick = self.contents.quick_bytes(listed)
            return quick or self.vocabulary.read_rows(self._rows_of(listed))[0]

    def _rows_of(self, ids: list[int]) -> list[int]:
        rows: list[int] = self.vocabulary.rows_of(ids).tolist()
        if -1 in rows:
            raise TokcoreError(f"{self.name} has no token with the id {ids[rows.index(-1)]}.")
        return rows

    def markers_among(self, texts: Sequence[str]) -> list[str]:
        return occurring([token["content"] for token in self.pipeline.special_tokens], texts)

    @property
    def why_spec_is_inexact(self) -> str | None:
        """Why no tokenizer.json gives the same ids, or None where one does."""
        with refusing(f"{self.name} cannot be converted"):
            return self.contents.refusal or self.contents.why_spec_is_inexact()

    def to_spec(self, *, exact: bool = True) -> Json:
        """A copy as tokenizer.json. Without `exact`, the closest one if none is exact."""
        if reason := self.why_spec_is_inexact if exact else self.contents.refusal:
            raise TokcoreError(f"{self.name} has no exact tokenizer.json: {reason}")
        with refusing(f"{self.name} cannot be converted"):
            return self.contents.to_spec()

    def export(self) -> dict[str, bytes]:
        """The files that `save` writes."""
        config = copy.deepcopy(dict(self.config))
        if self._is_built_here or self.why_spec_is_inexact:
            return saving.source_files(self.source, config)
        return saving.spec_files(self.to_spec(), config, self.chat_templates)

    def save(self, folder: str | os.PathLike[str]) -> Path:
        """Write a tokenizer.json and its config, or the source's format where that is inexact."""
        if not self._is_built_here and (reason := self.why_spec_is_inexact):
            warnings.warn(f"{self.name} is saved in its own format: {reason}", stacklevel=2)
        return write_folder(Path(folder).expanduser(), self.export())

    @property
    def _is_built_here(self) -> bool:
        return saving.BUILD_FILE in self.source.files

    @property
    def _engine(self) -> Engine:
        if self.contents.refusal:
            open_ones = [choice for choice in self.choices if choice.value is None]
            ways = "".join(
                f" Add ?{c.option}=VALUE to its source: {', '.join(map(str, c.alternatives))}."
                for c in open_ones
            )
            raise TokcoreError(f"{self.name} cannot split text. {self.contents.refusal}{ways}")
        with refusing(f"{self.name} is not a working tokenizer"):
            return self.contents.engine


def _is_special(markers: str) -> bool:
    if markers not in ("text", "special"):
        raise TokcoreError(f"markers must be 'text' or 'special', not {markers!r}.")
    return markers == "special"
