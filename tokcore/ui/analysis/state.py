"""The inputs of the efficiency report."""

import hashlib

from pydantic import Field

from tokcore.analysis.needs import (
    DEFAULT_EMBEDDING_WIDTH,
    DEFAULT_REQUESTS,
    Amount,
    Count,
    Needs,
    PositiveCount,
    Speed,
    UseCase,
)
from tokcore.catalog.prices import ModelChoice
from tokcore.ui.state import PageState, TokenizerRef


class ReportOptions(PageState):
    use_case: UseCase = "inference"
    context: PositiveCount | None = None
    budget: Amount | None = None
    latency: Amount | None = None
    requests: PositiveCount = DEFAULT_REQUESTS
    reply_tokens: Count = 0
    tokens_per_second: Speed | None = None
    embedding_width: PositiveCount = DEFAULT_EMBEDDING_WIDTH
    models: dict[TokenizerRef, ModelChoice] = Field(default_factory=dict)
    english: str = ""
    english_of: str = ""
    """The mark of the text that `english` translates; it is not applied to any other."""
    trained_on: str = ""
    """The mark of the text for which training was asked, so that typing never starts it."""
    lit_tokenizer: str | None = None
    lit_kind: str | None = None

    @property
    def needs(self) -> Needs:
        return Needs(**{name: getattr(self, name) for name in Needs.model_fields})


def mark_of(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()[:12]
