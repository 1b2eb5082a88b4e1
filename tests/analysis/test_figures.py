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
        figures.share_bars(report.profile.composition),
        figures.waste_bars(report),
        figures.cost_bars(report),
    ):
        drawn = json.loads(figure.to_json())
        assert drawn == json.loads(Figure(figure.to_dict()).to_json())


@pytest.mark.parametrize("text", ["hello", "12345", " ".join(sentences("hi")[:5])])
@pytest.mark.parametrize("tokenizers", [["llama3"], ["llama3", "llama4"]])
def test_no_chart_has_one_bar_or_a_bar_without_a_label(text, tokenizers):
    for figure in analyze(text, tokenizers).figures().values():
        (bars,) = figure.data
        assert len(bars["text"]) == len(bars["x"]) > 1
