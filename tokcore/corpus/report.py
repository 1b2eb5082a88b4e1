"""The report on a corpus."""

from typing import ClassVar, Literal

from pydantic import Field, computed_field

from tokcore.catalog.model_rows import ModelRow
from tokcore.catalog.prices import Price
from tokcore.corpus.frequencies import TokenFrequencies
from tokcore.corpus.logs.report import Caching, DailyCost, LoggedModel, LogPart, OverflowingRequest
from tokcore.report import Frozen, Report
from tokcore.tokenizer import Markers

ChatCounting = Literal["exact", "estimate", "content"]


class CostlyWord(Frozen):
    word: str
    """With its leading space, where its first token has one."""
    tokens_each: int
    uses: int
    tokens: int


class LongDocument(Frozen):
    place: str
    """The file, and the line, item or row in it."""
    id: str | None
    """The record's own id field, where it has one."""
    group: str | None
    tokens: int
    added_tokens: int = 0
    """Those that the model adds around it, such as BOS. They count towards the window."""


class LengthBin(Frozen):
    least: int
    most: int
    documents: int


class DocumentCounts(Frozen):
    """One tokenizer's figures. What is not known is None."""

    tokenizer: str
    documents: int
    tokens: int
    rank: int | None = None
    """1 for the fewest tokens. None for a count that is lossy or less complete than another."""
    tokens_per_100_chars: float | None
    tokens_per_word: float | None = None
    """Words are runs between white space. None for scripts without spaces between words."""
    bytes_per_token: float | None = None
    """In UTF-8."""
    whole_word_share: float | None = None
    """The share of runs of letters that are not split between tokens."""
    renyi_efficiency: float | None = None
    """Of order 2.5. 1 is equal use of the whole vocabulary."""
    framing_tokens: int
    """Of `tokens`, those that chat framing and tool definitions add to the messages' text."""
    reply_tokens: int
    """Of `tokens`, the replies with their tool calls and reasoning: priced as output."""
    min: int
    mean: float
    median: int
    """Like the other percentiles, by nearest rank: always the length of a real document."""
    p95: int
    p99: int
    max: int
    window: int | None
    overflowing_documents: int | None
    """Those that exceed the window, with the tokens that the model adds around each."""
    cut_tokens: int | None
    """The tokens past the window."""
    cost: float | None
    """US dollars for sending each document once, whole, to the tokenizer's one model."""
    overflow_cost: float | None = None
    """Of `cost`, that of the documents that overflow."""
    incomplete_documents: int = 0
    """Requests with a part that the count leaves out. A count with any wins no ranking."""
    unknown_tokens: int
    unknown_characters: int
    dropped_characters: int
    loss: float
    """The share of non-space characters that are unknown or dropped."""
    lossy: bool
    vocabulary_used: int | None = None
    vocabulary_share: float | None = None
    costliest_words: tuple[CostlyWord, ...] = ()
    words_exact: bool = True
    """False where rare words were forgotten on the way, which makes `uses` a lower bound."""


class GroupCount(DocumentCounts):
    group: str
    logged_cost: float | None = None
    """The group's cost on the models that the log names; the same for each tokenizer."""
    least_logged_cost: float | None = None
    """The same, without the requests whose cost is unknown."""


class CorpusCount(DocumentCounts):
    digest: str
    caveat: str | None = None
    """A label for a count that is not the maker's own, such as "unofficial reconstruction"."""
    vocab_size: int | None
    price: Price
    chat_counting: ChatCounting | None
    """Through its own template, by an estimate of the framing, or the messages' text alone."""
    histogram: tuple[LengthBin, ...] = Field(min_length=1)
    longest: tuple[LongDocument, ...]
    """The ten longest documents, and up to a hundred where they overflow."""


class Source(Frozen):
    format: str
    field: str | None
    documents: int


class CorpusReport(Report):
    layout: ClassVar[str] = "tokcore.render.reports.corpus"
    main_table: ClassVar[str] = "counts"

    corpus: str
    files: int
    left_out: dict[str, int] = {}  # noqa: RUF012
    """How many were "binary", "ignored" by git, "excluded" or "hidden". A folder counts as one."""
    documents: int
    chats: int
    """How many of the documents are chats."""
    uncounted: dict[str, int]
    """How many requests hold each part that a count leaves out, with the reason."""
    unsent: tuple[str, ...] = ()
    """The keys of `uncounted` that the model does not receive either."""
    typed_markers: tuple[str, ...] = ()
    """The first special tokens that were found typed in the texts."""
    markers: Markers = "text"
    """Whether those were counted as plain text or as special tokens."""
    characters: int
    sources: tuple[Source, ...]
    """How the documents were read."""
    trace_steps: int = 0
    """Records that were left out because they call no model, such as Langfuse's spans."""
    skipped: int
    first_skipped: tuple[str, ...]
    counts: tuple[CorpusCount, ...] = Field(min_length=1)
    logged: tuple[LoggedModel, ...] = ()
    """Empty unless the records name their models."""
    overflowing: tuple[OverflowingRequest, ...] = ()
    """Up to a hundred logged requests that exceed their own model's window, or the one given."""
    days: tuple[DailyCost, ...] = ()
    """The logged cost of the requests that have a time."""
    parts: tuple[LogPart, ...] = ()
    """Their tokens add up to the first count's. Empty unless there are requests."""
    caching: Caching | None = None
    models: tuple[ModelRow, ...] = ()
    """The corpus on every current model, the cheapest first. Empty unless it was asked for."""
    model_notes: tuple[str, ...] = ()
    by: str | None
    groups: tuple[GroupCount, ...]
    frequencies: TokenFrequencies | None = Field(None, exclude=True, repr=False)
    """Large, so it is saved by itself and is no part of the report's JSON."""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def logged_cost(self) -> float | None:
        """US dollars on the models that the log names, for the requests that could be priced."""
        costs = [row.cost for row in self.logged if row.cost is not None]
        return sum(costs) if costs else None

    @property
    def billed_tokens(self) -> int:
        """Of the models whose records state usage, with or without a listed price."""
        return sum(r.tokens or 0 for r in self.logged if r.billed_documents or not r.tokenizer)

    @property
    def has_only_usage(self) -> bool:
        """Whether it is a log of token counts with no text, so that no tokenizer was needed."""
        return not self.characters and bool(self.billed_tokens)

    @property
    def unpriced_documents(self) -> int:
        """The requests that `logged_cost` leaves out."""
        return sum(row.unpriced for row in self.logged)
