"""Making a spelling a token that the model really emits."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from tokcore.edit.draft import Draft
from tokcore.edit.reports import Change, quoted
from tokcore.edit.segmenting import Growing
from tokcore.edit.substring_search import Haystack
from tokcore.edit.version import Version
from tokcore.errors import TokcoreError
from tokcore.tokenizer.spelling import BYTE_ALPHABET, BYTE_FALLBACK
from tokcore.util.lazy import lazy

LONGEST_TOKEN = 256
_INSIDE_A_CHARACTER = frozenset(BYTE_ALPHABET[0x80:0xC0])
_MARGIN = 1e-4
"""By how much a new Unigram piece beats the pieces that it replaces."""


class Builder:
    def __init__(self, version: Version) -> None:
        self.growing = Growing(version.draft)
        self.added_tokens = frozenset(version.draft.added_tokens)
        self._draft, self._speller = version.draft, version.speller
        self._passed: list[str] = []

    def emits(self, spelling: str) -> bool:
        return spelling in self.growing and (
            self._draft.model_type != "BPE"
            or self.growing.split(spelling) == [spelling]
            or (self._draft.takes_whole_words and self._speller.is_word(spelling))
        )

    def known_part(self, token: str) -> str:
        for spelling in (token, self._speller.spell(token)):
            if spelling in self.growing:
                return spelling
        raise TokcoreError(f"The vocabulary has no token {token!r} to merge; add it first.")

    def admit(self, spelling: str, token: str, *, normalise: bool = True) -> str:
        """The spelling as the model will meet it, or a refusal that says why it never would."""
        speller, text = self._speller, self._speller.text(spelling)
        longest = min(LONGEST_TOKEN, self._draft.longest_word or LONGEST_TOKEN)
        if text is None:
            reason = "it is not made of whole characters"
        elif not 0 < len(text) <= longest:
            reason = f"a token has 1 to {longest} characters"
        elif marker := next((added for added in self.added_tokens if added in text), None):
            reason = f"the added token {marker!r} is cut out of a text before the model sees it"
        elif speller.passes(spelling):
            return spelling
        elif normalise and (normal := speller.normalised(spelling)) and speller.passes(normal):
            return normal
        elif len(words := speller.words(text)) > 1:
            pieces = quoted([speller.text(word) or word for word in words], 6)
            reason = f"the pre-tokenizer cuts it into {pieces}, and no token crosses a cut"
            reason += ". Add its words singly" if len(text.split()) > 1 else ""
        else:
            reason = "the normalizer or pre-tokenizer never lets it through as it is"
        raise TokcoreError(f"{quoted([token])} cannot be added: {reason}.")

    def build(self, spelling: str, *, alone: bool = True) -> bool:
        """With `alone`, a piece from inside a word should also win where it is the whole word."""
        if self._draft.model_type == "Unigram":
            return self._score(spelling, alone)
        while self._draft.model_type == "BPE" and len(pieces := self.growing.split(spelling)) > 1:
            at = self._first_to_join(pieces)
            self._passed.append(self.growing.add_merge(pieces[at], pieces[at + 1]))
        self.growing.add_token(spelling)
        return True

    def _first_to_join(self, pieces: Sequence[str]) -> int:
        """Whole characters first, then from the left: such pieces are the rarest in other text."""
        if self._draft.pipeline.byte_level:
            for at, piece in enumerate(pieces[1:]):
                if piece[len(self._draft.prefix)] in _INSIDE_A_CHARACTER:
                    return at
        return 0

    def _score(self, spelling: str, alone: bool) -> bool:
        """Score a Unigram piece so that it wins on its own text, and hides no other piece."""
        growing, space = self.growing, self._speller.space
        if spelling in growing:
            return True
        needed = wished = max(growing.best_path(spelling)[1] + _MARGIN, growing.lowest_score)
        if alone and space in growing and not spelling.startswith(space):
            wished = growing.best_path(space + spelling)[1] - growing.scores[space] + _MARGIN
        for score in (max(needed, wished), needed):
            at_risk = self._outscored(spelling, score)
            growing.add_token(spelling, score)
            if all(growing.split(piece) == [piece] for piece in at_risk):
                return True
            growing.remove_token(spelling)
        return False

    def _outscored(self, spelling: str, score: float) -> list[str]:
        """The emitted pieces that could lose to this one and a neighbour."""
        growing = self.growing
        ceiling = score + max(self._top_score, score)
        if ceiling < growing.lowest_score:
            return []
        around = [self._draft.spellings[row] for row in self._old_pieces.containing(spelling)]
        around += [piece for piece in growing.new_tokens if spelling in piece]
        return [
            p for p in around if growing.scores.get(p, 0) <= ceiling and growing.split(p) == [p]
        ]

    @lazy
    def _top_score(self) -> float:
        unscored = self.added_tokens | BYTE_FALLBACK.keys()
        return max(
            (score for piece, score in self.growing.scores.items() if piece not in unscored),
            default=0.0,
        )

    @lazy
    def _old_pieces(self) -> Haystack:
        return Haystack(self._draft.spellings)

    def finish(self, action: str, wanted: Iterable[str], notes: list[str]) -> tuple[Draft, Change]:
        draft, asked = self.growing.result(), set(wanted)
        built = dict.fromkeys([*self.growing.new_tokens, *self._passed])
        return draft, Change(
            action=action,
            size_before=len(self._draft),
            size_after=len(draft),
            added=tuple(self.growing.new_tokens),
            intermediate=tuple(spelling for spelling in built if spelling not in asked),
            merges_added=len(self.growing.new_merges),
            notes=tuple(notes),
        )
