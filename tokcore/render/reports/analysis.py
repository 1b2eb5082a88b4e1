"""The efficiency report's layout, and its sections on the text itself."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from tokcore.analysis.phrases import largest_first, named_scripts, named_shares
from tokcore.analysis.report import (
    AnalysisReport,
    TokenCount,
)
from tokcore.catalog import full_title
from tokcore.render.document import (
    Block,
    Bullets,
    Chart,
    Document,
    Heading,
    Paragraph,
    Table,
)
from tokcore.render.reports import analysis_figures as figures
from tokcore.render.reports import models
from tokcore.render.reports.analysis_advice import cost_blocks, custom_blocks, recommendation_blocks
from tokcore.render.reports.analysis_waste import all_findings, rewrite_blocks, waste_blocks
from tokcore.render.reports.caveats import caveat_notes
from tokcore.util.wording import listed, rough_percent


def document(report: AnalysisReport) -> Document:
    return Document(
        "Efficiency report",
        [
            Paragraph(report.recommendation.summary, "lead"),
            *(Paragraph(each) for each in premium_summary(report)),
            Heading("1. Text profile"),
            *profile_blocks(report),
            Heading("2. Token counts"),
            *count_blocks(report),
            *premium_blocks(report),
            Heading("3. Inefficiencies"),
            *waste_blocks(report),
            *all_findings(report.inefficiencies),
            *rewrite_blocks(report.rewrites),
            *rewrite_blocks(report.tool_results),
            Heading("4. Cost"),
            *cost_blocks(report),
            Heading("5. Recommendation"),
            *recommendation_blocks(report),
            *custom_blocks(report.recommendation.custom),
            *([Heading("Models"), *models.blocks(report.models)] if report.models else []),
        ],
    )


def premium_summary(report: AnalysisReport) -> Iterator[str]:
    """What the language costs, if one other than English is most of the text."""
    known = {
        count.title: premium
        for count in report.counts
        for premium in count.premiums[:1]
        if premium.premium and 2 * premium.tokens > count.tokens
    }
    if not known:
        return
    (name, worst), *rest = sorted(known.items(), key=lambda pair: -(pair[1].premium or 0))
    about, english = (
        ("an estimated ", "English") if worst.estimated else ("", "its English version")
    )
    premiums = [
        f"{about}{worst.premium:.1f}× as many tokens as {english} with {name}",
        *(f"{each.premium:.1f}× with {other}" for other, each in rest),
    ]
    sentences = f"{worst.language} needs {listed(premiums)}."
    whole = next(count.premium for count in report.counts if count.title == name)
    if whole and f"{whole:.1f}" != f"{worst.premium:.1f}":
        sentences += f" Only part of the text is {worst.language}, so the whole text needs"
        sentences += f" {whole:.1f}× with {name}."
    if worst.english_characters and worst.english_tokens:
        sentences += (
            f" A token of {name} holds {report.profile.characters / worst.tokens:.1f} characters "
            f"of this text, and {worst.english_characters / worst.english_tokens:.1f} of the "
            "English version."
        )
    yield sentences


def profile_blocks(report: AnalysisReport) -> Iterator[Block]:
    """A chart for each aspect of the text that has more than one part."""
    profile = report.profile
    yield Paragraph(profile.summary)
    aspects = {
        "Content": named_shares(profile),
        "Domains": largest_first(profile.domains),
        "Scripts": named_scripts(profile),
    }
    if words := profile.word_shares:
        kinds = {"common": words.common, "domain-specific": words.domain_specific}
        aspects[f"{words.language} words"] = largest_first(kinds | {"rare": words.rare})
    for name, shares in aspects.items():
        if len(shares) > 1:
            yield Chart(name, partial(figures.share_bars, shares))


def count_blocks(report: AnalysisReport) -> Iterator[Block]:
    counts = report.counts
    yield Table(
        ["Tokenizer", "Tokens", "Per 100 characters", "Bytes per token", "Per word", "Loss"],
        [
            [
                full_title(count.tokenizer),
                count.tokens,
                count.tokens_per_100_chars,
                "n/a" if count.bytes_per_token is None else count.bytes_per_token,
                "n/a" if count.tokens_per_word is None else count.tokens_per_word,
                _loss(count),
            ]
            for count in counts
        ],
    )
    yield from (Paragraph(note, "note") for note in caveat_notes(counts))
    if report.profile.characters:
        yield Bullets([f"{count.title}: {count.reason}" for count in counts])


def premium_blocks(report: AnalysisReport) -> Iterator[Block]:
    pairs = [(count, premium) for count in report.counts for premium in count.premiums]
    if not pairs:
        return
    languages = list(dict.fromkeys(premium.language for _, premium in pairs))
    if not pairs[0][1].estimated:
        length, english_length = report.profile.characters, pairs[0][1].english_characters or 0
        yield Paragraph(
            f"The text has {length:,} characters, and its English version {english_length:,}. "
            "The premium is the text's tokens divided by those of the English version."
        )
        yield Table(
            [
                "Tokenizer",
                "Premium",
                "Tokens (in English)",
                "Characters per token (in English)",
            ],
            [
                [
                    count.title,
                    _premium(count, premium.premium),
                    f"{count.tokens:,} ({premium.english_tokens or 0:,})",
                    f"{length / max(count.tokens, 1):.2f} "
                    f"({english_length / max(premium.english_tokens or 0, 1):.2f})",
                ]
                for count, premium in pairs
            ],
        )
        return
    yield Paragraph(
        "Language premium: 2× means twice as many tokens as the same content in English. These "
        "are estimates from a built-in, model-translated passage. To measure the premium, give "
        "the text's English version."
    )
    # Without a split, the tokens of a mixed text cannot be given to its languages.
    counts = [count for count in report.counts if count.premiums]
    columns = [
        [_premium(count, each) for each in (*(p.premium for p in count.premiums), count.premium)]
        for count in counts
    ]
    rows = list(zip([*languages, "Whole text"], *columns, strict=True))
    repeats = len(rows) == 2 and rows[0][1:] == rows[1][1:]
    yield Table(["Language", *(count.title for count in counts)], rows[:1] if repeats else rows)


def _loss(count: TokenCount) -> str:
    if count.loss:
        return rough_percent(count.loss) + " (lossy)" * count.lossy
    return "normalised" if count.normalisation else "none"


def _premium(count: TokenCount, premium: float | None) -> str | None:
    if premium is None:
        return "lossy" if count.lossy else None
    return f"{premium:.2f}×"
