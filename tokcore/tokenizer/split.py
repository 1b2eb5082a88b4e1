"""A text cut into tokens, with what was lost on the way."""

import re
from importlib import import_module
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import NDArray

from tokcore.errors import refusing
from tokcore.tokenizer.counter import CountedText
from tokcore.tokenizer.engine import Ids, Offsets, Spans
from tokcore.tokenizer.loss import Fate, Loss, LossMeter, count_loss
from tokcore.util.lazy import lazy
from tokcore.util.masks import covered, runs
from tokcore.util.text import code_points
from tokcore.util.unicode import spaces_of

if TYPE_CHECKING:
    from pandas import DataFrame

_WHITE_SPACE = re.compile(r"\s+")
_START_TOKENS = 20_000
_KINDS_OF_CHANGE = {
    "case": [Fate.CASE, Fate.CASE_AND_ACCENT],
    "accents": [Fate.ACCENT, Fate.CASE_AND_ACCENT, Fate.STRIPPED],
    "other": [Fate.REPLACED],
}


class Split(CountedText):
    """Token n covers `text[starts[n]:ends[n]]`; tokens that share a character each cover it.

    Starts and ends never decrease. A character that no token covers is in `dropped` or `skipped`.
    """

    ids: Ids
    starts: Offsets
    ends: Offsets

    def __init__(self, text: str, spans: Spans, meter: LossMeter) -> None:
        self.text = text
        self.ids, self.starts, self.ends = spans
        self._meter = meter
        self._lossless = meter.engine.lossless

    def state(self) -> dict[str, Any]:
        """All that is computed so far, to send to a process that has the text and the tokenizer."""
        unsent = ("text", "_meter", "_decoded")
        return {name: value for name, value in vars(self).copy().items() if name not in unsent}

    @classmethod
    def from_state(cls, text: str, state: dict[str, Any], meter: LossMeter) -> Self:
        split = cls.__new__(cls)
        vars(split).update(state, text=text, _meter=meter)
        return split

    def __len__(self) -> int:
        return len(self.ids)

    def __repr__(self) -> str:
        return f"<Split of {len(self.text):,} characters into {len(self):,} tokens>"

    def _repr_html_(self) -> str:
        return str(import_module("tokcore.render.media.notebook").split_html(self))

    def to_frame(self) -> "DataFrame":
        """A row for each token: its `id`, the `text` that it covers, `start` and `end`."""
        from tokcore.util.tables import Column, to_frame

        starts, ends = self.starts.tolist(), self.ends.tolist()
        texts = [self.text[start:end] for start, end in zip(starts, ends, strict=True)]
        ids = self.ids.tolist()
        return to_frame(
            {
                "id": Column(int, ids),
                "text": Column(str, texts),
                "start": Column(int, starts),
                "end": Column(int, ends),
            }
        )

    @lazy
    def unknown(self) -> NDArray[np.bool_]:
        """For each token, whether it is the unknown token."""
        if self._meter.unk_id is None:
            return np.zeros(len(self), dtype=np.bool_)
        return np.equal(self.ids, self._meter.unk_id)

    @lazy
    def dropped(self) -> Offsets:
        """Rows of (start, end): characters that no token holds, even where a span covers them."""
        return runs(self._dropped)

    @lazy
    def skipped(self) -> Offsets:
        """Rows of (start, end): white space and stray accents that normalisation left out."""
        return runs(~self._covered & ~self._dropped)

    @lazy
    def loss(self) -> Loss:
        visible = ~spaces_of(code_points(self.text))
        unknown = self.starts[self.unknown], self.ends[self.unknown]
        return count_loss(visible, self._dropped, unknown)

    @lazy
    def round_trips(self) -> bool:
        """Whether decoding the ids gives the text back."""
        return not self._start_changes_spaces and self._decoded == self.text

    @lazy
    def normalisation(self) -> tuple[str, ...]:
        """What is changed but not lost: any of `case`, `accents`, `other` and `white space`."""
        if self.round_trips:
            return ()
        seen = np.bincount(self._fates, minlength=len(Fate))
        kinds = [kind for kind, fates in _KINDS_OF_CHANGE.items() if seen[fates].any()]
        spaces = _WHITE_SPACE.findall
        if self._start_changes_spaces or spaces(self._decoded) != spaces(self.text):
            kinds.append("white space")
        return tuple(kinds or ([] if self.loss.share else ["other"]))

    @lazy
    def _start_changes_spaces(self) -> bool:
        """Decoding all of a long text takes seconds, and its start usually decides this."""
        if self._lossless or len(self) <= _START_TOKENS:
            return False
        before = _WHITE_SPACE.findall(self.text, 0, int(self.ends[_START_TOKENS - 1]))
        after = _WHITE_SPACE.findall(self._decode(self.ids[:_START_TOKENS]))
        # The last of each may be cut short.
        return any(map(str.__ne__, before[:-1], after[:-1]))

    @lazy
    def _decoded(self) -> str:
        return self.text if self._lossless else self._decode(self.ids)

    def _decode(self, ids: Ids) -> str:
        with refusing("The ids cannot be decoded"):
            return self._meter.engine.decode(ids.tolist())

    @lazy
    def _fates(self) -> NDArray[np.uint8]:
        return self._meter.fates(code_points(self.text))

    @lazy
    def _covered(self) -> NDArray[np.bool_]:
        if self._lossless:
            return np.ones(len(self.text), dtype=np.bool_)
        return covered(self.starts, self.ends, len(self.text))

    @lazy
    def _dropped(self) -> NDArray[np.bool_]:
        if self._lossless:
            return np.zeros(len(self.text), dtype=np.bool_)
        dropped: NDArray[np.bool_] = self._fates == Fate.DROPPED
        normalised = (self._fates == Fate.SPACE) | (self._fates == Fate.STRIPPED)
        dropped |= ~(self._covered | normalised)
        return dropped


def distinct_ids(ids: Ids) -> tuple[NDArray[np.intp], NDArray[np.int32]]:
    """The ids that occur, and each token's index among them. Faster than sorting the tokens."""
    seen = np.zeros(int(ids.max(initial=0)) + 1, dtype=np.bool_)
    seen[ids] = True
    distinct = np.flatnonzero(seen)
    places = np.empty(len(seen), dtype=np.int32)
    places[distinct] = np.arange(len(distinct))
    return distinct, places[ids]
