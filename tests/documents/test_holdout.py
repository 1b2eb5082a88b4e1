import pytest
from hypothesis import given
from hypothesis import strategies as st

from tokcore.documents.holdout import hold_out, passages

TEXTS = st.lists(st.text("ab 。.\n山", max_size=120), max_size=12)


@pytest.fixture
def chinese():
    return [f"第{number}天，山上的水流到了河里，我们在河边休息。" for number in range(997)]


@given(TEXTS, st.integers(1, 30))
def test_passages_keep_every_character_and_their_limit(texts, limit):
    parts = list(passages(texts, limit))
    assert "".join(parts) == "".join(texts)
    assert all(0 < len(part) <= limit for part in parts)


@given(TEXTS)
def test_nothing_is_lost_or_on_both_sides(texts):
    training, held_out = hold_out(texts)
    assert sorted("".join(training + held_out)) == sorted("".join(texts))
    assert not {part.strip() for part in training} & {part.strip() for part in held_out}


def test_a_tenth_is_held_out_whatever_the_order(chinese):
    training, held_out = hold_out(chinese)
    assert (len(training), len(held_out)) == (897, 100)
    assert hold_out(chinese[::-1])[1] == held_out[::-1]


def test_one_long_text_is_split_at_its_sentences(chinese):
    training, held_out = hold_out(["".join(chinese)])
    assert 0.07 < len("".join(held_out)) / len("".join(chinese)) < 0.13
    assert sum(part[-1] in "。！？；”’" for part in training) > 0.95 * len(training)


def test_a_single_passage_is_kept_for_training():
    assert hold_out(["山水", "山水"]) == (["山水", "山水"], [])
