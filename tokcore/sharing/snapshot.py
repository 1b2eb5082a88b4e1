"""What is shared."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tokcore.tokenizer import TokenCounter


@dataclass(frozen=True)
class Snapshot:
    """All that a page is drawn from."""

    page: str
    state: dict[str, Any]
    """The page's inputs, as JSON values."""
    tokenizers: dict[str, TokenCounter] = field(default_factory=dict)
    """By the name that the state gives them."""
    files: dict[str, bytes] = field(default_factory=dict, repr=False)
    """Uploads, by SHA-256."""
