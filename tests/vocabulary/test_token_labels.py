import pytest
from hypothesis import given
from hypothesis import strategies as st

from tokcore.vocabulary.categories import CATEGORY_GROUPS, SCRIPT_GROUPS
from tokcore.vocabulary.group_titles import group_title
from tokcore.vocabulary.presets import PRESETS, script_group
from tokcore.vocabulary.search import search_vocabulary
from tokcore.vocabulary.token_labels import parse_label, token_label

LABELS = {
    b" the": "␣the",
    b"\n": r"\n",
    b"\\n": r"\\n",
    b"\\frac": r"\frac",
    b"\xe2\x80": r"\xe2\x80",
    b"\x80": r"\x80",
    "\x80".encode(): r"\u0080",
    "\xa0".encode(): r"\u00a0",
    " 室".encode(): "␣室",
}
PARTS = [b"\\", b"n", b"x", b"u", b"00", b"a0", b" ", b"\n", b"\x80", *map(str.encode, "␣\x85é")]


@pytest.mark.parametrize(("data", "label"), LABELS.items())
def test_search_finds_a_token_first_by_its_label(tokenizer, data, label):
    llama = tokenizer("llama3")
    assert token_label(data) == label
    if data in llama.vocabulary.token_bytes:
        assert llama.vocabulary.token_bytes[search_vocabulary(llama, label)[0]] == data


@given(st.binary() | st.lists(st.sampled_from(PARTS)).map(b"".join))
def test_a_label_parses_to_its_bytes(data):
    assert parse_label(token_label(data)) == data


def test_every_group_has_an_everyday_name():
    for name in (*SCRIPT_GROUPS, *CATEGORY_GROUPS, *PRESETS):
        title = group_title(name)
        assert title != name
        assert "_" not in title
    assert [script_group(group_title(name)) for name in SCRIPT_GROUPS] == list(SCRIPT_GROUPS)
