"""The text of selected tokens, without decoding the whole vocabulary."""

from collections.abc import Sequence

import numpy as np

from tokcore.report import Frozen
from tokcore.tokenizer import Kind, Tokenizer
from tokcore.tokenizer.spelling import show_bytes
from tokcore.util.masks import Mask


class ShownTokens(Frozen):
    ids: list[int]
    tokens: list[str]
    """As text; `\\xe2` is a byte of a character, and `##` continues a word."""


def shown_tokens(tokenizer: Tokenizer, ids: list[int]) -> ShownTokens:
    rows = tokenizer.vocabulary.rows_of(ids).tolist()
    return ShownTokens(ids=ids, tokens=readable(tokenizer, rows))


def spellings_at(tokenizer: Tokenizer, mask: Mask) -> list[str]:
    spellings = tokenizer.vocabulary.spellings
    return [spellings[row] for row in np.flatnonzero(mask).tolist()]


def bytes_at(tokenizer: Tokenizer, rows: Sequence[int]) -> list[bytes]:
    return tokenizer.vocabulary.read_rows(rows)[0]


def readable(tokenizer: Tokenizer, rows: Sequence[int]) -> list[str]:
    """Tokens as text, or as stored where the text would lose information."""
    vocabulary, as_stored = tokenizer.vocabulary, tokenizer.pipeline.implies_word_starts
    return [
        vocabulary.spellings[row]
        if as_stored or vocabulary.kinds[row] != Kind.NORMAL
        else show_bytes(data)
        for row, data in zip(rows, bytes_at(tokenizer, rows), strict=True)
    ]
