"""Which charts a comparison has. A chart that would be flat, or have one bar, is left out."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from tokcore.compare.report import ComparisonReport
from tokcore.compare.sections import GroupDiff
from tokcore.compare.token_lists import Fate
from tokcore.render import charts
from tokcore.render.document import Chart
from tokcore.render.reports import comparison_figures as figures
from tokcore.util.wording import counted
from tokcore.vocabulary.group_titles import group_title

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

_KEPT_AND_REMOVED: tuple[Fate, ...] = ("kept", "removed")


@dataclass(frozen=True)
class GroupChart:
    title: str
    draw: Callable[[], Figure]
    family: str = ""
    """What its bars are groups of."""
    fates: tuple[Fate, ...] = ()
    """One for each of its traces."""

    @property
    def block(self) -> Chart:
        return Chart(self.title, self.draw)


def group_charts(report: ComparisonReport, limit: int | None = None) -> Iterator[GroupChart]:
    """The most telling first. `limit` is the number of scripts to show."""
    profile, new = report.profile, report.introduced_by_script
    if _vary(profile.scripts[:limit]):
        title = "Kept and removed by script" + of_all(len(profile.scripts), limit)
        draw = partial(figures.survival, profile.scripts, limit)
        yield GroupChart(title, draw, "script", _KEPT_AND_REMOVED)
    if report.vocabulary.shared and sum(map(bool, profile.removed_by_decile)) > 1:
        height = charts.bar_height(min(max(len(profile.scripts), 6), figures.LARGEST_GROUPS))
        draw = partial(figures.deciles, profile, height)
        yield GroupChart("Removed tokens by decile", draw, "decile", ("removed",))
    if len(new) > 1:
        title = "New tokens by script" + of_all(len(new), limit)
        yield GroupChart(title, partial(figures.group_sizes, new, limit), "script", ("introduced",))
    for family, groups in (("category", profile.categories), ("preset", profile.presets)):
        if _vary(groups):
            draw = partial(figures.survival, groups, None)
            yield GroupChart(f"Kept and removed by {family}", draw, family, _KEPT_AND_REMOVED)


def single_groups(report: ComparisonReport) -> Iterator[str]:
    """A sentence in place of each chart that would have one bar."""
    removed, new = report.profile.removed_by_decile, report.introduced_by_script
    if sum(map(bool, removed)) == 1:
        decile, tokens = removed.index(max(removed)) + 1, counted(max(removed), "token")
        yield f"Removed: {tokens}, from decile {decile} of the ids (1 is lowest, 10 highest)."
    if len(new) == 1:
        yield f"New: {counted(new[0].tokens, 'token')}, in one script ({group_title(new[0].name)})."


def usage_chart(report: ComparisonReport) -> list[Chart]:
    usage = report.usage
    if not (usage and len(usage.scripts) > 1 and _vary(report.profile.scripts)):
        return []
    return [Chart("Share kept, weighted by use", partial(figures.by_use, report.profile, usage))]


def of_all(groups: int, limit: int | None) -> str:
    return f" (the {limit} largest of {groups})" if limit and groups > limit else ""


def _vary(groups: Sequence[GroupDiff]) -> bool:
    """Bars within a percentage point of each other look flat."""
    shares = [group.kept_fraction for group in groups]
    return max(shares, default=0) - min(shares, default=0) > 0.01
