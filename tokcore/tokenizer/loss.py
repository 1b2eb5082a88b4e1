"""The characters of a text that a tokenizer loses or changes."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass, replace
from enum import IntEnum
from functools import partial
from itertools import compress
from typing import NamedTuple, Self

import numpy as np

from tokcore.tokenizer.engine import TEXT_GAP, Batch, Engine, Offsets, text_groups
from tokcore.util.masks import Mask, run_offsets
from tokcore.util.text import code_points
from tokcore.util.unicode import CharacterTable, spaces_of, without_accents

LOSSY_SHARE = 0.01
_CHARACTERS_AT_ONCE = 200_000
_INVISIBLE, _VISIBLE, _LOST = range(3)


@dataclass(frozen=True)
class Loss:
    """Characters are counted without white space. Losses add up."""

    characters: int = 0
    unknown_tokens: int = 0
    unknown_characters: int = 0
    dropped_characters: int = 0

    @property
    def share(self) -> float:
        lost = self.unknown_characters + self.dropped_characters
        return lost / self.characters if self.characters else 0.0

    @property
    def lossy(self) -> bool:
        return self.share > LOSSY_SHARE

    def __add__(self, other: Self) -> Self:
        return type(self)(*map(sum, zip(astuple(self), astuple(other), strict=True)))


class Measurement(NamedTuple):
    """Encoded texts and their loss."""

    batch: Batch
    loss: Loss

    @property
    def tokens(self) -> int:
        return len(self.batch.ids)


class Fate(IntEnum):
    """What becomes of a character on its way to the model."""

    KEPT = 0
    SPACE = 1
    """It is white space, or is turned into white space."""
    DROPPED = 2
    CASE = 3
    ACCENT = 4
    CASE_AND_ACCENT = 5
    REPLACED = 6
    STRIPPED = 7
    """An accent that is written as a character of its own."""


def _fate(character: str, result: str, is_space: bool) -> Fate:
    if is_space or result.isspace():
        return Fate.SPACE
    result = result.strip(" ")
    if result == character:
        return Fate.KEPT
    if result == character.lower():
        return Fate.CASE
    # Only marks that belong to no script are accents: without its vowel signs, Hindi is lost.
    bare = without_accents(character)
    if not bare and not result:
        return Fate.STRIPPED
    if bare != character and result in (bare, bare.lower()):
        return Fate.ACCENT if result == bare else Fate.CASE_AND_ACCENT
    return Fate.REPLACED if result else Fate.DROPPED


def count_loss(visible: Mask, dropped: Mask, unknown: tuple[Offsets, Offsets]) -> Loss:
    """From a text's characters, and where its unknown tokens start and end."""
    starts, ends = unknown
    inside = np.zeros(len(visible), np.bool_)
    inside[run_offsets(starts, ends - starts)] = True
    return Loss(
        characters=int(np.count_nonzero(visible)),
        unknown_tokens=len(starts),
        unknown_characters=int(np.count_nonzero(inside & visible & ~dropped)),
        dropped_characters=int(np.count_nonzero(dropped)),
    )


def _fates(engine: Engine, characters: str) -> list[Fate]:
    results = characters if engine.lossless else engine.normalise(characters)
    return list(map(_fate, characters, results, spaces_of(code_points(characters)).tolist()))


def _kinds(fates: CharacterTable | None, characters: str) -> list[int]:
    points = code_points(characters)
    lost = fates(points) == Fate.DROPPED if fates else False
    kinds: list[int] = np.select([spaces_of(points), lost], [_INVISIBLE, _LOST], _VISIBLE).tolist()
    return kinds


class LossMeter:
    """Offsets cannot show a character that is dropped inside a token, so each one is probed."""

    def __init__(self, engine: Engine, unk_id: int | None) -> None:
        self.engine = engine
        self.unk_id = unk_id
        # Functions, not methods: a cycle would keep the engine until the next collection.
        self.fates = CharacterTable(partial(_fates, engine))
        self._kinds = CharacterTable(
            partial(_kinds, None if engine.keeps_characters else self.fates)
        )

    def measure(self, texts: Sequence[str], batch: Batch) -> Loss:
        if self.engine.keeps_characters:
            return self._measure(texts, None)
        holds = np.zeros(len(texts), np.bool_)
        if self.unk_id is not None:
            unknown = np.flatnonzero(batch.ids == self.unk_id)
            holds[np.searchsorted(batch.bounds, unknown, "right") - 1] = True
        if not holds.any():
            return self._measure(texts, None)
        # Only the texts with an unknown token need offsets.
        holders = Batch(batch.ids[np.repeat(holds, batch.lengths)], batch.lengths[holds])
        with_unknown = self._measure(list(compress(texts, holds.tolist())), holders)
        return with_unknown + self._measure(list(compress(texts, (~holds).tolist())), None)

    def _measure(self, texts: Sequence[str], batch: Batch | None) -> Loss:
        """A bounded amount at a time. `batch` is None where no text has an unknown token."""
        loss, first = Loss(), 0
        for group in text_groups(texts, _CHARACTERS_AT_ONCE):
            own = batch.rows(first, first + len(group)) if batch else None
            loss += self._measure_group(group, own)
            first += len(group)
        return loss

    def _measure_group(self, texts: Sequence[str], batch: Batch | None) -> Loss:
        points = code_points(TEXT_GAP.join(texts))
        kinds = self._kinds(points)
        visible, dropped = kinds != _INVISIBLE, kinds == _LOST
        loss = Loss(int(np.count_nonzero(visible)), 0, 0, int(np.count_nonzero(dropped)))
        if batch is None:
            return loss
        kept = loss.characters - loss.dropped_characters
        if (spelt := self.engine.spelt_characters(points, batch.ids, kept)) is not None:
            tokens = int(np.count_nonzero(batch.ids == self.unk_id))
            return replace(loss, unknown_tokens=tokens, unknown_characters=kept - spelt)
        spans = self.engine.joined_spans(texts, batch)
        unknown = np.flatnonzero(spans.ids == self.unk_id)
        return count_loss(visible, dropped, (spans.starts[unknown], spans.ends[unknown]))
