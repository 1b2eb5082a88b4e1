"""A comparison, laid out with one aligned line for each topic."""

from collections.abc import Sequence
from typing import Literal

from tokcore.catalog import full_title, title
from tokcore.compare.reasons import STAGE_NAMES
from tokcore.compare.report import ComparisonReport, Proof, VerdictKind, WeightedSurvival
from tokcore.compare.sections import GroupDiff, ProfileDiff
from tokcore.render.document import Document, Facts
from tokcore.render.reports.comparison_charts import group_charts, usage_chart
from tokcore.util.wording import counted, listed, percent
from tokcore.vocabulary.group_titles import group_title
from tokcore.vocabulary.quoting import bracketed, legible, quoted, spelt_out

Line = tuple[str, str]

TONES: dict[VerdictKind, Literal["good", "warning", "bad"]] = {
    "identical": "good",
    "same_vocabulary": "warning",
    "extended": "good",
    "trimmed": "good",
    "trimmed_and_extended": "good",
    "broken": "bad",
    "rebuilt": "warning",
}


def document(report: ComparisonReport) -> Document:
    lines = [
        *verdict_lines(report),
        *vocabulary_lines(report),
        *component_lines(report),
        *pipeline_lines(report),
        *_profile_lines(report),
        *text_lines(report),
    ]
    heading = f"{title(report.other)} compared with {title(report.base)}"
    charts = [chart.block for chart in group_charts(report)]
    return Document(heading, [Facts(lines), *charts, *usage_chart(report)])


def verdict_lines(report: ComparisonReport) -> list[Line]:
    verdict = report.verdict
    lines = [
        *(("broken" if verdict.kind == "broken" else "loss", text) for text in verdict.problems),
        *(("changed", text) for text in verdict.changes),
        *(("caution", text) for text in verdict.cautions if text not in verdict.changes),
        ("embeddings", verdict.embeddings),
        ("stored ids", verdict.stored_ids),
        *([("proof", _proof(report.proof))] if report.proof else []),
    ]
    # The headline gives the first reason.
    return [("verdict", verdict.headline), *(x for x in lines if x[1] not in verdict.headline)]


def _proof(proof: Proof) -> str:
    base, other = (bracketed(list(map(spelt_out, s.tokens))) for s in (proof.base, proof.other))
    if base == other:
        base, other = (f"{base} (ids {side.ids})" for side in (proof.base, proof.other))
    return (
        f"{quoted(spelt_out(proof.text))} splits as {base} in the base, but as {other} in the other"
    )


def vocabulary_lines(report: ComparisonReport) -> list[Line]:
    sets, ids = report.vocabulary, report.ids
    subset = "a subset" if sets.removed else "the same tokens"
    superset = "not a subset" if sets.removed else "a superset"
    relation = (
        subset if sets.is_subset else superset,
        "no gaps in the ids" if sets.ids_contiguous else "gaps or repeats in the ids",
        "order kept" if sets.order_preserved else "order changed",
    )
    return [
        ("base", full_title(report.base)),
        ("other", full_title(report.other)),
        (
            "vocabulary",
            f"{sets.base_size:,} → {sets.other_size:,} ({sets.shared:,} shared, {sets.removed:,} "
            f"removed = {percent(sets.removed_fraction)}, {sets.introduced:,} new)",
        ),
        ("relation", ", ".join(relation)),
        (
            "ids",
            f"{ids.unchanged:,} tokens keep their id and {ids.moved:,} have a new one; "
            f"{ids.reassigned:,} old ids now mean a different token",
        ),
    ]


def component_lines(report: ComparisonReport) -> list[Line]:
    parts = report.components
    base, other = (
        "byte-level " * flag for flag in (parts.base_uses_byte_level, parts.other_uses_byte_level)
    )
    return [
        ("type", f"{base}{parts.base_model_type} → {other}{parts.other_model_type}"),
        ("unknown token", f"{parts.base_unk_token or 'none'} → {parts.other_unk_token or 'none'}"),
        (
            "added tokens",
            f"{parts.base_added_tokens:,} → {parts.other_added_tokens:,} "
            f"({parts.base_special_tokens:,} → {parts.other_special_tokens:,} special)",
        ),
        ("chat template", parts.chat_template),
    ]


def pipeline_lines(report: ComparisonReport) -> list[Line]:
    return [
        (
            STAGE_NAMES.get(diff.stage, diff.stage),
            "identical" if diff.status == "identical" else diff.summary,
        )
        for diff in report.pipeline
        if diff.status != "absent" and diff.stage != "chat_template"
    ]


def _profile_lines(report: ComparisonReport) -> list[Line]:
    profile, new = report.profile, report.introduced_by_script
    parts = report.components
    removed = [
        f"{legible(example.token, parts.base_uses_byte_level)} ({example.token_id})"
        for example in profile.removed_examples
    ]
    introduced = [
        legible(token, parts.other_uses_byte_level)
        for token in report.vocabulary.introduced_examples
    ]
    deciles = ", ".join(map(str, profile.removed_by_decile))
    lines = [
        *_preset_lines(profile),
        ("scripts kept", _survival(profile.scripts)),
        ("categories kept", _survival(profile.categories, len(profile.categories))),
        ("removed by decile", f"{deciles} (lowest ids first)" if report.vocabulary.removed else ""),
        ("first removed", ", ".join(removed)),
        (
            "new by script",
            listed([f"{group_title(group.name)} {group.tokens:,}" for group in new], 6),
        ),
        ("new tokens", " ".join(introduced)),
    ]
    return [(label, value) for label, value in lines if value]


def _preset_lines(profile: ProfileDiff) -> list[Line]:
    cut = [preset for preset in profile.presets if preset.removed]
    whole = [group_title(preset.name) for preset in profile.presets if not preset.removed]
    return [("kept in full", ", ".join(whole)), ("kept in part", _survival(cut, len(cut)))]


def _survival(groups: Sequence[GroupDiff], shown: int = 6) -> str:
    shares = [
        f"{group_title(g.name)} {g.kept:,}/{g.base_tokens:,} ({percent(g.kept_fraction)})"
        for g in groups
    ]
    return listed(shares, shown)


def text_lines(report: ComparisonReport) -> list[Line]:
    lines = []
    if encoding := report.encoding:
        lines.append(
            (
                "encoding",
                f"{encoding.identical:,} of {counted(encoding.checked, 'text')} split the same; "
                f"{encoding.base_tokens:,} → {encoding.other_tokens:,} tokens "
                f"({encoding.length_ratio:.3f}×)",
            )
        )
        if encoding.examples:
            lines.append(
                ("split differently", ", ".join(quoted(spelt_out(t)) for t in encoding.examples))
            )
    base, other = report.losses.base_on_texts, report.losses.other_on_texts
    if base and other and (base.share or other.share):
        lines.append(("text lost", f"{percent(base.share)} → {percent(other.share)} of characters"))
    if report.usage and report.usage.scripts:
        lines.append(("kept by use", _by_use(report.usage)))
    return lines


def _by_use(usage: WeightedSurvival) -> str:
    overall = percent(usage.overall.kept_fraction)
    return f"{overall} of the tokens in {usage.source} are kept: {_survival(usage.scripts)}"
