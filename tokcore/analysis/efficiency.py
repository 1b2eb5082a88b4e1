"""Builds the efficiency report for a text."""

from collections.abc import Iterable, Mapping, Sequence

from tokcore.analysis.constraints import ruled_out
from tokcore.analysis.cost import estimate_cost
from tokcore.analysis.custom_tokenizer import judge_custom, train_candidates, untrained
from tokcore.analysis.measure import Measurements, measure
from tokcore.analysis.needs import DEFAULT_EMBEDDING_WIDTH, DEFAULT_REQUESTS, Needs, UseCase
from tokcore.analysis.recommend import recommend
from tokcore.analysis.report import AnalysisReport, CustomTokenizer
from tokcore.catalog import DEFAULT_LINEUP, Source, load_counters
from tokcore.catalog.prices import ModelChoice, Price, prices_for
from tokcore.errors import TokcoreError
from tokcore.report import Progress
from tokcore.tokenizer import Markers, TokenCounter, Tokenizer
from tokcore.util.cancellation import CancellableThreads
from tokcore.util.text import check_text, well_formed


def analyze(
    text: str,
    tokenizers: Source | Iterable[Source] = DEFAULT_LINEUP,
    use_case: UseCase = "inference",
    *,
    context: int | None = None,
    budget: float | None = None,
    latency: float | None = None,
    requests: int = DEFAULT_REQUESTS,
    reply_tokens: int = 0,
    tokens_per_second: float | None = None,
    models: Mapping[str, ModelChoice | str] | None = None,
    english: str | None = None,
    train: bool = False,
    embedding_width: int = DEFAULT_EMBEDDING_WIDTH,
    markers: Markers = "text",
    progress: Progress | None = None,
) -> AnalysisReport:
    """Where a text wastes tokens, what that costs, and which tokenizer to use.

    The use case and limits are described in `Needs`. `models` gives a model or price by
    tokenizer name. `english` is the text's English version, which turns the multilingual tax
    from an estimate into a measurement. `train` tries custom tokenizers.
    """
    if not isinstance(text, str):
        raise TokcoreError(f"The text must be a string, not {type(text).__name__}.")
    text = well_formed(check_text(text))
    check_text(english or "", "The English version")
    needs = Needs.checked(
        use_case=use_case,
        context=context,
        budget=budget,
        latency=latency,
        requests=requests,
        reply_tokens=reply_tokens,
        tokens_per_second=tokens_per_second,
        embedding_width=embedding_width,
    )
    loaded = load_counters(tokenizers)
    if not loaded:
        raise TokcoreError("Give at least one tokenizer.")
    prices = prices_for(loaded, models)
    with CancellableThreads() as pool:
        counted = pool.map(lambda tokenizer: tokenizer.examine(text, markers), loaded)
        measured = measure(text, loaded, counted, markers, english, None if train else progress)
    custom = untrained(text, needs)
    if train:
        trained = train_candidates(text, progress)
        custom = judge_custom(trained, rivals(loaded, measured, needs), needs.embedding_width)
    return conclude(loaded, measured, prices, needs, custom)


def rivals(
    tokenizers: Sequence[TokenCounter], measured: Measurements, needs: Needs
) -> list[Tokenizer]:
    """The tokenizers that a custom one has to beat."""
    pairs = zip(tokenizers, measured.counts, strict=True)
    return [
        each for each, count in pairs if isinstance(each, Tokenizer) and not ruled_out(count, needs)
    ]


def conclude(
    tokenizers: Sequence[TokenCounter],
    measured: Measurements,
    prices: Sequence[Price],
    needs: Needs,
    custom: CustomTokenizer,
) -> AnalysisReport:
    """Add the cost and the recommendation, which are quick to work out again for other needs."""
    cost = estimate_cost(measured.counts, prices, needs)
    return AnalysisReport(
        needs=needs,
        profile=measured.profile,
        counts=measured.counts,
        inefficiencies=measured.inefficiencies,
        rewrites=measured.rewrites,
        tool_results=tuple(measured.tool_results),
        cost=cost,
        recommendation=recommend(tokenizers, measured, cost, needs, custom),
    )
