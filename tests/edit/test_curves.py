"""The shortcuts behind Extend and its curve, against the libraries."""

from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tokenizers import Regex, Tokenizer, models, normalizers, pre_tokenizers

from tests.odd_text import odd_texts
from tokcore import Editor
from tokcore.documents.holdout import hold_out
from tokcore.edit.reports import CurvePoint, SizeCurve
from tokcore.edit.substring_search import SubstringIndex
from tokcore.edit.word_counts import count_words
from tokcore.languages.passage import passage
from tokcore.tokenizer.patterns import PATTERNS


@pytest.mark.parametrize("pattern", PATTERNS)
@settings(max_examples=15)
@given(texts=st.lists(odd_texts, max_size=6), nfc=st.booleans())
def test_words_are_counted_as_the_pre_tokenizer_splits_them(pattern, texts, nfc):
    engine = Tokenizer(models.BPE({"a": 0}, []))
    engine.normalizer = normalizers.NFC() if nfc else None
    engine.pre_tokenizer = pre_tokenizers.Sequence(
        [
            pre_tokenizers.Split(Regex(PATTERNS[pattern]), "isolated"),
            pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False),
        ]
    )
    normalised = map(engine.normalizer.normalize_str, texts) if nfc else texts
    words = (word for t in normalised for word, _ in engine.pre_tokenizer.pre_tokenize_str(t))
    assert count_words(Editor(engine).version, texts, None) == Counter(words)


def test_a_point_is_what_the_library_gives_after_that_extension(small, family):
    texts = [*passage("de"), *passage("ru"), *passage("nl")]
    training, held_out = hold_out(texts)
    curve = Editor(small(family)).extend_curve(texts, [7, 40, 320])
    for point in curve.points[1:]:
        editor = Editor(small(family))
        editor.extend_from_corpus(training, curve.amount(point.size))
        engine = editor.updated_tokenizer()
        ids = [engine.encode(text, add_special_tokens=False).ids for text in held_out]
        assert point.tokens == sum(map(len, ids))
    assert len(curve.points) == 4


def test_the_first_matches_come_in_order_across_blocks():
    strings = [str(number) for number in range(12_000)]
    expected = [index for index, string in enumerate(strings) if "77" in string or "123" in string]
    index = SubstringIndex(strings)
    assert index.first_containing(["77", "123"], 300) == expected[:300]
    assert index.first_containing(["77", "123"], 10**6) == expected


def curve_of(*tokens, lost=0.0):
    points = [
        CurvePoint(size=100 + n, tokens=count, unknown_tokens=0, lossy=lost > 0.01, lost_share=lost)
        for n, count in enumerate(tokens)
    ]
    return SizeCurve(
        tokenizer="x", kind="extend", held_out_characters=9, current=points[0], points=points
    )


@pytest.mark.parametrize(
    ("curve", "sentence"),
    [
        (curve_of(500, 500, 500), "Size makes no difference: the held-out text takes 500 tokens."),
        (curve_of(1000, 999, 997), "almost no difference: the held-out text takes 997 to 1,000"),
        (curve_of(500, 400, lost=0.2), "from 500 to 400 tokens (-20.0%, 20% lost)"),
    ],
)
def test_a_flat_line_or_a_single_point_is_a_sentence(curve, sentence):
    assert sentence in " ".join(curve.render().split()) and not curve.figures()


def test_a_chart_shows_the_loss_beside_each_saving():
    [figure] = curve_of(500, 400, 250, lost=0.19).figures().values()
    assert list(figure.data[0].text[1:]) == ["-20.0%<br>19% lost", "-50.0%<br>19% lost"]
