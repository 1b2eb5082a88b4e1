"""Some tokens' text, without working out and keeping every token's."""

from collections.abc import Sequence

from tokcore.tokenizer import Kind, Tokenizer
from tokcore.tokenizer.spelling import show_bytes


def bytes_at(tokenizer: Tokenizer, rows: Sequence[int]) -> list[bytes]:
    return tokenizer.vocabulary.read_rows(rows)[0]


def readable(tokenizer: Tokenizer, rows: Sequence[int]) -> list[str]:
    """Tokens as their text, but as stored where the spelling says more."""
    vocabulary, as_stored = tokenizer.vocabulary, tokenizer.pipeline.implies_word_starts
    return [
        vocabulary.spellings[row]
        if as_stored or vocabulary.kinds[row] != Kind.NORMAL
        else show_bytes(data)
        for row, data in zip(rows, bytes_at(tokenizer, rows), strict=True)
    ]
