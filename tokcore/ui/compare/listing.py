"""The table of removed, kept and new tokens."""

from __future__ import annotations

import streamlit as st

from tokcore.compare.profile import DECILES
from tokcore.compare.report import ComparisonReport
from tokcore.compare.token_lists import ALL, Fate, tokens_with_fate
from tokcore.compare.token_pairs import Matching
from tokcore.render.document import Heading
from tokcore.ui.compare.state import Listing
from tokcore.ui.shell.state import bind, per_visitor, shown
from tokcore.ui.widgets.token_table import show_token_table
from tokcore.vocabulary.group_titles import group_title
from tokcore.vocabulary.search import search_vocabulary

_FATES: dict[Fate, str] = {"removed": "Removed", "introduced": "New", "kept": "Kept"}


def show_listing(matching: Matching, report: ComparisonReport, listing: Listing, key: str) -> None:
    _reset_for_new_pair(matching, listing, key)
    groups = _groups(report)
    if listing.group not in groups or not _fates_with_tokens(matching, listing.group):
        listing.group = ALL
    fates = _fates_with_tokens(matching, listing.group)
    fate = listing.fate = listing.fate if listing.fate in fates else fates[0]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.segmented_control(
            "Tokens (or click a bar)",
            fates,
            format_func=_FATES.__getitem__,
            required=True,
            **bind(listing, "fate"),
        )
        st.selectbox(
            "Group",
            list(groups),
            format_func=lambda group: groups.get(group, group),
            width=260,
            **bind(listing, "group"),
        )
        st.text_input("Search", placeholder="Text or id", **bind(listing, "query"))
    owner, rows = tokens_with_fate(matching, fate, listing.group)
    further = {"new id": matching.new_ids} if fate == "kept" else None
    found = search_vocabulary(owner, listing.query, among=rows)
    shown().add_blocks(Heading(f"{_FATES[fate]} tokens: {groups[listing.group]}"))
    show_token_table(owner, found, f"{fate}-{listing.group}", further)


def _reset_for_new_pair(matching: Matching, listing: Listing, key: str) -> None:
    """A link brings a `Listing` of its own, which is left as it is."""
    last: dict[str, tuple[Listing, str]] = per_visitor("listed-pairs", dict)
    pair = matching.base.digest + matching.other.digest
    if key in last and last[key][0] is listing and last[key][1] != pair:
        listing.fate, listing.group, listing.query = None, ALL, ""
    last[key] = listing, pair


def _fates_with_tokens(matching: Matching, group: str) -> list[Fate]:
    return [fate for fate in _FATES if len(tokens_with_fate(matching, fate, group)[1])]


def _groups(report: ComparisonReport) -> dict[str, str]:
    """Each group's title, by the name that links hold."""
    profile = report.profile
    families = {
        "script": [group.name for group in profile.scripts]
        + [group.name for group in report.introduced_by_script],
        "category": [group.name for group in profile.categories],
        "preset": [group.name for group in profile.presets],
        "decile": [str(decile + 1) for decile in range(DECILES)],
    }
    return {ALL: "All"} | {
        f"{family} {name}": f"{family.capitalize()}: {group_title(name)}"
        for family, names in families.items()
        for name in names
    }
