"""The efficiency report and its five sections. Shares run from 0 to 1."""

from typing import ClassVar, Literal

from tokcore.analysis.models_report import ModelsReport
from tokcore.analysis.needs import Needs
from tokcore.catalog import title
from tokcore.catalog.prices import Price
from tokcore.report import Frozen, Report

UNDETERMINED = "und"

Span = tuple[int, int]
Kind = Literal[
    "multilingual tax",
    "long words",
    "split characters",
    "repeated sequences",
    "white space",
    "numbers",
]


class OfTokenizer(Frozen):
    tokenizer: str

    @property
    def title(self) -> str:
        """Its name as readers see it."""
        return title(self.tokenizer)


class LanguageShare(Frozen):
    code: str
    """The ISO 639 code, or `und` for letters that are too few or too unusual to tell."""
    name: str
    share: float
    """Of the characters that are not white space."""


class WordShares(Frozen):
    """Shares of the words in the text's main language, by `wordfreq`'s list."""

    language: str
    common: float
    domain_specific: float
    rare: float
    domain_examples: list[str]
    rare_examples: list[str]


class Profile(Frozen):
    summary: str
    characters: int
    bytes: int
    words: int | None
    """Runs between white space; None where the script does not put spaces between words."""
    composition: dict[str, float]
    """English, other languages, undetermined, code, numbers and special characters; sums to 1."""
    language: str
    """The name of the main language, or `undetermined`."""
    languages: list[LanguageShare]
    domain: str
    domains: dict[str, float]
    script: str
    """The script of nine in ten letters and emoji, else `mixed`, or `none`."""
    scripts: dict[str, float]
    word_shares: WordShares | None
    """None where there is no frequency list for the main language."""


class Premium(Frozen):
    """Tokens for the same content in this language, over tokens for it in English."""

    language: str
    premium: float | None
    """None where it is unknown."""
    estimated: bool
    """From the built-in passage, and not from this text's own English version."""
    tokens: int
    """The tokens of this text that the premium applies to."""
    english_tokens: int | None
    english_characters: int | None = None

    @property
    def excess(self) -> int:
        return self.tokens - (self.english_tokens or 0)


class TokenCount(OfTokenizer):
    caveat: str | None = None
    """A label for a count that is not the maker's own, such as "unofficial reconstruction"."""
    vocab_size: int | None
    tokens: int
    added_tokens: int = 0
    """Those that the model adds around the text, such as BOS. They count towards a window."""
    tokens_per_100_chars: float
    bytes_per_token: float | None
    tokens_per_word: float | None
    unknown_tokens: int
    loss: float
    """The share of characters, white space aside, that are unknown or dropped."""
    lossy: bool
    normalisation: tuple[str, ...]
    round_trips: bool
    premiums: list[Premium]
    reason: str
    """Why the count differs from the others."""

    @property
    def english_tokens(self) -> int | None:
        """The whole text's count in English; None if it is English, or a premium is unknown."""
        if not self.premiums or not all(each.premium for each in self.premiums):
            return None
        return self.tokens - sum(each.excess for each in self.premiums)

    @property
    def premium(self) -> float | None:
        """Of the whole text, with the parts that English would not change."""
        if self.premiums and self.premiums[0].tokens == self.tokens:
            return self.premiums[0].premium
        return self.tokens / self.english_tokens if self.english_tokens else None


class Example(Frozen):
    text: str
    pieces: list[str]
    """As it is first split; tokens that share a character are one piece."""
    tokens: int
    occurrences: int
    wasted: int
    spans: list[Span]
    """Its first occurrences in the text, in characters."""


class Inefficiency(OfTokenizer):
    kind: Kind
    wasted: int
    """Tokens. Kinds overlap, so their figures do not add up."""
    share: float
    estimated: bool = False
    detail: str
    examples: list[Example]


class Saving(OfTokenizer):
    tokens: int
    """After the rewrite."""
    saved: int
    share: float
    lossy: bool
    """Whether it loses the text before or after the rewrite, in which case nothing is saved."""


class Rewrite(Frozen):
    """A change to the text that was made and encoded."""

    steps: list[str]
    savings: list[Saving]
    tool: str | None = None
    """If set, only this tool's results were changed, and the savings are of their tokens."""


class CostRow(OfTokenizer):
    """Money is in US dollars for all the requests. None is unknown."""

    price: Price
    share_of_128k: float
    share_of_window: float | None
    relative_cost: float | None
    """Decoding steps, over those of the tokenizer that needs fewest; None if it loses text."""
    relative_speed: float | None
    input_cost: float | None
    output_cost: float | None
    total_cost: float | None
    """For the use case, with the replies."""
    english_cost: float | None
    """The total if the text were in English; None if it is, or if no premium is known."""
    seconds: float | None
    """For one request."""


class Cost(Frozen):
    rows: list[CostRow]
    sources: list[str]
    """Where the prices come from, with their date."""


class ConstraintCheck(Frozen):
    constraint: Literal["context", "model window", "budget", "latency"]
    limit: float
    value: float | None
    status: Literal["met", "missed", "unknown"]


class Candidate(OfTokenizer):
    ruled_out: str | None
    """Why it cannot serve this use case at any price."""
    checks: list[ConstraintCheck]

    @property
    def fits(self) -> bool:
        return not self.ruled_out and all(check.status == "met" for check in self.checks)


class Alternative(OfTokenizer):
    """A current model that uses one of the tokenizers and meets every constraint."""

    price: Price
    total_cost: float


class CustomTrial(Frozen):
    """A tokenizer trained on part of the text, and measured on the rest."""

    split_digits: bool
    join_spaces: bool
    size: int
    tokens: int
    embedding_parameters: int

    @property
    def rules(self) -> tuple[bool, bool]:
        return self.split_digits, self.join_spaces


class CustomTokenizer(Frozen):
    status: Literal["not run", "too little text", "helps", "does not help"]
    summary: str
    training_characters: int | None = None
    held_out_characters: int | None = None
    baseline: str | None = None
    baseline_tokens: int | None = None
    """On the held-out text, as are all counts here."""
    best: CustomTrial | None = None
    saving: float | None = None
    trials: tuple[CustomTrial, ...] = ()


class Recommendation(Frozen):
    tokenizer: str | None
    """None when none fits. Of several that are tied, the first."""
    tied: list[str]
    ranked_by: Literal["tokens", "money"]
    summary: str
    caveats: list[str]
    tips: tuple[str, ...] = ()
    """Ways to need fewer tokens that are open to this use case."""
    candidates: list[Candidate]
    alternatives: list[Alternative]
    custom: CustomTokenizer


class AnalysisReport(Report):
    layout: ClassVar[str] = "tokcore.render.reports.analysis"
    main_table: ClassVar[str] = "counts"

    needs: Needs
    profile: Profile
    counts: list[TokenCount]
    inefficiencies: list[Inefficiency]
    """Of all the tokenizers, the most wasteful first."""
    rewrites: list[Rewrite]
    tool_results: tuple[Rewrite, ...] = ()
    """Where the text is a chat request: cheaper ways to write what its tools return."""
    cost: Cost
    recommendation: Recommendation
    models: ModelsReport | None = None
    """The table of models, in the Analyze page's downloads. See `compare_models`."""
