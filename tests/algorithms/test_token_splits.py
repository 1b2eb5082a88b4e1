from hypothesis import given
from hypothesis import strategies as st

from tokcore.algorithms.token_splits import token_splits


@given(st.lists(st.text("ab𝔸", max_size=6), unique=True))
def test_token_splits_are_those_of_trying_every_cut(tokens):
    expected = [
        [tokens.index(token[:cut]), tokens.index(token[cut:]), place]
        for place, token in enumerate(tokens)
        for cut in range(len(token) - 1, 0, -1)
        if token[:cut] in tokens and token[cut:] in tokens
    ]
    assert token_splits(tokens).tolist() == expected
