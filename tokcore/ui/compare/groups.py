"""The charts of a comparison. A click on a bar lists its tokens."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

import streamlit as st

from tokcore.compare.report import ComparisonReport
from tokcore.compare.token_pairs import Matching
from tokcore.render.reports import comparison_figures as figures
from tokcore.render.reports.comparison_charts import GroupChart, group_charts, single_groups
from tokcore.ui.compare.listing import show_listing
from tokcore.ui.compare.state import Listing
from tokcore.ui.glossary import help_for
from tokcore.ui.shell.state import bind, shown
from tokcore.ui.widgets.document import show_figure
from tokcore.ui.widgets.messages import guard, notice

_IN_A_ROW = 2
_TERMS = {"script": "Script", "decile": "Decile"}


def show_groups(
    matching: Matching, report: ComparisonReport, listing: Listing, key: str, more: bool = True
) -> None:
    """Two charts and the table. With `more`, the other charts are one click away."""
    charts = list(group_charts(report, None if listing.all_scripts else figures.LARGEST_GROUPS))
    if report.ids.moved > 1:
        charts.append(
            GroupChart("Old id against new id", partial(figures.old_against_new, matching))
        )
    first, others = charts[:_IN_A_ROW], charts[_IN_A_ROW:] if more else []
    with st.container():
        _show_charts(first, listing, 0, key)
        for sentence in single_groups(report):
            notice(sentence, "plain")
        scripts = max(len(report.profile.scripts), len(report.introduced_by_script))
        if scripts > figures.LARGEST_GROUPS and any(chart.family == "script" for chart in first):
            st.toggle("Show every script", **bind(listing, "all_scripts"))
    above, further, below = st.container(), st.container(), st.container()
    if others:
        with further:
            _show_further(others, listing, key)
    with (below if listing.below else above).container(border=True), guard():
        show_listing(matching, report, listing, key)


def _show_further(charts: Sequence[GroupChart], listing: Listing, key: str) -> None:
    """Drawn only when asked for, since each chart keeps the browser busy."""
    opened = st.expander("More charts", key=f"{key}-more-charts", on_change="rerun")
    if opened.open:
        with opened:
            _show_charts(charts, listing, 1, key)
    else:
        shown().add_blocks(*(chart.block for chart in charts))


def _show_charts(charts: Sequence[GroupChart], listing: Listing, position: int, key: str) -> None:
    for start in range(0, len(charts), _IN_A_ROW):
        columns = st.columns(_IN_A_ROW, gap="medium")
        for column, chart in zip(columns, charts[start:], strict=False):
            with column:
                _show_chart(chart, listing, position, key)


def _show_chart(chart: GroupChart, listing: Listing, position: int, key: str) -> None:
    term = _TERMS.get(chart.family)
    st.markdown(f"**{chart.title}**", help=help_for(term) if term else None)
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
