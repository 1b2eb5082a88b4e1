"""A tokenizer's model applied to one word, with each step described."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from tokcore.algorithms.bpe import merge_in_place, merged
from tokcore.algorithms.unigram import UNKNOWN_PENALTY, ScoredSplit, best_splits
from tokcore.algorithms.wordpiece import longest_matches
from tokcore.tokenizer import Kind, Tokenizer
from tokcore.util.lazy import lazy
from tokcore.vocabulary.merge_order import merge_ranks, stores_merges
from tokcore.vocabulary.quoting import legible_merge


class TraceStep(NamedTuple):
    action: str
    pieces: list[str]
    """The word's pieces after this step."""


class Tracer:
    """Runs `tokcore.algorithms`, not the engine, so check a trace against the real ids."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        self._tokenizer = tokenizer
        self._pipeline = tokenizer.pipeline
        vocabulary = tokenizer.vocabulary
        rows = np.flatnonzero(vocabulary.in_model & (vocabulary.kinds != Kind.SPECIAL)).tolist()
        self._row_of = {vocabulary.spellings[row]: row for row in rows}
        self._unknown = self._pipeline.unk_token or ""

    def trace(self, word: str) -> list[TraceStep]:
        """`word` is spelt as the vocabulary is. The last step has its tokens."""
        match self._pipeline.model_type:
            case "BPE":
                return list(self._bpe(word))
            case "Unigram":
                return list(self._unigram(word))
            case "WordPiece":
                return list(self._word_piece(word))
        if word in self._row_of:
            return [TraceStep("The word is in the vocabulary", [word])]
        return [TraceStep("The word is not in the vocabulary", [self._unknown])]

    def keeps_whole(self, spelling: str) -> bool:
        """Whether the model can emit this token. A token that it can, it emits for its own text."""
        pipeline = self._pipeline
        if pipeline.model_type == "Unigram":
            return self._best_splits(spelling, 1)[0].pieces == [spelling]
        if pipeline.model_type != "BPE" or pipeline.continuing_prefix or pipeline.word_suffix:
            return True
        return len(merged(spelling, merge_ranks(self._tokenizer))) == 1

    def _bpe(self, word: str) -> Iterator[TraceStep]:
        prefix, rank_of = self._pipeline.continuing_prefix, merge_ranks(self._tokenizer)
        skips_merges = self._pipeline.model.get("ignore_merges") and word in self._row_of
        if skips_merges and len(merged(word, rank_of, prefix)) > 1:
            yield TraceStep("The whole word is in the vocabulary, so nothing is merged", [word])
            return
        letters = [prefix * bool(n) + c for n, c in enumerate(word)]
        letters[-1] += self._pipeline.word_suffix
        unit = "bytes" if self._pipeline.byte_level else "characters"
        yield TraceStep(f"Start from single {unit}", letters)
        if (known := self._with_unknowns(letters)) != letters:
            yield TraceStep("Replace what the vocabulary lacks", known)
        pieces = known.copy()
        for (left, right), rank in merge_in_place(pieces, rank_of, prefix):
            pair = legible_merge(self._tokenizer, (left, right))
            yield TraceStep(f"Merge {pair} ({self._rank_name} {rank:,})", pieces.copy())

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

    def _word_piece(self, word: str) -> Iterator[TraceStep]:
        limit = self._pipeline.model.get("max_input_chars_per_word", 100)
        if len(word) > limit:
            yield TraceStep(f"The word is longer than {limit:,} characters", [self._unknown])
            return
        pieces: list[str] = []
        for match in longest_matches(word, self._row_of, self._pipeline.continuing_prefix):
            if not match.known:
                reason = f"No piece matches the start of {match.rest}, so the whole word is unknown"
                yield TraceStep(reason, [self._unknown])
                return
            pieces = [*pieces, match.piece]
            yield TraceStep(f"Take the longest piece that fits: {match.piece}", pieces)

    def _unigram(self, word: str) -> Iterator[TraceStep]:
        (total, pieces), *others = self._best_splits(word, 2)
        for done, piece in enumerate(pieces, 1):
            score = self._score_of.get(piece, self._lowest_score - UNKNOWN_PENALTY)
            yield TraceStep(f"Take {piece} (score {score:.2f})", pieces[:done])
        rival = "".join(
            f"; the next best is {' '.join(o.pieces)} with {o.score:.2f}" for o in others
        )
        yield TraceStep(
            f"This split has the best total score, {total:.2f}{rival}", self._with_unknowns(pieces)
        )

    def _best_splits(self, word: str, count: int) -> list[ScoredSplit]:
        return best_splits(
            word, self._score_of, count, longest=self._longest, lowest_score=self._lowest_score
        )

    @lazy
    def _score_of(self) -> dict[str, float]:
        scores = np.asarray(self._tokenizer.scores).tolist()
        return {spelling: scores[row] for spelling, row in self._row_of.items()}

    @lazy
    def _lowest_score(self) -> float:
        return float(np.nanmin(np.asarray(self._tokenizer.scores)))

    @lazy
    def _longest(self) -> int:
        return max(map(len, self._row_of), default=1)
