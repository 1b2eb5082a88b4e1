import string
from collections import Counter

import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st

from tokcore.tokenizer.spelling import spell_bytes
from tokcore.vocabulary.categories import traits_of
from tokcore.vocabulary.presets import select_preset


@pytest.fixture(scope="module")
def listing(loaded):
    """A byte-level tokenizer with these tokens."""

    def of(tokens):
        spellings = [spell_bytes(t if isinstance(t, bytes) else t.encode()) for t in tokens]
        model = {"type": "BPE", "vocab": {s: n for n, s in enumerate(spellings)}, "merges": []}
        return loaded({"model": model, "pre_tokenizer": {"type": "ByteLevel"}})

    return of


def test_scripts_follow_unicode(listing):
    expected = {
        "コーヒー": "KATAKANA",
        "人々": "CJK",
        "ｆｕｌｌ": "LATIN",
        "µm": "LATIN",
        "µ": "COMMON",
        "한국": "HANGUL",
        "ा": "DEVANAGARI",
        "e\u0301": "LATIN",
        "\u0301": "non-letter",
        " 42\n": "non-letter",
        "お茶": "mixed",
        b"\xe4\xb8": "partial-bytes",
        b"\xad": "partial-bytes",
    }
    tokenizer = listing(expected)
    assert traits_of(tokenizer).scripts.column() == list(expected.values())
    for name in ("script:Han", "script:cjk", "script:Hani"):
        assert select_preset(tokenizer, name).nonzero()[0].tolist() == [1]


def test_a_word_start_does_not_make_a_token_white_space(listing):
    expected = {
        " a": "letter",
        " ": "whitespace",
        " .": "punctuation",
        "a12": "number",
        "": "other",
    }
    assert traits_of(listing(expected)).categories.column() == list(expected.values())


def test_byte_fallback_tokens_are_bytes_and_structural(loaded):
    vocab = [["<unk>", 0], ["<0x41>", 0], ["A", -1]]
    tokenizer = loaded(
        {"model": {"type": "Unigram", "vocab": vocab, "unk_id": 0, "byte_fallback": True}}
    )
    assert traits_of(tokenizer).scripts.column()[1:] == ["partial-bytes", "LATIN"]
    assert select_preset(tokenizer, "structural").tolist() == [True, True, False]
    assert select_preset(tokenizer, "ascii_letters").tolist() == [False, False, True]


def _core_in(allowed):
    return lambda text: bool(text.strip()) and set(text.strip()) <= set(allowed)


PLAIN_PRESETS = {
    "single_characters": lambda text: len(text.strip()) == 1,
    "ascii_letters": _core_in(string.ascii_letters),
    "digits": _core_in(string.digits),
    "alphanumeric": _core_in(string.ascii_letters + string.digits),
    "punctuation": _core_in(string.punctuation),
    "whitespace": str.isspace,
    "ascii_printable": lambda text: bool(text) and set(text) <= set(string.printable),
}
CATEGORY_PATTERNS = {
    "letter": r"\p{L}",
    "mark": r"\p{M}",
    "number": r"\p{N}",
    "punctuation": r"\p{P}",
    "symbol": r"\p{S}",
    "whitespace": r"\p{White_Space}",
    "other": r"(?s).",
}
texts = st.text("aZ1.+ \n\x1c\xa0é中я\u0301\x00😀", max_size=4)


@given(st.lists(texts.map(str.encode) | st.binary(max_size=3), min_size=1, unique=True))
def test_columns_equal_a_plain_reading(listing, tokens):
    tokenizer = listing(tokens)
    masks = {name: select_preset(tokenizer, name) for name in PLAIN_PRESETS}
    for row, (data, category) in enumerate(
        zip(tokens, traits_of(tokenizer).categories.column(), strict=True)
    ):
        text = data.decode(errors="ignore")
        if text.encode() != data:
            assert category == "partial-bytes"
            assert not any(mask[row] for mask in masks.values())
            continue
        assert {n: masks[n][row] for n in masks} == {n: f(text) for n, f in PLAIN_PRESETS.items()}
        votes = Counter(
            next(name for name, pattern in CATEGORY_PATTERNS.items() if regex.match(pattern, c))
            for c in text.removeprefix(" ") or text
        )
        assert votes[category] == max(votes.values(), default=0)
