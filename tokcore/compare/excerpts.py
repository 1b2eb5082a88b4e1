"""Some tokens' text, without working out and keeping every token's."""

from collections.abc import Sequence

import numpy as np

from tokcore.tokenizer import Kind, Tokenizer, Vocabulary
from tokcore.tokenizer.spelling import show_bytes


def bytes_at(tokenizer: Tokenizer, rows: Sequence[int]) -> list[bytes]:
    spellings = list(map(tokenizer.vocabulary.spellings.__getitem__, rows))
    # Negative ids keep these rows ahead of the added tokens, which every vocabulary is given.
    excerpt = Vocabulary(spellings, np.arange(-len(rows), 0), tokenizer.pipeline)
    return excerpt.token_bytes[: len(rows)]


def readable(tokenizer: Tokenizer, rows: Sequence[int]) -> list[str]:
    """Tokens as their text, but as stored where the spelling says more."""
    vocabulary, as_stored = tokenizer.vocabulary, tokenizer.pipeline.implies_word_starts
    return [
        vocabulary.spellings[row]
        if as_stored or vocabulary.kinds[row] != Kind.NORMAL
        else show_bytes(data)
        for row, data in zip(rows, bytes_at(tokenizer, rows), strict=True)
    ]
