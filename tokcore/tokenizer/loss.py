"""What a tokenizer loses or changes of a text."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass
from enum import IntEnum
from typing import Self

import numpy as np
from numpy.typing import NDArray

from tokcore.text import code_points
from tokcore.tokenizer.engine import Batch, Engine, Offsets
from tokcore.unicode import CharacterTable, spaces_of, without_accents

LOSSY_SHARE = 0.01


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


def covered(starts: Offsets, ends: Offsets, length: int) -> NDArray[np.bool_]:
    """Which of `length` characters lie in any of the spans."""
    edges = np.bincount(starts, minlength=length + 1) - np.bincount(ends, minlength=length + 1)
    return np.cumsum(edges[:length]) > 0


class LossMeter:
    """Offsets cannot show a character that is dropped inside a token, so each one is probed."""

    def __init__(self, engine: Engine, unk_id: int | None) -> None:
        self.engine = engine
        self.unk_id = unk_id
        self.fates = CharacterTable(self._probe)

    def _probe(self, characters: str) -> list[int]:
        results = characters if self.engine.lossless else self.engine.normalise(characters)
        return list(map(_fate, characters, results, spaces_of(code_points(characters)).tolist()))

    def measure(self, texts: Sequence[str], batch: Batch) -> Loss:
        points = code_points("".join(texts))
        visible = ~spaces_of(points)
        characters = int(np.count_nonzero(visible))
        if self.engine.lossless:
            return Loss(characters)
        dropped = self.fates(points) == Fate.DROPPED
        loss = Loss(characters, dropped_characters=int(np.count_nonzero(dropped)))
        if self.unk_id is None or not (
            unknown_tokens := np.count_nonzero(batch.ids == self.unk_id)
        ):
            return loss
        unknown = covered(*self.engine.places_of(self.unk_id, texts, batch), len(points))
        unknown_characters = np.count_nonzero(unknown & visible & ~dropped)
        return loss + Loss(0, int(unknown_tokens), int(unknown_characters))
