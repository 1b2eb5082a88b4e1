"""SentencePiece vocabularies from GGUF files, which llama.cpp uses in its own way."""

import string
from collections.abc import Sequence
from typing import Any

import tokenizers

from tokcore.tokenizer.engine import Batch
from tokcore.tokenizer.engines.sentencepiece_engine import PieceEngine
from tokcore.tokenizer.engines.tokenizers_library import encode_with
from tokcore.tokenizer.pipeline import Json
from tokcore.util.lazy import lazy


class LlamaCppPieceEngine(PieceEngine):
    """Finds user-defined pieces in the raw text, where sentencepiece would normalise it first."""

    _stripped = string.whitespace

    def _found_here(self, added_tokens: Sequence[Json]) -> Sequence[Json]:
        return added_tokens


class LlamaCppUnigramEngine(LlamaCppPieceEngine):
    """llama.cpp sums scores in 64 bits, as `tokenizers` does, and so breaks ties like it.

    sentencepiece, which sums in 32 bits, only normalises here.
    """

    @lazy
    def _unigram(self) -> Any:
        processor = self._processor
        ids = list(range(processor.get_piece_size()))
        columns = (processor.id_to_piece, processor.get_score, processor.is_control)
        # Normalised text has no space, so a name with one is never matched.
        pieces = [
            (f" {n}", 0.0) if is_control or n == processor.unk_id() else (piece, score)
            for n, piece, score, is_control in zip(ids, *(get(ids) for get in columns), strict=True)
        ]
        return tokenizers.Tokenizer(tokenizers.models.Unigram(pieces, processor.unk_id()))

    def _encode_plain(self, texts: Sequence[str]) -> Batch:
        return encode_with(self._unigram, self._processor.normalize(list(texts)))
