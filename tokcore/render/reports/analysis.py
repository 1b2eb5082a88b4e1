"""The efficiency report's layout, and its sections on the text itself."""

from __future__ import annotations

from collections.abc import Iterator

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
from tokcore.render.reports.analysis_advice import cost_blocks, custom_blocks, recommendation_blocks
from tokcore.render.reports.analysis_waste import all_findings, rewrite_blocks, waste_blocks
from tokcore.render.reports.caveats import caveat_notes
from tokcore.util.wording import listed, rough_percent


def document(report: AnalysisReport) -> Document:
    return Document(
        "Efficiency report",
        [
            *lead_blocks(report),
            *profile_blocks(report),
            *count_blocks(report),
            *premium_blocks(report),
            *waste_blocks(report),
            *all_findings(report.inefficiencies),
            *rewrite_blocks(report.rewrites),
            *cost_blocks(report),
            *recommendation_blocks(report),
            *custom_blocks(report.recommendation.custom),
        ],
    )


def lead_blocks(report: AnalysisReport) -> Iterator[Block]:
    """The answer, and what the language adds where that is the larger part of the text."""
    yield Paragraph(report.recommendation.summary, "lead")
    known = {
        count.title: premium
        for count in report.counts
        for premium in count.premiums[:1]
        if premium.premium and 2 * premium.tokens > count.tokens
    }
    if not known:
        return
    (dearest, worst), *rest = sorted(known.items(), key=lambda pair: -(pair[1].premium or 0))
    about, english = (
        ("an estimated ", "English") if worst.estimated else ("", "its English version")
    )
    premiums = [
        f"{about}{worst.premium:.1f}× the tokens of {english} under {dearest}",
        *(f"{each.premium:.1f}× under {name}" for name, each in rest),
    ]
    sentences = f"{worst.language} takes {listed(premiums)}."
    whole = next(count.premium for count in report.counts if count.title == dearest)
    if whole and f"{whole:.1f}" != f"{worst.premium:.1f}":
        sentences += f" Not all of the text is {worst.language}: as a whole it takes {whole:.1f}×"
        sentences += f" under {dearest}."
    if worst.english_characters and worst.english_tokens:
        length = report.profile.characters
        sentences += (
            f" It has {length:,} characters against {worst.english_characters:,}, and a token of "
            f"{dearest} holds {length / worst.tokens:.1f} of them, against "
            f"{worst.english_characters / worst.english_tokens:.1f} in English."
        )
    yield Paragraph(sentences)


def profile_blocks(report: AnalysisReport) -> Iterator[Block]:
    profile = report.profile
    yield Heading("1. Text profile")
    yield Paragraph(profile.summary)
    if profile.domains:
        yield Chart("What the text is made of", lambda: figures.profile_shares(profile))


def count_blocks(report: AnalysisReport) -> Iterator[Block]:
    counts = report.counts
    yield Heading("2. Token counts")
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
            "The rest of the premium comes from how many characters of each a token holds."
        )
        yield Table(
            [
                "Tokenizer",
                "Premium",
                "Tokens, against English",
                "Characters a token, against English",
            ],
            [
                [
                    count.title,
                    _premium(count, premium.premium),
                    f"{count.tokens:,} against {premium.english_tokens or 0:,}",
                    f"{length / max(count.tokens, 1):.2f} against "
                    f"{english_length / max(premium.english_tokens or 0, 1):.2f}",
                ]
                for count, premium in pairs
            ],
        )
        return
    yield Paragraph(
        "How many times the tokens of English the same content takes, estimated from a built-in "
        "model-translated passage. Give the text's English version to measure it."
    )
    # Without a split, the tokens of a mixed text cannot be given to its languages.
    counts = [count for count in report.counts if count.premiums]
    columns = [
        [_premium(count, each) for each in (*(p.premium for p in count.premiums), count.premium)]
        for count in counts
    ]
    yield Table(
        ["Language", *(count.title for count in counts)],
        list(zip([*languages, "Whole text"], *columns, strict=True)),
    )


def _loss(count: TokenCount) -> str:
    if count.loss:
        return rough_percent(count.loss) + " (lossy)" * count.lossy
    return "normalised" if count.normalisation else "none"


def _premium(count: TokenCount, premium: float | None) -> str | None:
    if premium is None:
        return "lossy" if count.lossy else None
    return f"{premium:.2f}×"
