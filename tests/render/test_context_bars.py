import re

import pytest
from hypothesis import given
from hypothesis import strategies as some

from tokcore.render.reports.context_bars import ContextBar, bars_html
from tokcore.render.reports.counts import NamedCount, Window


def bar(tokens, window, title="A", **fields):
    return ContextBar(NamedCount(title, title, tokens, **fields), Window(window))


@pytest.mark.parametrize(
    ("tokens", "window", "usage"),
    [
        (88, 128_000, "0.069% of 128,000 · fits 1,454 times"),
        (60, 100, "60.0% of 100 · 40 tokens left"),
        (100, 100, "100.0% of 100 · 0 tokens left"),
        (150, 100, "150.0% of 100 · overflows"),
        (0, 100, "0.0% of 100 · 100 tokens left"),
        (5, None, "window unknown"),
    ],
)
def test_a_bar_says_something_at_every_size(tokens, window, usage):
    assert bar(tokens, window).usage == usage


@given(some.integers(1, 10**7), some.integers(1, 10**8))
def test_the_longest_bar_is_always_in_sight(tokens, window):
    drawn = bars_html([bar(tokens, window)], "Cost")
    width = float(re.search(r"width:([\d.]+)%", drawn)[1])
    assert 5 <= width <= 100
    if zoomed := re.search(r"the first ([\d.]+)% of", drawn):
        assert width * float(zoomed[1]) / 10**4 == pytest.approx(tokens / window, rel=0.01)


def test_parts_are_in_the_legend_and_names_stay_text():
    parts = (("system prompt", 30), ('<img src="x">', 10))
    drawn = bars_html([bar(40, 100, "<i>A</i>", parts=parts)], "Cost")
    assert "system prompt" in drawn.partition('class="legend"')[2]
    assert "<img" not in drawn
    assert "<i>A" not in drawn
