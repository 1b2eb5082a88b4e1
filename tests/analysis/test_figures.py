import json

import pytest
from plotly.graph_objects import Figure

from tests.made_up import sentences
from tokcore import analyze
from tokcore.render.reports import analysis_figures as figures
from tokcore.render.reports.counts import NamedCount, Window, context_bars


@pytest.mark.parametrize("budget", [None, 5])
def test_unchecked_figures_are_what_plotlys_checks_would_make(budget):
    report = analyze(" ".join(sentences("hi")[:5]), ["llama4", "llama3"], budget=budget)
    counts = [NamedCount(row.tokenizer, row.title, row.tokens) for row in report.counts]
    for figure in (
        figures.profile_shares(report.profile),
        figures.waste_bars(report),
        figures.cost_bars(report),
        context_bars(counts, [Window(100, "a model"), Window(None)]),
    ):
        drawn = json.loads(figure.to_json())
        assert drawn == json.loads(Figure(figure.to_dict()).to_json())
