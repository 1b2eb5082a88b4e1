"""The charts of a comparison, and the table of the tokens behind the bar that was clicked."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, get_args

import streamlit as st

from tokcore.compare.profile import DECILES
from tokcore.compare.report import ComparisonReport
from tokcore.compare.token_lists import ALL, Fate, tokens_with_fate
from tokcore.compare.token_pairs import Matching
from tokcore.render import charts
from tokcore.render.document import Heading
from tokcore.render.reports import comparison_figures as figures
from tokcore.ui.compare.state import Listing
from tokcore.ui.glossary import help_for
from tokcore.ui.shell.state import bind, shown
from tokcore.ui.widgets.document import show_figure
from tokcore.ui.widgets.messages import guard, notice
from tokcore.ui.widgets.token_table import show_token_table
from tokcore.vocabulary.search import search_vocabulary

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

_SURVIVAL: tuple[Fate, ...] = ("kept", "removed")


@dataclass(frozen=True)
class _Chart:
    title: str
    draw: Callable[[], Figure] | None
    """None where there is nothing to draw."""
    family: str = ""
    """What its bars are groups of."""
    fates: tuple[Fate, ...] = ()
    """One for each of its traces."""
    term: str | None = None


def show_groups(
    matching: Matching, report: ComparisonReport, listing: Listing, key: str, rows: int = 3
) -> None:
    scripts = max(len(report.profile.scripts), len(report.introduced_by_script))
    for position, pair in enumerate(_charts(matching, report, listing.all_scripts)[:rows]):
        for column, chart in zip(st.columns(2, gap="medium"), pair, strict=True):
            with column:
                _show_chart(chart, listing, position, key)
        with st.container():
            if position == 0 and scripts > figures.LARGEST_GROUPS:
                st.toggle("Show every script", **bind(listing, "all_scripts"))
        with st.container():
            if position == min(listing.below, rows - 1):
                with st.container(border=True), guard():
                    _show_listing(matching, report, listing)


def _charts(
    matching: Matching, report: ComparisonReport, all_scripts: bool
) -> list[tuple[_Chart, _Chart]]:
    profile, new = report.profile, report.introduced_by_script
    limit = None if all_scripts else figures.LARGEST_GROUPS
    bars = min(max(len(profile.scripts), 6), figures.LARGEST_GROUPS)
    scripts = _Chart(
        "Survival by script" + of_all(len(profile.scripts), limit),
        lambda: figures.survival(profile.scripts, limit),
        "script",
        _SURVIVAL,
        "Script",
    )
    deciles = _Chart(
        "Removed tokens by decile",
        lambda: figures.deciles(profile, charts.bar_height(bars)),
        "decile",
        ("removed",),
        "Decile",
    )
    categories = _Chart(
        "Survival by category", lambda: figures.survival(profile.categories), "category", _SURVIVAL
    )
    presets = _Chart(
        "Survival by preset", lambda: figures.survival(profile.presets, None), "preset", _SURVIVAL
    )
    introduced = _Chart(
        "Introduced by script" + of_all(len(new), limit),
        (lambda: figures.group_sizes(new, limit)) if new else None,
        "script",
        ("introduced",),
    )
    ids = _Chart(
        "Old id against new id",
        (lambda: figures.old_against_new(matching)) if report.vocabulary.shared else None,
    )
    return [(scripts, deciles), (categories, presets), (introduced, ids)]


def of_all(groups: int, limit: int | None) -> str:
    return f" (the {limit} largest of {groups})" if limit and groups > limit else ""


def _show_chart(chart: _Chart, listing: Listing, position: int, key: str) -> None:
    st.markdown(f"**{chart.title}**", help=help_for(chart.term) if chart.term else None)
    if chart.draw is None:
        notice(f"{chart.title}: there are none.", "caption")
        return
    key = f"{key}-{'-'.join([chart.family or 'ids', *chart.fates])}"

    def list_clicked() -> None:
        for point in st.session_state[key].selection.points[-1:]:
            listing.group = f"{chart.family} {point['customdata'][0]}"
            listing.fate = chart.fates[point["curve_number"]]
            listing.query, listing.below = "", position

    show_figure(
        chart.title,
        chart.draw(),
        key=key,
        on_select=list_clicked if chart.fates else "ignore",
        selection_mode="points",
    )


def _show_listing(matching: Matching, report: ComparisonReport, listing: Listing) -> None:
    sets, groups = report.vocabulary, _group_names(report)
    if listing.group not in groups:
        listing.group = ALL
    if listing.fate is None:
        listing.fate = "removed" if sets.removed else "introduced" if sets.introduced else "kept"
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.segmented_control(
            "Tokens (or click a bar)",
            get_args(Fate),
            format_func=str.capitalize,
            required=True,
            **bind(listing, "fate"),
        )
        st.selectbox("Group", groups, width=260, **bind(listing, "group"))
        st.text_input("Search", placeholder="Text or id", **bind(listing, "query"))
    owner, rows = tokens_with_fate(matching, listing.fate, listing.group)
    further = {"new id": matching.new_ids} if listing.fate == "kept" else None
    found = search_vocabulary(owner, listing.query, among=rows)
    shown().add_blocks(Heading(f"{listing.fate.capitalize()} tokens: {listing.group}"))
    show_token_table(owner, found, f"{listing.fate}-{listing.group}", further)


def _group_names(report: ComparisonReport) -> list[str]:
    profile = report.profile
    scripts = [group.name for group in profile.scripts]
    scripts += [group.name for group in report.introduced_by_script]
    return [
        ALL,
        *(f"script {name}" for name in dict.fromkeys(scripts)),
        *(f"category {group.name}" for group in profile.categories),
        *(f"preset {group.name}" for group in profile.presets),
        *(f"decile {decile + 1}" for decile in range(DECILES)),
    ]
