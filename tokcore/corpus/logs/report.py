"""The parts of a corpus report that are about a request log."""

from datetime import date
from typing import Literal

from tokcore.catalog.prices import Price
from tokcore.report import Frozen

Basis = Literal["billed", "estimated", "at least", "failed", "replayed"]
"""From `usage`; from a count; from a count that lacks something billed; the last two are free."""


class LoggedModel(Frozen):
    """The requests to one model at one provider: as billed, or counted with its own tokenizer."""

    model: str
    """As the log writes it."""
    documents: int
    tokenizer: str | None = None
    """The one that counted the requests without `usage`."""
    price: Price | None = None
    """Today's terms. Each request is priced at those of its own date."""
    tokens: int | None = None
    reply_tokens: int | None = None
    window: int | None = None
    overflowing_documents: int | None = None
    cost: float | None = None
    """Of the requests that could be priced."""
    why_unknown: str | None = None
    """Why some or all of the requests have no cost."""
    billed_documents: int = 0
    """Those priced from their `usage`. """
    failed_documents: int = 0
    """Those that the API answered with an error, which cost nothing."""
    replayed_documents: int = 0
    """Those that a gateway answered from its own cache, which cost nothing."""
    unpriced_documents: int | None = None
    at_least: bool = False
    """Whether an estimate lacks hidden reasoning, or a part that could not be counted."""
    cached_tokens: int = 0
    """Of the billed input, the tokens that were read from the provider's cache."""
    reasoning_tokens: int = 0
    """Of the billed output."""
    overflow_cost: float | None = None

    @property
    def unpriced(self) -> int:
        return self.documents if self.cost is None else self.unpriced_documents or 0

    @property
    def estimated_documents(self) -> int:
        free = self.failed_documents + self.replayed_documents
        return self.documents - self.billed_documents - free - self.unpriced


class OverflowingRequest(Frozen):
    place: str
    id: str | None
    model: str
    tokens: int
    """With its reply: as billed, or by its model's own tokenizer."""
    window: int
    cost: float | None


class DailyCost(Frozen):
    day: date
    """In UTC."""
    documents: int
    cost: float


class LogPart(Frozen):
    kind: str
    name: str
    """The tool of a schema or of results, or else the kind again."""
    tokens: int
    """By the first tokenizer. 0 for what is billed and is not in the log."""
    cost: float | None
    cost_share: float | None


class PrefixBreak(Frozen):
    """Something that changes early in a prompt, with two requests that show it."""

    cause: str
    earlier_place: str
    earlier_excerpt: str
    later_place: str
    later_excerpt: str
    requests: int
    tokens: int
    """The further tokens that could be reused if it were moved to the end, or kept fixed."""
    saving: float | None


class ModelCaching(Frozen):
    model: str
    input_tokens: int
    reusable_tokens: int
    saving: float | None
    """None where no cache price is listed."""
    least_tokens: int
    step: int
    lifetime_seconds: int
    published: bool
    """False where the provider's rules are not known, and common ones are assumed."""


class Caching(Frozen):
    input_tokens: int
    reusable_tokens: int
    reusable_share: float
    """The share of input tokens that repeat the start of an earlier request to the same model."""
    saving: float | None
    """US dollars, against no caching at all, less what the cache writes cost."""
    cached_tokens: int | None
    """Those that `usage` says were read from the cache; None without `usage`."""
    cached_share: float | None
    cached_saving: float | None
    timed: bool
    """Whether the log has times. Without them nothing expires."""
    complete: bool
    """False where old prompts were forgotten to bound memory; the share is then a lower bound."""
    models: tuple[ModelCaching, ...]
    breaks: tuple[PrefixBreak, ...]
