"""A comparison on a page."""

from __future__ import annotations

import streamlit as st

from tokcore.catalog import title
from tokcore.catalog.loading import with_vocabulary
from tokcore.compare.comparison import Comparison
from tokcore.compare.reasons import STAGE_NAMES
from tokcore.compare.report import ComparisonReport
from tokcore.render.document import Facts, Table
from tokcore.render.reports import comparison as layout
from tokcore.render.reports.id_map import id_map_csv, id_map_json
from tokcore.tokenizer import Tokenizer
from tokcore.ui.compare.groups import show_groups
from tokcore.ui.compare.state import CompareState, Listing
from tokcore.ui.shell.caching import cached
from tokcore.ui.shell.loading import public_loading
from tokcore.ui.shell.state import shown
from tokcore.ui.shell.warm_up import preparing_link
from tokcore.ui.widgets.document import download, downloads, heading, show, show_metric
from tokcore.ui.widgets.messages import notice
from tokcore.util.wording import percent

_LONGEST_SETTING = 400


@cached(entries=2)
def comparison_of(base: Tokenizer, other: Tokenizer) -> Comparison:
    return Comparison(base, other)


@cached(entries=2)
def _report(base: Tokenizer, other: Tokenizer, text: str) -> ComparisonReport:
    return comparison_of(base, other).report([text] if text else [])


def prepare_example() -> None:
    """Work out the pair that the page opens with. It needs no visitor, so it can run early."""
    fields = CompareState.model_fields
    loads = [public_loading(fields[side].default) for side in ("base", "other")]
    comparison_of(*(with_vocabulary(load.result()) for load in loads)).report()


def compared(base: Tokenizer, other: Tokenizer, text: str) -> tuple[Comparison, ComparisonReport]:
    with st.container(), st.spinner("Comparing…"):
        # Waits for `prepare_example`, so as not to repeat its work.
        with preparing_link:
            pass
        return comparison_of(base, other), _report(base, other, text)


def show_removed(
    comparison: Comparison, report: ComparisonReport, listing: Listing, key: str
) -> None:
    """The sizes and the first two charts, for a page that has made one from the other."""
    show_sizes(report)
    show_groups(comparison.matching, report, listing, key, more=False)


def swap_button(state: CompareState) -> None:
    # The margin of a label's height puts it level with the pickers while they stand side by side.
    st.html("<style>@media (min-width: 641px) {.st-key-swap {margin-top: 1.75rem}}</style>")
    st.button(
        "Swap", key="swap", icon=":material/swap_horiz:", on_click=state.swap, width="stretch"
    )


def show_verdict(report: ComparisonReport) -> None:
    verdict = report.verdict
    notice(verdict.headline, layout.TONES[verdict.kind])
    lines = [line for line in layout.verdict_lines(report) if line[0] != "verdict"]
    show([Facts([(label.capitalize(), text) for label, text in lines])])


def show_sizes(report: ComparisonReport) -> None:
    sets = report.vocabulary
    sizes = {
        "Base": sets.base_size,
        "Other": sets.other_size,
        "Shared": sets.shared,
        f"Removed ({percent(sets.removed_fraction)})": sets.removed,
        "New": sets.introduced,
    }
    with st.container(horizontal=True, gap="medium"):
        for label, size in sizes.items():
            show_metric(label, f"{size:,}")


def show_pipeline(report: ComparisonReport) -> None:
    heading("Pipeline, stage by stage")
    lines = [*layout.component_lines(report), *layout.pipeline_lines(report)]
    changes = [
        [
            STAGE_NAMES.get(diff.stage, diff.stage),
            change.name,
            *map(_cut, (change.base, change.other)),
        ]
        for diff in report.pipeline
        for change in diff.changes
    ]
    with st.container():
        show([Facts([(label.capitalize(), text) for label, text in lines])])
        if changes:
            with st.expander("Settings that differ"):
                show([Table(["Stage", "Setting", "Base", "Other"], changes)])


def _cut(setting: str) -> str:
    return setting if len(setting) <= _LONGEST_SETTING else f"{setting[:_LONGEST_SETTING]}…"


def show_downloads(comparison: Comparison, report: ComparisonReport) -> None:
    with shown().unrecorded():
        heading("Downloads")
    matching, name = comparison.matching, f"{report.base}-to-{report.other}"
    downloads(report, name, subject=f"{title(report.base)} and {title(report.other)}")
    with st.container(horizontal=True):
        download("Id map (CSV)", lambda: id_map_csv(matching), f"{name}-ids.csv", "text/csv")
        download(
            "Id map (JSON)", lambda: id_map_json(matching), f"{name}-ids.json", "application/json"
        )
