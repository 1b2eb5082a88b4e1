"""A vocabulary that grows token by token, and splits one word the way its model would.

The engines are built once and cannot grow, and adding needs the split after each new token.
"""

from __future__ import annotations

from itertools import pairwise
from math import inf

from tokcore.edit.draft import Draft, Pair
from tokcore.util.lazy import lazy

_UNKNOWN_PENALTY = 10.0


class Growing:
    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        self.new_tokens: dict[str, float] = {}
        self.new_merges: list[Pair] = []

    def __contains__(self, spelling: str) -> bool:
        return spelling in self.scores

    @lazy
    def scores(self) -> dict[str, float]:
        """Of the tokens that the model itself can emit."""
        rows = zip(self.draft.spellings, self.draft.scores.tolist(), strict=True)
        scores = dict(rows)
        for spelling in self.draft.select(~self.draft.in_model):
            del scores[spelling]
        return scores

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
            self.longest = max(self.longest, len(spelling))

    def remove_token(self, spelling: str) -> None:
        del self.new_tokens[spelling], self.scores[spelling]

    def add_merge(self, left: str, right: str) -> str:
        """Last in rank, so that every token that was built before still is."""
        joined = self.draft.join(left, right)
        for spelling in (left, right, joined):
            self.add_token(spelling)
        if (left, right) not in self.ranks:
            self.ranks[left, right] = len(self.ranks)
            self.new_merges.append((left, right))
        return joined

    def result(self) -> Draft:
        return self.draft.adding(self.new_tokens, self.new_merges)

    def split(self, spelling: str) -> list[str]:
        """The pieces; a character that the vocabulary lacks is a piece of its own."""
        match self.draft.model_type:
            case "BPE":
                return self._merged(spelling)
            case "Unigram":
                return self.best_path(spelling)[0]
            case "WordPiece":
                return self._longest_first(spelling)
        return [spelling]

    def _merged(self, spelling: str) -> list[str]:
        pieces, rank_of, join = list(self.draft.symbols(spelling)), self.ranks.get, self.draft.join
        ranks = [rank_of(pair, inf) for pair in pairwise(pieces)]
        while ranks and (best := min(ranks)) != inf:
            at = ranks.index(best)
            pieces[at] = join(pieces[at], pieces.pop(at + 1))
            del ranks[at]
            if at:
                ranks[at - 1] = rank_of((pieces[at - 1], pieces[at]), inf)
            if at < len(ranks):
                ranks[at] = rank_of((pieces[at], pieces[at + 1]), inf)
        return pieces

    def _longest_first(self, spelling: str) -> list[str]:
        continues, rest, _ = self.draft.unmarked(spelling)
        pieces: list[str] = []
        while rest:
            prefix = self.draft.prefix if pieces or continues else ""
            ends = range(min(len(rest), self.longest), 0, -1)
            end = next((end for end in ends if prefix + rest[:end] in self.scores), 1)
            pieces.append(prefix + rest[:end])
            rest = rest[end:]
        return pieces

    def best_path(self, spelling: str) -> tuple[list[str], float]:
        """Unigram's pieces and the sum of their scores."""
        score_of, unknown = self.scores.get, self.lowest_score - _UNKNOWN_PENALTY
        totals, starts = [0.0], [0]
        for end in range(1, len(spelling) + 1):
            best, best_start = -inf, end - 1
            for start in range(max(end - self.longest, 0), end):
                score = score_of(spelling[start:end], unknown if start == end - 1 else None)
                if score is not None and totals[start] + score > best:
                    best, best_start = totals[start] + score, start
            totals.append(best)
            starts.append(best_start)
        pieces, end = [], len(spelling)
        while end:
            pieces.append(spelling[starts[end] : end])
            end = starts[end]
        return pieces[::-1], totals[-1]
