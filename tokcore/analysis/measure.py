"""The first three sections, which depend on the text and not on what it is for."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from tokcore.analysis.examples import Waste, worst_examples
from tokcore.analysis.language_premium import TaxMeter
from tokcore.analysis.profile import profile_text
from tokcore.analysis.repeats import repeated_sequences
from tokcore.analysis.report import Inefficiency, Profile, Rewrite, TokenCount
from tokcore.analysis.rewrites import try_rewrites
from tokcore.analysis.text_arrays import TextArrays
from tokcore.analysis.token_counts import count_tokens
from tokcore.analysis.tool_results import request_in, tool_result_rewrites
from tokcore.analysis.waste import WasteFinder
from tokcore.catalog import title
from tokcore.report import Progress
from tokcore.tokenizer import CountedText, Markers, Split, TokenCounter
from tokcore.util.cancellation import CancellableThreads


@dataclass(frozen=True)
class Measurements:
    profile: Profile
    counts: list[TokenCount]
    inefficiencies: list[Inefficiency]
    rewrites: list[Rewrite]
    tool_results: list[Rewrite]


def measure(
    text: str,
    tokenizers: Sequence[TokenCounter],
    splits: Iterable[CountedText],
    markers: Markers = "text",
    english: str | None = None,
    progress: Progress | None = None,
) -> Measurements:
    """`splits` may be a lazy iterator. `english` is the text's translation, if any."""
    tell = progress or (lambda fraction, message: None)
    tell(0.0, "profiling the text")
    anatomy = TextArrays(text)
    # Encoding releases the GIL, so the splits are made, and the rewrites tried, beside the rest.
    pool = CancellableThreads(1)
    made = pool.submit(lambda: list(splits))
    rewrites = pool.submit(lambda: try_rewrites(text, tokenizers, made.result(), markers))
    pool.shutdown(wait=False)
    profile, languages = profile_text(anatomy)
    finder, tax = WasteFinder(anatomy), TaxMeter(anatomy, profile, languages)
    premiums, findings = [], []
    for done, (tokenizer, split) in enumerate(zip(tokenizers, made.result(), strict=True)):
        tell(0.3 + 0.5 * done / len(tokenizers), f"looking for waste in {title(tokenizer.name)}")
        if english and english.strip():
            premiums.append(tax.measure(split, tokenizer.examine(english, markers)))
        else:
            premiums.append(tax.estimate(tokenizer, split))
        if not isinstance(split, Split):
            continue
        wastes = [(waste, int(waste.wasted.sum())) for waste in _wastes(finder, split)]
        if taxed := tax.waste(split, premiums[-1]):
            wastes.insert(0, taxed)
        findings += [_finding(tokenizer, split, *each) for each in wastes if each[1] > 0]
    tell(0.8, "trying rewrites")
    request = request_in(text)
    return Measurements(
        profile,
        count_tokens(anatomy, profile, tokenizers, made.result(), premiums),
        sorted(findings, key=lambda finding: -finding.wasted),
        rewrites.result(),
        tool_result_rewrites(request, tokenizers, markers) if request else [],
    )


def _wastes(finder: WasteFinder, split: Split) -> list[Waste]:
    return [
        finder.long_words(split),
        finder.split_characters(split),
        repeated_sequences(split, finder.layout_tokens(split)),
        finder.white_space(split),
        finder.numbers(split),
    ]


def _finding(tokenizer: TokenCounter, split: Split, waste: Waste, wasted: int) -> Inefficiency:
    return Inefficiency(
        tokenizer=tokenizer.name,
        kind=waste.kind,
        wasted=wasted,
        share=wasted / len(split),
        estimated=waste.estimated,
        detail=waste.detail,
        examples=worst_examples(split, waste),
    )
