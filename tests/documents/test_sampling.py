from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from tokcore.documents import sampling
from tokcore.documents.sampling import sample, sample_texts


def test_repeated_lines_keep_their_shares():
    drawn = Counter(sample(["aaaa"] * 30_000 + ["bbbb"] * 10_000, 4000))
    assert drawn.total() == 1000
    assert 700 < drawn["aaaa"] < 800


def test_a_large_corpus_is_sampled_from_end_to_end(monkeypatch):
    monkeypatch.setattr(sampling, "MOST_CHARACTERS", 5000)
    numbers = [int(text.split()[1]) for text in sample_texts([f"line {n}" for n in range(9000)])]
    assert 200 < len(numbers) < 600 and numbers[0] < 200 and numbers[-1] > 8800


@given(st.lists(st.text("ab", min_size=1, max_size=9)), st.integers(9, 60))
def test_a_sample_keeps_order_and_fills_its_limit(texts, limit):
    drawn, rest = sample(texts, limit), iter(texts)
    assert all(text in rest for text in drawn)
    size = sum(map(len, drawn))
    assert drawn == texts if sum(map(len, texts)) <= limit else limit - 9 < size <= limit
