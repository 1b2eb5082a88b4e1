import json

import pytest
from plotly.graph_objects import Figure

from tests.made_up import sentences
from tokcore import analyze
from tokcore.render.reports import analysis_figures as figures


@pytest.mark.parametrize("budget", [None, 5])
def test_unchecked_figures_are_what_plotlys_checks_would_make(budget):
    report = analyze(" ".join(sentences("hi")[:5]), ["llama4", "llama3"], budget=budget)
    for figure in (
        figures.profile_shares(report.profile),
        figures.waste_bars(report),
        figures.cost_bars(report),
    ):
        drawn = json.loads(figure.to_json())
        assert drawn == json.loads(Figure(figure.to_dict()).to_json())
