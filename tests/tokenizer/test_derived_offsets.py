"""Offsets that are worked out from ids, against those of `tokenizers`."""

from functools import cache
from unittest import mock

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.odd_text import odd_texts
from tests.tokenizer.small_models import LINES, fast, library_of, small_spec
from tokcore.tokenizer import Loss, cut_points
from tokcore.tokenizer.engine import Spans
from tokcore.tokenizer.engines import spec
from tokcore.tokenizer.offsets import parts
from tokcore.tokenizer.offsets.lengths import corrected_spans

NAMES = ["qwen3", "deepseek", "gemma", "bert", "bert-cased", "xlmr"]


@cache
def pair(name):
    return fast(small_spec(name)), library_of(small_spec(name))


def assert_the_librarys_offsets(ours, library, text):
    split, encoding = ours.split(text), library.encode(text, add_special_tokens=False)
    expected = corrected_spans(text, Spans.of_pairs(encoding.ids, encoding.offsets))
    found = Spans(split.ids, split.starts, split.ends)
    assert [each.tolist() for each in found] == [each.tolist() for each in expected]


@pytest.fixture
def short_parts():
    with (
        mock.patch.object(spec, "PART_CHARACTERS", 1),
        mock.patch.object(cut_points, "PART_CHARACTERS", 9),
        mock.patch.object(parts, "_LEAST_CHARACTERS", 1),
    ):
        yield


@pytest.mark.parametrize("name", NAMES)
@given(texts=st.lists(odd_texts, max_size=4))
def test_odd_texts(short_parts, name, texts):
    assert_the_librarys_offsets(*pair(name), "the " + "ab cd".join(texts))


@pytest.mark.parametrize("name", NAMES)
def test_an_ordinary_text_needs_no_offsets_from_the_library(name):
    ours, library = pair(name)
    with mock.patch.object(spec, "spans_with", side_effect=AssertionError):
        assert_the_librarys_offsets(ours, library, "".join(LINES) + " ⵣⵣ aⵣb ﬁn")


@pytest.mark.parametrize("name", ["bert", "bert-cased", "xlmr", "gemma", "qwen3"])
@given(texts=st.lists(odd_texts.map("a {}".format), max_size=6))
def test_the_loss_of_a_batch_is_that_of_its_splits(short_parts, name, texts):
    ours = pair(name)[0]
    assert ours.measure_loss(texts) == sum((ours.split(text).loss for text in texts), Loss())


@pytest.mark.parametrize("name", ["bert", "xlm-roberta"])
def test_real_languages(tokenizer, flores, name):
    ours = tokenizer(name)
    codes = ("kor_Hang", "shn_Mymr", "hin_Deva", "zho_Hans", "yor_Latn", "pes_Arab", "sat_Olck")
    lines = [line for code in codes for line in flores(code)[:150]]
    assert_the_librarys_offsets(ours, library_of(ours.to_spec()), "\n".join(lines))
    assert ours.measure_loss(lines) == sum((ours.split(line).loss for line in lines), Loss())
