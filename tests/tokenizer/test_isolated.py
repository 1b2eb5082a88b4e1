"""An engine in a worker process gives what its reference library gives."""

import base64
import json

import pytest
import tiktoken
import tokenizers
from hypothesis import given
from hypothesis import strategies as st

from tests.odd_text import odd_texts
from tests.tokenizer.small_models import LINES, library_ids, small_spec
from tokcore import load
from tokcore.formats import from_spec
from tokcore.formats.configs import added_token
from tokcore.formats.tokenizer_json import bpe_model, new_spec
from tokcore.tokenizer.cut_points import cut_finder
from tokcore.tokenizer.engines.isolated import IsolatedEngine
from tokcore.tokenizer.patterns import (
    THREES_FROM_THE_RIGHT,
    by_case,
    byte_level_pre_tokenizer,
    byte_level_step,
)
from tokcore.tokenizer.spelling import BYTE_ALPHABET
from tokcore.tokenizer.stages import prepare, word_splitter

OWN_PATTERN = r" ?\p{L}{1,4}|\p{N}{1,2}|[\s\S]"
MERGES = [("t", "h"), ("th", "e"), ("Ġ", "the"), ("i", "n"), ("in", "g"), ("2", "0"), ("20", "2")]
TOKENS = [*BYTE_ALPHABET, *map("".join, MERGES)]


@pytest.fixture(scope="module")
def pair():
    spec = new_spec(
        bpe_model({token: number for number, token in enumerate(TOKENS)}, MERGES),
        [added_token("<end>", len(TOKENS))],
        pre_tokenizer=byte_level_pre_tokenizer(OWN_PATTERN),
        decoder=byte_level_step(use_regex=True),
    )
    ours = from_spec("own pattern", spec)
    assert isinstance(ours.contents.engine, IsolatedEngine)
    return ours, tokenizers.Tokenizer.from_str(json.dumps(spec))


@given(texts=st.lists(odd_texts, max_size=3), markers=st.sampled_from(["text", "special"]))
def test_ids_offsets_and_decoding_are_those_of_tokenizers(pair, texts, markers):
    ours, library = pair
    texts = [f"{text}<end>{text}" for text in texts]
    library.encode_special_tokens = markers == "text"
    expected = library.encode_batch(texts)
    assert [ids.tolist() for ids in ours.encode_batch(texts, markers)] == [e.ids for e in expected]
    for text, each in zip(texts, expected, strict=True):
        split = ours.split(text, markers)
        assert list(zip(split.starts.tolist(), split.ends.tolist(), strict=True)) == each.offsets
        assert ours.decode(each.ids) == library.decode(each.ids, skip_special_tokens=False)


def test_words_are_those_of_tokenizers(pair):
    ours, library = pair
    text = "nothing in 2026, é"
    expected = [word for word, _ in library.pre_tokenizer.pre_tokenize_str(text)]
    assert word_splitter(ours.pipeline)(text) == prepare(ours.pipeline, [text])[0].words == expected


def test_a_rank_file_has_the_ids_of_tiktoken(tmp_path):
    tokens = [*(bytes([byte]) for byte in range(256)), b"th", b"the", b"in", b"ing", b"20", b"202"]
    ranks = {token: rank for rank, token in enumerate(tokens)}
    path = tmp_path / "own.tiktoken"
    path.write_bytes(b"".join(b"%b %d\n" % (base64.b64encode(t), n) for t, n in ranks.items()))
    ours = load(path, pattern=OWN_PATTERN)
    assert isinstance(ours.contents.engine, IsolatedEngine)
    library = tiktoken.Encoding("", pat_str=OWN_PATTERN, mergeable_ranks=ranks, special_tokens={})
    texts = ["nothing in 2026", "", "thé 👍\r\n"]
    assert [ids.tolist() for ids in ours.encode_batch(texts)] == library.encode_ordinary_batch(
        texts
    )


def test_digits_grouped_from_the_right_are_isolated_and_long_texts_still_cut():
    """Mistral Large 4's pattern, which takes quadratic time on a long number."""
    pattern = by_case("", rf"{THREES_FROM_THE_RIGHT}|\p{{N}}{{1,2}}")
    spec = small_spec("gpt2") | {"pre_tokenizer": byte_level_pre_tokenizer(pattern)}
    ours, text = from_spec("grouped digits", spec), "".join(LINES)
    assert isinstance(ours.contents.engine, IsolatedEngine) and ours.lossless
    assert cut_finder(ours.pipeline, ours.vocabulary.spellings)
    assert [ours.encode(text)] == library_ids(spec)([text])
