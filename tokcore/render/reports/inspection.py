"""The inspection of one tokenizer."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from tokcore.catalog import full_title
from tokcore.compare.reasons import STAGE_NAMES
from tokcore.inspection.health import HealthCheck
from tokcore.inspection.report import InspectionReport, Search, TokenEntry
from tokcore.render import charts
from tokcore.render.document import (
    Block,
    Bullets,
    Chart,
    Document,
    Facts,
    Heading,
    Paragraph,
    Table,
)
from tokcore.render.reports import explanation, under_trained
from tokcore.render.reports.comparison_charts import of_all
from tokcore.render.reports.comparison_figures import LARGEST_GROUPS, group_sizes
from tokcore.util.wording import counted, listed
from tokcore.vocabulary.categories import TokenGroup
from tokcore.vocabulary.group_titles import group_title
from tokcore.vocabulary.quoting import quoted

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

_MARKS = {"ok": "✓", "warning": "! Warning:", "failed": "✗ Failed:", "skipped": "– Skipped:"}
_ADDED_TOKENS_SHOWN = 20
_CANDIDATES_SHOWN = 50


def document(report: InspectionReport) -> Document:
    blocks: list[Block] = [
        Paragraph(report.headline, "lead"),
        overview(report),
        *([Bullets(report.notes)] if report.notes else []),
        Heading("Health"),
        health(report.health),
        Heading("Pipeline"),
        pipeline(report),
        Heading("Vocabulary"),
        Facts(
            [
                ("scripts", _sizes(report.scripts, 8)),
                ("categories", _sizes(report.categories, 8)),
                ("lengths", _sizes(report.lengths, len(report.lengths), ": ")),
            ]
        ),
        *vocabulary_charts(report, LARGEST_GROUPS),
    ]
    if added := report.added_tokens:
        # Most of a long list is reserved ids, so those with a role come first.
        shown = sorted(added, key=lambda entry: not entry.roles)[:_ADDED_TOKENS_SHOWN]
        blocks += [Heading("Special and added tokens"), added_tokens(shown)]
        if len(added) > len(shown):
            blocks.append(Paragraph(f"{len(added) - len(shown):,} more are in the JSON.", "note"))
    if report.indicator:
        listing = under_trained.blocks(report.under_trained, report.indicator, _CANDIDATES_SHOWN)
        blocks += [Heading(under_trained.TITLE), *listing]
    if report.search:
        blocks += [Heading("Search"), *search(report.search)]
    if report.explanation:
        blocks += [Heading("Explanation"), *explanation.blocks(report.explanation)]
    return Document(full_title(report.tokenizer), blocks)


def vocabulary_charts(report: InspectionReport, scripts: int) -> list[Chart]:
    """Without a chart that would have one bar."""
    title, height = "Tokens by script" + of_all(len(report.scripts), scripts), charts.bar_height(8)
    sized = [
        (report.scripts, Chart(title, lambda: group_sizes(report.scripts, scripts))),
        (report.lengths, Chart("Tokens by length", lambda: length_figure(report.lengths, height))),
    ]
    return [chart for groups, chart in sized if sum(group.tokens > 0 for group in groups) > 1]


def overview(report: InspectionReport) -> Facts:
    special = sum(entry.kind == "special" for entry in report.added_tokens)
    merges = "" if report.merges is None else f", {counted(report.merges, 'merge')}"
    return Facts(
        [
            ("format", report.format),
            ("vocabulary", f"{report.vocab_size:,} tokens, ids up to {report.max_id:,}{merges}"),
            ("added tokens", f"{len(report.added_tokens):,} ({special:,} special)"),
            ("unknown token", report.unk_token or "none"),
            ("chat template", ", ".join(report.chat_templates) or "none"),
            ("digest", report.digest),
        ]
    )


def health(checks: Sequence[HealthCheck]) -> Facts:
    rows = []
    for check in checks:
        rows.append((check.title, f"{_MARKS[check.status]} {check.summary}{_origin(check)}"))
        if check.examples:
            more = check.count - len(check.examples)
            rows.append(("", "; ".join(check.examples) + (f"; {more:,} more" if more else "")))
    return Facts(rows)


def _origin(check: HealthCheck) -> str:
    if check.inherited is None:
        return ""
    if not (new := check.count - check.inherited):
        return " Inherited from the base."
    if not check.inherited:
        return " New in this edit."
    return (
        f" New in this edit: {new:,}, listed first. Inherited from the base: {check.inherited:,}."
    )


def pipeline(report: InspectionReport) -> Facts:
    return Facts(
        [
            ("" if position else STAGE_NAMES.get(stage.name, stage.name), step)
            for stage in report.pipeline
            for position, step in enumerate(stage.steps or ["none"])
        ]
    )


def added_tokens(entries: Sequence[TokenEntry]) -> Table:
    rows = [[str(entry.id), entry.token, entry.kind, ", ".join(entry.roles)] for entry in entries]
    return Table(["Id", "Token", "Kind", "Role"], rows)


def search(found: Search) -> list[Block]:
    cut = f"; the first {len(found.tokens):,} follow" if found.found > len(found.tokens) else ""
    rows = [
        [str(e.id), e.token, quoted(e.text), e.kind, group_title(e.script)] for e in found.tokens
    ]
    return [
        Paragraph(f"{counted(found.found, 'token')} found{cut}."),
        *([Table(["Id", "Stored as", "Text", "Kind", "Script"], rows)] if rows else []),
    ]


def length_figure(lengths: Sequence[TokenGroup], height: int = 320) -> Figure:
    names = [group.name for group in lengths]
    bars = {
        "type": "bar",
        "x": names,
        "y": [group.tokens for group in lengths],
        "hovertemplate": "%{x} characters: %{y:,}<extra></extra>",
    }
    axis = charts.category_axis(names) | {"title": "Length in characters"}
    return charts.figure([bars], height=height, xaxis=axis, yaxis={"title": "Tokens"})


def _sizes(groups: Sequence[TokenGroup], shown: int, between: str = " ") -> str:
    return listed(
        [f"{group_title(group.name)}{between}{group.tokens:,}" for group in groups], shown
    )
