"""Splits, tokenizers and long reports as a cell's output."""

import re

import pytest
from hypothesis.vendor.pretty import pretty

import tokcore
from tokcore.analysis.split_report import split_text


def boxes(split):
    return re.findall(r"<bdi[^>]*>(.*?)</bdi><br><small[^>]*>(.*?)</small>", split._repr_html_())


def test_a_split_shows_each_token_with_its_id():
    llama = tokcore.load("llama3")
    assert boxes(llama.split("hello world")) == [("hello", "15339"), ("␣world", "1917")]
    assert boxes(llama.split("🦜")) == [("🦜", " ".join(map(str, llama.encode("🦜"))))]
    assert boxes(llama.split("")) == []


def test_a_split_escapes_its_text():
    shown = boxes(tokcore.load("llama3").split("<b>\n\u202e&"))
    assert "".join(text for text, _ in shown) == r"&lt;b&gt;\n\u202e&amp;"


def test_a_split_names_what_is_lost(english_bert):
    labels = dict(boxes(tokcore.load(english_bert).split("the 室 \ufffd")))
    assert (labels["室"], labels["\ufffd"]) == ("1 unknown", "dropped")


def test_output_is_bounded():
    text = "many words " * 50_000
    assert len(tokcore.load("llama3").split(text)._repr_html_()) < 300_000
    report = split_text(text, ["llama3"])
    assert len(report._repr_html_()) < 20_000 > len(pretty(report))


def test_a_tokenizer_shows_its_facts_and_never_its_files():
    llama = tokcore.load("llama3").renamed("<i>x")
    assert "&lt;i&gt;x" in llama._repr_html_() and "128,256" in llama._repr_html_()
    assert len(pretty([llama])) < 1000
    with pytest.raises(AssertionError) as failure:
        assert llama == tokcore.load("llama4")
    assert "files" not in str(failure.value) and len(str(failure.value)) < 2000


def test_a_split_gives_all_of_its_tokens_as_a_frame():
    frame = tokcore.load("llama3").split("hello" + " world" * 1500).to_frame()
    assert len(frame) == 1501
    assert frame.iloc[1].to_dict() == {"id": 1917, "text": " world", "start": 5, "end": 11}


def test_a_list_of_texts_or_a_missing_value_is_explained():
    with pytest.raises(tokcore.TokcoreError, match=r"tokcore\.corpus\.Texts"):
        tokcore.count_corpus(["Where is my order?", "Hallo"], "llama3")
    texts = ["Where is my order?", float("nan")]
    with pytest.raises(tokcore.TokcoreError, match="item 2: it is a missing value"):
        tokcore.count_corpus(texts, "llama3")
    assert tokcore.count_corpus(texts, "llama3", skip_bad=True).counts[0].documents == 1
