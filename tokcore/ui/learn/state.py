"""The Learn page's inputs."""

from typing import Literal

from pydantic import Field

from tokcore.ui.shell.state import TextState, TokenizerRef

Lesson = Literal[
    "Tokenization",
    "White-space splitting",
    "Character-level splitting",
    "Byte-level splitting",
    "Byte-pair encoding",
    "WordPiece",
    "Unigram",
    "Vocabulary",
    "Token id",
    "Embedding",
    "Context window",
    "Large language model",
]
"""Each is a term of the glossary."""


class LearnState(TextState):
    lesson: Lesson = "Tokenization"
    tokenizer: TokenizerRef = "llama3"
    merges: int = Field(0, ge=0)
    word: str = Field("", max_length=40)
    """The one whose cuts are explained; when empty, the text's longest."""
    search: str = Field("water", max_length=100)
    vocab_size: int = Field(32_000, gt=0, le=10**7)
    width: int = Field(768, gt=0, le=10**5)
    window: int = Field(32, gt=0, le=10**8)
    position: int = Field(5, ge=1)
    """How many of the text's tokens the model has read."""
