"""A faster engine serves only where it agrees with `tokenizers`."""

import copy
import json
import sys
import unicodedata
from itertools import accumulate

import pytest
import tokenizers
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.harness import openai_encoding
from tests.odd_text import odd_texts
from tokcore.formats import from_spec
from tokcore.formats.tokenizer_json import bpe_model, new_spec
from tokcore.tokenizer.engine import Spans
from tokcore.tokenizer.patterns import PATTERNS, byte_level_pre_tokenizer
from tokcore.tokenizer.spelling import BYTE_ALPHABET

NAMES = ["gpt2", "smollm2", "llama3", "bert", "bert-multilingual", "bert-chinese", "t5"]


def library_ids(spec):
    library = tokenizers.Tokenizer.from_str(json.dumps(spec))
    library.encode_special_tokens = True
    return lambda texts: [e.ids for e in library.encode_batch_fast(texts, add_special_tokens=False)]


def shortcut_ids(ours, texts):
    return [ids.tolist() for ids in ours.contents.engine.encode_by_shortcut(texts)]


@pytest.fixture(scope="module", params=NAMES)
def pair(request, tokenizer):
    spec = tokenizer(request.param).to_spec()
    ours = from_spec(request.param, spec)
    assert ours.contents.engine.shortcut
    return ours, library_ids(spec)


@given(texts=st.lists(odd_texts, max_size=10))
def test_odd_texts(pair, texts):
    ours, reference = pair
    assert shortcut_ids(ours, texts) == reference(texts)


def test_characters_from_all_of_unicode(pair):
    ours, reference = pair
    points = [*range(0x3000), *range(0x3000, 0x20000, 23), *range(0x20000, sys.maxunicode, 4999)]
    characters = [c for c in map(chr, points) if unicodedata.category(c) != "Cs"]
    texts = [f"the{c}ing {c}'ll{c} " for c in characters] + ["\t'll", "\x04#", "a" * 101, "я" * 100]
    assert shortcut_ids(ours, texts) == reference(texts)


def test_loss_of_a_batch_is_that_of_its_splits(tokenizer, flores):
    bert = tokenizer("bert")
    lines = [
        line for code in ("shn_Mymr", "pes_Arab", "zho_Hans", "hin_Deva") for line in flores(code)
    ]
    assert bert.measure_loss(lines) == bert.split("\n".join(lines)).loss
    assert bert.measure_loss(lines).lossy


@given(texts=st.lists(odd_texts, max_size=4))
def test_loss_of_odd_texts_is_that_of_their_splits(tokenizer, flores, texts):
    bert = tokenizer("bert")
    if bert.contents.engine._characters_until_worthwhile > 0:
        bert.encode_batch(flores("eng_Latn") * 3)
    assert bert.measure_loss(texts) == sum((bert.split(t).loss for t in texts), bert.split("").loss)


@st.composite
def tangled_models(draw):
    """Merges in any order, so that some tokens are out of their own bytes' reach."""
    tokens, merges = ["a", "b", "Ġ"], []
    for _ in range(draw(st.integers(1, 12))):
        merges.append((draw(st.sampled_from(tokens)), draw(st.sampled_from(tokens))))
        tokens.append("".join(merges[-1]))
    vocab = {t: n for n, t in enumerate(dict.fromkeys([*tokens, *BYTE_ALPHABET, "abba"]))}
    merges = draw(st.permutations(list(dict.fromkeys(merges))))
    return bpe_model(vocab, merges, ignore_merges=draw(st.booleans()))


@given(
    model=tangled_models(),
    pattern=st.sampled_from(list(PATTERNS.values())),
    texts=st.lists(st.text("aaabb ", max_size=14), min_size=10, max_size=30),
)
def test_any_merges(model, pattern, texts):
    spec = new_spec(model, pre_tokenizer=byte_level_pre_tokenizer(pattern))
    texts += [token.replace("Ġ", " ") for token in model["vocab"]]
    assert shortcut_ids(from_spec("tangled", spec), texts) == library_ids(spec)(texts)


def test_added_tokens_and_normalisation_go_to_the_reference(tokenizer):
    spec = tokenizer("gpt2").to_spec() | {"normalizer": {"type": "NFC"}}
    spec["added_tokens"].append(spec["added_tokens"][0] | {"content": "<think>", "special": False})
    texts = ["a <think> b", "cafe\u0301", "café"]
    assert shortcut_ids(from_spec("thinking", spec), texts) == library_ids(spec)(texts)


@pytest.mark.parametrize("name", ["bert", "bert-multilingual"])
def test_a_long_text_has_the_places_of_its_lines(tokenizer, flores, name):
    """A line alone is too short for the shortcut, so its places are the library's."""
    bert = tokenizer(name)
    codes = ("eng_Latn", "kor_Hang", "shn_Mymr", "hin_Deva", "zho_Hans", "vie_Latn", "pes_Arab")
    lines = [f"{line}\n" for code in codes for line in flores(code)[:100]]
    text = "".join(lines)
    found = bert.contents.engine.shortcut.spans(text, bert.encode_batch([text]))
    starts = accumulate(map(len, lines), initial=0)
    expected = Spans.joined([(next(starts), bert.contents.engine.spans(x, False)) for x in lines])
    assert [each.tolist() for each in found] == [each.tolist() for each in expected]
    assert bert.split(text * 15).ends[: len(found.ends)].tolist() == found.ends.tolist()


@given(text=odd_texts)
def test_places_in_odd_texts(tokenizer, text):
    bert, text = tokenizer("bert"), f"a {text}"
    found = bert.contents.engine.shortcut.spans(text, bert.encode_batch([text]))
    split = bert.split(text)
    assert (found.starts.tolist(), found.ends.tolist()) == (
        split.starts.tolist(),
        split.ends.tolist(),
    )


@pytest.mark.parametrize("unit", ["international,google,", "今天天气很好，", "สวัสดีครับ;", "12345+"])
@pytest.mark.parametrize("start", [0, 1, 2])
def test_a_long_text_without_white_space(pair, unit, start):
    ours, reference = pair
    text = (unit * (90_000 // len(unit.encode())))[start:]
    assert shortcut_ids(ours, [text]) == reference([text])
    assert [ours.encode(text)] == [ours.split(text).ids.tolist()] == reference([text])


@pytest.fixture(scope="module", params=["r50k_base", "cl100k_base", "o200k_base"])
def ranked(request, tokenizer, shared_data):
    reference = openai_encoding(request.param)
    return tokenizer(request.param).contents.engine, reference.encode_ordinary


@given(texts=st.lists(odd_texts | st.text("the's IT \n.1", max_size=40), max_size=3))
def test_a_short_first_text_has_tiktokens_ids(ranked, texts):
    engine, reference = ranked
    fresh = copy.copy(engine)
    fresh._awaits_first_text = True
    found = [ids.tolist() for ids in fresh.encode_batch(texts, False)]
    assert found == list(map(reference, texts))
