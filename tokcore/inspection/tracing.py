"""How each kind of model takes a word apart, one decision at a time."""

import heapq
import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from tokcore.tokenizer import Kind, Tokenizer
from tokcore.util.lazy import lazy
from tokcore.vocabulary.merge_order import merge_priority, stores_merges

_UNKNOWN_PENALTY = 10.0
"""Unigram scores an unknown character this much below its worst piece."""


class Move(NamedTuple):
    action: str
    pieces: list[str]
    """How the word stands afterwards."""


class Tracer:
    """Plain restatements of the models. Whoever shows one checks it against the real ids."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        self._tokenizer = tokenizer
        self._pipeline = tokenizer.pipeline
        vocabulary = tokenizer.vocabulary
        rows = np.flatnonzero(vocabulary.in_model & (vocabulary.kinds != Kind.SPECIAL)).tolist()
        self._row_of = {vocabulary.spellings[row]: row for row in rows}
        self._unknown = self._pipeline.unk_token or ""

    def moves(self, word: str) -> list[Move]:
        """`word` is spelt as the vocabulary is. The last move has its tokens."""
        match self._pipeline.model_type:
            case "BPE":
                return list(self._bpe(word))
            case "Unigram":
                return list(self._unigram(word))
            case "WordPiece":
                return list(self._word_piece(word))
        if word in self._row_of:
            return [Move("The word is in the vocabulary", [word])]
        return [Move("The word is not in the vocabulary", [self._unknown])]

    def keeps_whole(self, spelling: str) -> bool:
        """Whether merging or scoring can ever give this token. If so, it does for its own text."""
        pipeline = self._pipeline
        if pipeline.model_type == "Unigram":
            return self._best_splits(spelling, 1)[0][1] == [spelling]
        if pipeline.model_type != "BPE" or pipeline.continuing_prefix or pipeline.word_suffix:
            return True
        return len(spelling) == 1 or any(len(m.pieces) == 1 for m in self._merges(list(spelling)))

    def _bpe(self, word: str) -> Iterator[Move]:
        if self._pipeline.model.get("ignore_merges") and word in self._row_of:
            letters = list(word)
            merges = list(self._merges(letters))
            if len(word) > 1 and not (merges and len(merges[-1].pieces) == 1):
                yield Move("The whole word is in the vocabulary, so nothing is merged", [word])
                return
        letters = [self._pipeline.continuing_prefix * bool(n) + c for n, c in enumerate(word)]
        letters[-1] += self._pipeline.word_suffix
        unit = "bytes" if self._pipeline.byte_level else "characters"
        yield Move(f"Start from single {unit}", letters)
        if (known := self._with_unknowns(letters)) != letters:
            yield Move("Replace what the vocabulary lacks", known)
        yield from self._merges(known)

    def _merges(self, pieces: list[str]) -> Iterator[Move]:
        priority, skip = merge_priority(self._tokenizer), len(self._pipeline.continuing_prefix)
        while True:
            pairs = enumerate(pairwise(pieces))
            ranked = [(rank, n) for n, pair in pairs if (rank := priority(*pair)) is not None]
            if not ranked:
                return
            rank, place = min(ranked)
            left, right = pieces[place : place + 2]
            pieces = [*pieces[:place], left + right[skip:], *pieces[place + 2 :]]
            yield Move(f"Merge {left} + {right} ({self._rank_name} {rank:,})", pieces)

    @lazy
    def _rank_name(self) -> str:
        return "merge" if stores_merges(self._tokenizer) else "rank"

    def _with_unknowns(self, pieces: Sequence[str]) -> list[str]:
        fuses = self._pipeline.model.get("fuse_unk", self._pipeline.model_type == "Unigram")
        known: list[str] = []
        for piece in pieces:
            as_bytes = [f"<0x{byte:02X}>" for byte in piece.encode()]
            if piece in self._row_of:
                known.append(piece)
            elif self._pipeline.byte_fallback and all(map(self._row_of.__contains__, as_bytes)):
                known += as_bytes
            elif self._unknown and not (fuses and known[-1:] == [self._unknown]):
                known.append(self._unknown)
        return known

    def _word_piece(self, word: str) -> Iterator[Move]:
        limit = self._pipeline.model.get("max_input_chars_per_word", 100)
        if len(word) > limit:
            yield Move(f"The word is longer than {limit:,} characters", [self._unknown])
            return
        pieces: list[str] = []
        while word:
            prefix = self._pipeline.continuing_prefix if pieces else ""
            fits = (end for end in range(len(word), 0, -1) if prefix + word[:end] in self._row_of)
            if not (end := next(fits, 0)):
                yield Move(f"No piece begins {word}, so the whole word is unknown", [self._unknown])
                return
            pieces, word = [*pieces, prefix + word[:end]], word[end:]
            yield Move(f"Take the longest piece that fits: {pieces[-1]}", pieces)

    def _unigram(self, word: str) -> Iterator[Move]:
        (total, pieces), *others = self._best_splits(word, 2)
        for done, piece in enumerate(pieces, 1):
            yield Move(f"Take {piece} (score {self._score(piece):.2f})", pieces[:done])
        rival = f"; next is {' '.join(others[0][1])} with {others[0][0]:.2f}" if others else ""
        yield Move(f"No split beats this total of {total:.2f}{rival}", self._with_unknowns(pieces))

    def _best_splits(self, word: str, count: int) -> list[tuple[float, list[str]]]:
        best: list[list[tuple[float, list[str]]]] = [[(0.0, [])]]
        for end in range(1, len(word) + 1):
            last = [(start, word[start:end]) for start in range(max(end - self._longest, 0), end)]
            paths = [
                (total + self._score(piece), [*pieces, piece])
                for start, piece in last
                if piece in self._row_of or len(piece) == 1
                for total, pieces in best[start]
            ]
            best.append(heapq.nlargest(count, paths, key=lambda path: path[0]))
        return best[-1]

    def _score(self, piece: str) -> float:
        row = self._row_of.get(piece)
        return self._unknown_score if row is None else self._scores[row]

    @lazy
    def _scores(self) -> list[float]:
        return list(np.asarray(self._tokenizer.scores).tolist())

    @lazy
    def _unknown_score(self) -> float:
        return min(score for score in self._scores if not math.isnan(score)) - _UNKNOWN_PENALTY

    @lazy
    def _longest(self) -> int:
        return max(map(len, self._row_of), default=1)
