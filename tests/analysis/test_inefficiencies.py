import json
import unicodedata
from itertools import pairwise

import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st

from tokcore import analyze
from tokcore.analysis import rewrites
from tokcore.analysis.rewrites import minify_json, rewritten, unescape_json


@pytest.fixture
def find(tokenizer):
    def finding(text, kind, name="llama3", **options):
        report = analyze(text, [tokenizer(name)], **options)
        return next((each for each in report.inefficiencies if each.kind == kind), None)

    return finding


def test_long_words_match_a_plain_count(find, tokenizer, flores):
    text = " ".join(flores("deu_Latn")[:30])
    split = tokenizer("llama3").split(text)
    places = list(zip(split.starts.tolist(), split.ends.tolist(), strict=True))
    counts = [
        sum(start < word.end() and end > word.start() for start, end in places)
        for word in regex.finditer(r"\p{L}+(?:['’]\p{L}+)*", text)
    ]
    assert find(text, "long words").wasted == sum(count - 1 for count in counts if count >= 3)


def test_a_repeated_sequence_is_found_whole(find, tokenizer):
    phrase = " ACME_WIDGET_FACTORY"
    text = "".join(f" {word}{phrase}" for word in ("one", "red", "old", "big", "new"))
    finding = find(text, "repeated sequences")
    assert [(each.text, each.occurrences) for each in finding.examples] == [(phrase, 5)]
    assert finding.wasted == 5 * (len(tokenizer("llama3").encode(phrase)) - 1)


def test_repeats_do_not_overlap_and_two_plain_words_are_none(find):
    spans = sorted(find(" ha" * 60, "repeated sequences").examples[0].spans)
    assert all(one[1] <= two[0] for one, two in pairwise(spans))
    assert find("top of the hill, end of the day; most of the time", "repeated sequences") is None


def test_indentation_is_waste_and_a_line_break_is_not(find):
    # GPT-2 has no token for several spaces: 3 + 7 stand alone, and the last joins its word.
    assert find("a\n    b\n        c\n", "white space", "gpt2").wasted == 10
    assert find("one\ntwo\nthree\n", "white space", "gpt2") is None


def test_numbers_cut_against_place_value(find):
    finding = find("In 2026 we sold 1234567 of 123456, and 999.", "numbers")
    assert [each.pieces for each in finding.examples] == [["123", "456", "7"], ["202", "6"]]
    assert finding.wasted == 3


def test_characters_spelled_in_bytes(find, tokenizer):
    assert find("🦩", "split characters").wasted == len(tokenizer("llama3").encode("🦩")) - 1


def test_the_tax_is_flagged_from_twice_english(find, flores):
    text = "\n".join(flores("hin_Deva"))
    tax = find(text, "multilingual tax", "cl100k_base")
    assert tax.estimated
    assert "estimated" in tax.detail
    assert tax.wasted == pytest.approx(123_680 - 25_801, rel=0.1)
    assert find(text, "multilingual tax", "o200k_base") is None


def test_an_english_version_measures_the_tax(find, tokenizer, flores):
    hindi, english = (" ".join(flores(code)[:5]) for code in ("hin_Deva", "eng_Latn"))
    tax = find(hindi, "multilingual tax", "cl100k_base", english=english)
    encode = tokenizer("cl100k_base").encode
    assert (tax.wasted, tax.estimated) == (len(encode(hindi)) - len(encode(english)), False)


DATA = [{"id": n, "name": "two  spaces", "tags": ["a", "b"]} for n in range(5)]
VIETNAMESE = "Tiếng Việt có rất nhiều dấu thanh điệu"


@pytest.mark.parametrize(
    ("text", "step", "expected"),
    [
        (json.dumps(DATA, indent=4), "minify JSON", json.dumps(DATA, separators=(",", ":"))),
        (
            f"Read:\n{json.dumps(DATA, indent=2)}\nThanks",
            "minify JSON",
            f"Read:\n{json.dumps(DATA, separators=(',', ':'))}\nThanks",
        ),
        ("if a:\n    if b:\n        c()\n", "indent with tabs", "if a:\n\tif b:\n\t\tc()\n"),
        (unicodedata.normalize("NFD", VIETNAMESE), "normalise to NFC", VIETNAMESE),
        ('a   b "c  d"  \n\n\n\ne', "trim spare spaces and blank lines", 'a b "c  d"\n\ne'),
    ],
)
def test_a_rewrite_gives_its_real_saving(tokenizer, text, step, expected):
    gpt2 = tokenizer("gpt2")
    rewrite = next(each for each in analyze(text, [gpt2]).rewrites if each.steps == [step])
    assert rewritten(text, rewrite.steps) == expected
    assert rewrite.savings[0].saved == len(gpt2.encode(text)) - len(gpt2.encode(expected))


def test_a_long_text_gets_one_exact_figure_for_all_rewrites(tokenizer):
    gpt2, text = tokenizer("gpt2"), "if a:  \r\n    b()\r\n" * (rewrites.LONGEST_ITEMISED // 10)
    (rewrite,) = analyze(text, [gpt2]).rewrites
    assert rewrite.savings[0].tokens == len(gpt2.encode("if a:\n\tb()\n" * text.count("if")))


def test_yaml_gets_no_tabs():
    text = "server:\n  port: 80\n  hosts:\n    - a\n"
    assert rewrites.indent_with_tabs(text) == text


def test_a_rewrite_that_makes_a_tokenizer_lossy_is_no_saving(tokenizer):
    assert analyze(json.dumps({"text": "ၵႂၢမ်းတႆး ၵႂၢမ်းတႆး"}), [tokenizer("bert")]).rewrites == []


JSON = st.recursive(
    st.none() | st.integers(-99, 99) | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=8,
)


@given(JSON, st.booleans())
def test_json_rewrites_keep_the_data(value, escaped):
    text = json.dumps([value], indent=2, ensure_ascii=escaped)
    assert minify_json(text) == json.dumps([value], separators=(",", ":"), ensure_ascii=escaped)
    assert json.loads(unescape_json(text)) == [value]
    assert json.loads(rewritten(text, list(rewrites.REWRITES)[:-1])) == [value]
