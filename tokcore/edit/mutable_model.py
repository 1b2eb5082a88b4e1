"""A draft's model that takes new tokens one at a time, and splits a word after each.

An engine cannot change once it is built, and building one for every new token is too slow.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from tokcore.algorithms.bpe import Pair, merged
from tokcore.algorithms.unigram import ScoredSplit, best_splits
from tokcore.algorithms.wordpiece import longest_matches
from tokcore.edit.batch_bpe import split_all
from tokcore.edit.draft import Draft
from tokcore.util.lazy import lazy

_SMALLEST_BATCH = 300


class MutableModel:
    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        self.new_tokens: dict[str, float] = {}
        self.new_merges: list[Pair] = []
        self._splits: dict[str, Sequence[str]] = {}
        """Each word's latest BPE split. New merges rank last, so BPE can resume from it."""

    def __contains__(self, spelling: str) -> bool:
        return spelling in self.scores

    @lazy
    def scores(self) -> dict[str, float]:
        """The score of each token in the model's own vocabulary."""
        return self.draft.score_of.copy()

    @lazy
    def ranks(self) -> dict[Pair, int]:
        return self.draft.rank_of.copy()

    @lazy
    def lowest_score(self) -> float:
        return float(self.draft.scores.min())

    @lazy
    def longest(self) -> int:
        return max(map(len, self.scores))

    def add_token(self, spelling: str, score: float = 0.0) -> None:
        if spelling not in self and spelling not in self.draft.row_of:
            self.new_tokens[spelling] = self.scores[spelling] = score
            if self.draft.model_type == "Unigram":
                self.longest = max(self.longest, len(spelling))

    def remove_token(self, spelling: str) -> None:
        del self.new_tokens[spelling], self.scores[spelling]

    def add_merge(self, left: str, right: str) -> str:
        """The merge ranks last, so that it cannot stop an existing token from being built."""
        joined = self.draft.join(left, right)
        for spelling in (left, right, joined):
            self.add_token(spelling)
        if (left, right) not in self.ranks:
            self.ranks[left, right] = len(self.ranks)
            self.new_merges.append((left, right))
        return joined

    def result(self) -> Draft:
        return self.draft.adding(self.new_tokens, self.new_merges)

    def prepare(self, spellings: Iterable[str]) -> None:
        """Split many words in one batch, which makes `split` much faster on them."""
        if self.draft.model_type == "BPE":
            wanted = [spelling for spelling in spellings if spelling not in self._splits]
            if len(wanted) >= _SMALLEST_BATCH:
                self._splits |= split_all(self.draft, wanted)

    def split(self, spelling: str) -> list[str]:
        """The pieces; a character that the vocabulary lacks is a piece of its own."""
        draft = self.draft
        match draft.model_type:
            case "BPE":
                earlier = self._splits.get(spelling)
                if earlier and not self.new_merges:
                    return list(earlier)
                pieces = merged(earlier or draft.symbols(spelling), self.ranks.get, draft.prefix)
                self._splits[spelling] = tuple(pieces)
                return pieces
            case "Unigram":
                return self.best_split(spelling).pieces
            case "WordPiece":
                continues, word, _ = draft.unmarked(spelling)
                matches = longest_matches(word, self.scores, draft.prefix, continues=continues)
                return [match.piece for match in matches]
        return [spelling]

    def encode_word(self, word: str) -> list[str]:
        """The pieces of one whole word from the pre-tokenizer."""
        word += self.draft.suffix
        return [word] if self.draft.takes_whole_words and word in self else self.split(word)

    def best_split(self, spelling: str) -> ScoredSplit:
        """For a Unigram model."""
        longest, lowest = self.longest, self.lowest_score
        return best_splits(spelling, self.scores, longest=longest, lowest_score=lowest)[0]
