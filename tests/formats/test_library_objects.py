"""Objects of `tiktoken`, `tokenizers` and `transformers` as sources."""

import json
from importlib.metadata import distribution

import pytest
import tiktoken
import tokenizers
from hypothesis import given
from hypothesis import strategies as st
from llama_models.llama3.tokenizer import Tokenizer as MetaTokenizer

import tokcore
from tokcore.errors import TokcoreError

TEXT = "Prices rose 4.5% in 2026.\n\n  Die Straßenbahn, 早上好 <end>"
BYTES = {bytes([n]): n for n in range(256)}


@pytest.fixture(scope="module")
def encoding():
    ranks = BYTES | {b"th": 256, b"the": 257, b"e ": 258, b"  ": 300}
    return tiktoken.Encoding(
        "mine", pat_str=r"[^\n]{1,5}|\n", mergeable_ranks=ranks, special_tokens={"<end>": 400}
    )


@pytest.fixture(scope="module")
def meta():
    path = distribution("llama-models").locate_file("llama_models/llama3/tokenizer.model")
    return MetaTokenizer(path).model


@pytest.fixture
def engine(english_bert):
    return tokenizers.Tokenizer.from_str(json.dumps(english_bert.to_spec()))


@pytest.fixture
def wrapped(engine):
    from transformers import PreTrainedTokenizerFast

    template = "{% for m in messages %}[CLS]{{ m.content }}[SEP]{% endfor %}"
    return PreTrainedTokenizerFast(tokenizer_object=engine, chat_template=template)


@given(st.text("the \n早<>nd", max_size=30))
def test_an_encoding_keeps_its_pattern_and_special_tokens(encoding, text):
    loaded, text = tokcore.load(encoding), f"{text}<end>"
    assert loaded.encode(text) == encoding.encode_ordinary(text)
    assert loaded.encode(text, "special") == encoding.encode(text, allowed_special="all")


def test_a_makers_own_encoding_is_the_built_in_one_with_its_prices(meta):
    assert tokcore.load(meta).digest == tokcore.load("llama3").digest
    assert tokcore.analyze(TEXT, meta).cost == tokcore.analyze(TEXT, "llama3").cost


def test_published_ranks_get_only_the_special_tokens_of_the_object(meta):
    own = tiktoken.Encoding(
        "own",
        pat_str=meta._pat_str,
        mergeable_ranks=meta._mergeable_ranks,
        special_tokens={"<end>": 128_001},
    )
    text = f"<|begin_of_text|>{TEXT}"
    assert tokcore.load(own).encode(text, "special") == own.encode(text, allowed_special="all")
    assert tokcore.load(own).vocab_size == 128_001


def test_an_object_is_read_as_it_is_now_and_left_alone(engine):
    whole = engine.encode(TEXT, add_special_tokens=False).ids
    engine.enable_truncation(3)
    before = engine.to_str()
    assert tokcore.load(engine).encode(TEXT) == whole
    assert engine.to_str() == before
    engine.add_tokens(["zzyzx"])
    assert tokcore.load(engine).encode("zzyzx") == [engine.token_to_id("zzyzx")]


def test_a_chat_template_comes_with_the_object(wrapped):
    messages = [{"role": "user", "content": "the cat"}]
    ids = wrapped.apply_chat_template(messages, return_dict=False)
    assert tokcore.count_chat(messages, wrapped).tokens == len(ids)


def test_a_class_without_an_engine_is_read_through_its_files():
    from transformers import ByT5Tokenizer

    byt5 = ByT5Tokenizer()
    assert tokcore.load(byt5).encode(TEXT) == byt5.encode(TEXT, add_special_tokens=False)


@pytest.mark.parametrize("kind", ["encoding", "engine", "wrapped"])
def test_every_function_takes_one(kind, request):
    source = request.getfixturevalue(kind)
    loaded = tokcore.load(source)
    tokens = len(loaded.encode(TEXT))
    assert tokcore.load_counter(source).count(TEXT) == tokens
    assert tokcore.analyze(TEXT, source).counts[0].tokens == tokens
    both = tokcore.count_corpus([{"text": TEXT}], [source, source]).counts
    assert [each.tokens for each in both] == [tokens] * 2
    assert tokcore.chunk(TEXT, source, 500)[0].tokens == tokens
    assert tokcore.truncate(TEXT, source, 500) == TEXT
    assert tokcore.measure_languages(source, {"en": TEXT, "de": "ja"}).rows[0].tokens == tokens
    assert tokcore.compare_tokenizers(source, loaded).vocabulary.removed == 0
    assert tokcore.inspect_tokenizer(source).vocab_size == loaded.vocab_size
    assert tokcore.check_model(source, {"vocab_size": 50_000}).ok
    editor = tokcore.Editor(source)
    assert "the" in editor.get_overlapping_tokens(source)
    assert "the" in editor.delete_tokens(["the"]).removed


def test_other_objects_are_refused_by_name():
    from transformers import BertConfig

    with pytest.raises(TokcoreError, match="A BertConfig is not a tokenizer"):
        tokcore.analyze("a", BertConfig())
    with pytest.raises(TokcoreError, match="A source is"):
        tokcore.analyze("a", 5)


def test_replay_takes_a_dict(english_bert):
    editor = tokcore.Editor(english_bert)
    editor.delete_tokens(["the"])
    for recipe in editor.recipe().model_dump(), json.loads(editor.recipe().to_json()):
        again = tokcore.Editor(english_bert)
        again.replay(recipe)
        assert again.tokenizer.digest == editor.tokenizer.digest
    with pytest.raises(TokcoreError, match=r"The dict is not a recipe.*step 1"):
        again.replay({"steps": [{"op": "nothing"}]})
    with pytest.raises(TokcoreError, match="not a list"):
        again.replay([])
