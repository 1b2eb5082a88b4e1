import numpy as np
import pytest
from hypothesis import given

from tests.odd_text import odd_texts
from tokcore import TokcoreError, load
from tokcore.tokenizer.offsets.lengths import corrected_spans


def pieces(split):
    return [split.text[start:end] for start, end in zip(split.starts, split.ends, strict=True)]


def test_tokens_that_share_a_character_each_cover_it(tokenizer):
    split = tokenizer("gpt2").split("ok 🦩")
    assert pieces(split) == ["ok", " 🦩", "🦩", "🦩"]
    assert tokenizer("gpt2").bytes_of(split.ids) == [b"ok", b" \xf0\x9f", b"\xa6", b"\xa9"]


def test_byte_fallback_covers_its_character(mistral_data):
    assert pieces(load(mistral_data / "tokenizer.model.v1").split("a🦩"))[1:] == ["🦩"] * 4


def test_offsets_are_not_trimmed(tokenizer):
    assert "".join(pieces(tokenizer("roberta").split("a   b"))) == "a   b"


def test_a_dropped_byte_is_lost_text(tokenizer):
    split = tokenizer("smollm2").split("a\x04#b")
    assert split.dropped.tolist() == [[1, 2]]
    assert pieces(split) == ["a", "#", "b"]
    assert split.loss.share == 0.25


def test_a_character_dropped_inside_a_token_is_lost_too(english_bert):
    split = english_bert.split("he\u200dllo")
    assert (len(split), split.dropped.tolist()) == (1, [[2, 3]])


@pytest.mark.parametrize(
    ("text", "changes"),
    [
        ("hello", ()),
        ("Hello", ("case",)),
        ("café", ("accents",)),
        ("cafe\u0301", ("accents",)),
        ("a\n    b", ("white space",)),
    ],
)
def test_normalisation_is_shown_and_is_no_loss(english_bert, text, changes):
    split = english_bert.split(text)
    assert (split.normalisation, split.loss.share) == (changes, 0)


def test_a_long_text_shows_changed_white_space_wherever_it_is(english_bert):
    bert, words = english_bert, " ".join(["hello"] * 30_000)
    assert bert.split(words).round_trips
    assert bert.split(f"a\n{words}").normalisation == ("white space",)
    assert bert.split(f"{words}\na").normalisation == ("white space",)


def test_stripped_vowel_signs_are_loss(english_bert):
    assert english_bert.split("नमस्ते").loss.dropped_characters == 2


def test_unknown_tokens_make_a_tokenizer_lossy(tokenizer, flores):
    text = "\n".join(flores("shn_Mymr")[:20])
    assert tokenizer("bert").split(text).loss.share > 0.5
    assert not tokenizer("llama3").split(text).loss.lossy


@pytest.mark.parametrize("name", ["cl100k_base", "o200k_base", "r50k_base", "llama3"])
@pytest.mark.parametrize("character", [" ", "\n", "a"])
def test_very_long_runs_are_counted(tokenizer, name, character):
    text = character * 1_100_000 + "x"
    split = tokenizer(name).split(text)
    assert tokenizer(name).decode(split.ids) == text
    if (name, character) == ("cl100k_base", " "):
        assert len(split) == 8595


def test_long_runs_of_spaces_give_tiktokens_ids():
    from llama_models.llama3.tokenizer import Tokenizer

    text = "a \n" + " " * 500_001 + "\t x" + " " * 130 + "1 " + " " * 65
    assert load("llama3").encode(text) == Tokenizer.get_instance().model.encode_ordinary(text)


def test_markers_are_found_and_decoded(tokenizer):
    xlmr = tokenizer("xlm-roberta")
    assert xlmr.markers_in("a <s> b") == ["<s>"]
    assert xlmr.encode("<s>", "special") == [0]
    assert xlmr.decode([0, *xlmr.encode("Good morning"), 2]) == "<s> Good morning</s>"


@pytest.mark.parametrize("ids", [[-1], [128_256], [2**70], ["x"], [1.5]])
def test_bad_ids_are_refused(ids):
    with pytest.raises(TokcoreError):
        load("llama3").decode(ids)


def test_a_pattern_that_leaves_text_out_reports_it():
    split = load("llama3", pattern=r"\p{L}+").split("héllo, world")
    assert "".join(pieces(split)) == "hélloworld"
    assert split.dropped.tolist() == [[5, 6]]


@given(text=odd_texts)
def test_sentencepiece_spans_are_the_librarys(hub, mistral_data, text):
    for path in (hub("google-t5/t5-small") / "spiece.model", mistral_data / "tokenizer.model.v1"):
        engine = load(path).contents.engine
        expected = corrected_spans(text, engine._library_spans(text))
        assert np.array_equal(engine.spans(text, False), expected)
