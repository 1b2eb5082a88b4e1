from hypothesis import given
from hypothesis import strategies as st

from tokcore.util.substrings import occurring

LETTERS = "<[|a\n"


@given(st.lists(st.text(LETTERS, min_size=1, max_size=4)), st.lists(st.text(LETTERS), max_size=3))
def test_it_finds_what_a_plain_search_finds(strings, texts):
    assert occurring(strings, texts) == [s for s in strings if any(s in text for text in texts)]
