"""WordPiece: take the longest token that starts the rest of the word, until none of it is left."""

from collections.abc import Container, Iterator
from typing import NamedTuple


class WordPieceMatch(NamedTuple):
    rest: str
    """What is left of the word before this step."""
    tries: int
    """How many lengths are tried, from all of `rest` down."""
    piece: str
    known: bool
    """False if no token matches. `piece` is then one character, and the whole word is unknown."""


def longest_matches(
    word: str, vocabulary: Container[str], prefix: str = "##", *, continues: bool = False
) -> Iterator[WordPieceMatch]:
    """With `continues`, `word` starts inside a word, so its first piece has the prefix too."""
    while word:
        mark = prefix if continues else ""
        found = next((n for n in range(len(word), 0, -1) if mark + word[:n] in vocabulary), 0)
        length = found or 1
        yield WordPieceMatch(word, len(word) - length + 1, mark + word[:length], bool(found))
        word, continues = word[length:], True
