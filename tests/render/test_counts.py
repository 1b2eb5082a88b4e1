from hypothesis import given
from hypothesis import strategies as some

from tokcore.catalog import DEFAULT_LINEUP
from tokcore.render.palette import colour_of, colours_for
from tokcore.render.reports.counts import NamedCount, Window, headline, overflow


def count(title, tokens, lossy=False):
    return NamedCount(title, title, tokens, lossy)


def test_a_lossy_tokenizer_wins_nothing():
    counts = [count("A", 150), count("B", 10, lossy=True), count("C", 100)]
    assert headline(counts) == (
        "C needs the fewest tokens, 100; A needs 50% more. B loses part of the text."
    )
    assert headline(counts[1:2]) == "B loses part of the text."


def test_ties_and_small_gaps_are_told_as_they_are():
    assert headline([count("A", 1), count("B", 1)]) == "A and B each need 1 token."
    assert headline([count("A", 5000), count("B", 5003)]).endswith("B needs 3 more.")


def test_dropping_all_of_a_blank_text_wins_nothing():
    assert headline([count("A", 0), count("B", 3)]) == "B needs 3 tokens. A loses part of the text."


def test_overflow_is_said_in_words():
    counts = [count("<i>A</i>", 150), count("B", 100), count("C", 100)]
    windows = [Window(100), Window(100), Window(None)]
    assert overflow(counts, windows) == "Overflows the window: <i>A</i> by 50 tokens."


@given(some.lists(some.text(), unique=True, max_size=8))
def test_tokenizers_in_one_chart_differ_in_colour_whatever_their_order(names):
    colours = colours_for([*names, *DEFAULT_LINEUP])
    assert len(set(colours.values())) == len(colours)
    assert colours == colours_for([*DEFAULT_LINEUP, *reversed(names)])
    assert all(colours[name] == colour_of(name) for name in DEFAULT_LINEUP)
