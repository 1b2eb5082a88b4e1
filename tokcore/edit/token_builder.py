"""Adds a token to a model, with the merges or score that make the model use it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from tokcore.edit.draft import Draft
from tokcore.edit.merge_choice import MergeChoice, leftmost_pair
from tokcore.edit.mutable_model import MutableModel
from tokcore.edit.reports import Change, quoted
from tokcore.edit.substring_search import SubstringIndex
from tokcore.edit.version import Version
from tokcore.errors import TokcoreError
from tokcore.tokenizer.spelling import BYTE_ALPHABET, BYTE_FALLBACK
from tokcore.util.lazy import lazy

LONGEST_TOKEN = 256
_INSIDE_A_CHARACTER = frozenset(BYTE_ALPHABET[0x80:0xC0])
_MARGIN = 1e-4
"""How far a new Unigram piece's score is above that of the pieces that it replaces."""


class TokenBuilder:
    def __init__(self, version: Version) -> None:
        self.model = MutableModel(version.draft)
        self.added_tokens = frozenset(version.draft.added_tokens)
        self._draft, self._converter = version.draft, version.converter
        self._passed: list[str] = []

    def emits(self, spelling: str) -> bool:
        return spelling in self.model and (
            self._draft.model_type != "BPE"
            or self.model.split(spelling) == [spelling]
            or (self._draft.takes_whole_words and self._converter.is_word(spelling))
        )

    def known_part(self, token: str) -> str:
        for spelling in (token, self._converter.spell(token)):
            if spelling in self.model:
                return spelling
        raise TokcoreError(f"The vocabulary has no token {quoted([token])} to merge; add it first.")

    def admit(self, spelling: str, token: str, *, normalise: bool = True) -> str:
        """The spelling as it reaches the model. Raises, with the reason, if it never does."""
        converter, text = self._converter, self._converter.text(spelling)
        longest = min(LONGEST_TOKEN, self._draft.longest_word or LONGEST_TOKEN)
        if text is None:
            reason = "it contains only part of a character"
        elif not 0 < len(text) <= longest:
            reason = f"a token must have 1 to {longest} characters"
        elif found := self._any_added_token.search(text):
            reason = f"it contains the added token {quoted([found[0]])}, which is split off first"
        elif converter.passes(spelling):
            return spelling
        elif normalise and (normal := converter.normalised(spelling)) and converter.passes(normal):
            return normal
        elif len(words := converter.words(text)) > 1:
            pieces = quoted([converter.text(word) or converter.shown(word) for word in words], 6)
            reason = f"the pre-tokenizer splits it into {pieces}, and a token cannot span a split"
            reason += ". Add each word separately" if len(text.split()) > 1 else ""
        else:
            reason = "the normalizer or pre-tokenizer always changes or removes it"
        raise TokcoreError(f"{quoted([token])} cannot be added: {reason}.")

    def build(
        self, spelling: str, choose: MergeChoice = leftmost_pair, *, alone: bool = True
    ) -> bool:
        """Make the model emit a spelling; False if no Unigram score can do that safely.

        With `alone`, a Unigram piece from inside a word also wins where it is the whole word.
        """
        if self._draft.model_type == "Unigram":
            return self._score(spelling, alone)
        while self._draft.model_type == "BPE" and len(pieces := self.model.split(spelling)) > 1:
            at = self._split_character(pieces)
            at = choose(pieces) if at is None else at
            self._passed.append(self.model.add_merge(pieces[at], pieces[at + 1]))
        self.model.add_token(spelling)
        return True

    def _split_character(self, pieces: Sequence[str]) -> int | None:
        """The first pair that has a character's bytes on both sides. Those are merged first."""
        if self._draft.pipeline.byte_level:
            for at, piece in enumerate(pieces[1:]):
                if piece[len(self._draft.prefix)] in _INSIDE_A_CHARACTER:
                    return at
        return None

    def _score(self, spelling: str, alone: bool) -> bool:
        """Score a Unigram piece so that it wins on its own text, and hides no other piece."""
        model, space = self.model, self._converter.space
        if spelling in model:
            return True
        needed = wished = max(model.best_split(spelling).score + _MARGIN, model.lowest_score)
        if alone and space in model and not spelling.startswith(space):
            wished = model.best_split(space + spelling).score - model.scores[space] + _MARGIN
        for score in (max(needed, wished), needed):
            at_risk = self._outscored(spelling, score)
            model.add_token(spelling, score)
            if all(model.split(piece) == [piece] for piece in at_risk):
                return True
            model.remove_token(spelling)
        return False

    def _outscored(self, spelling: str, score: float) -> list[str]:
        """The emitted pieces that could lose to this one and a neighbour."""
        model = self.model
        ceiling = score + max(self._top_score, score)
        if ceiling < model.lowest_score:
            return []
        around = [self._draft.spellings[row] for row in self._old_pieces.containing(spelling)]
        around += [piece for piece in model.new_tokens if spelling in piece]
        return [p for p in around if model.scores.get(p, 0) <= ceiling and model.split(p) == [p]]

    @lazy
    def _any_added_token(self) -> re.Pattern[str]:
        return re.compile("|".join(map(re.escape, sorted(self.added_tokens))) or "(?!)")

    @lazy
    def _top_score(self) -> float:
        unscored = self.added_tokens | BYTE_FALLBACK.keys()
        return max(
            (score for piece, score in self.model.scores.items() if piece not in unscored),
            default=0.0,
        )

    @lazy
    def _old_pieces(self) -> SubstringIndex:
        return SubstringIndex(self._draft.spellings)

    def finish(self, action: str, wanted: Iterable[str], notes: list[str]) -> tuple[Draft, Change]:
        draft, asked = self.model.result(), set(wanted)
        built = dict.fromkeys([*self.model.new_tokens, *self._passed])
        return draft, Change(
            action=action,
            size_before=len(self._draft),
            size_after=len(draft),
            added=tuple(self.model.new_tokens),
            intermediate=tuple(spelling for spelling in built if spelling not in asked),
            merges_added=len(self.model.new_merges),
            notes=tuple(notes),
        )
