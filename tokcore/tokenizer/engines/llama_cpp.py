"""SentencePiece vocabularies from GGUF files, which llama.cpp uses in its own way."""

import string
from collections.abc import Sequence

from tokcore.tokenizer.engines.pieces import PieceEngine
from tokcore.tokenizer.pipeline import Json


class LlamaCppPieceEngine(PieceEngine):
    """Finds user-defined pieces in the raw text, where sentencepiece would normalise it first."""

    _stripped = string.whitespace

    def _found_here(self, added_tokens: Sequence[Json]) -> Sequence[Json]:
        return added_tokens
