"""Every format against its own library, and `split` against its text."""

import base64
import json
from functools import cache
from importlib import import_module
from unittest import mock

import numpy as np
import pytest
import sentencepiece
import tiktoken
import tokenizers
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.harness import openai_encoding
from tests.formats.class_folders import LINES, sentencepiece_model
from tests.odd_text import odd_texts
from tokcore import load
from tokcore.tokenizer.engines import spec as spec_engine
from tokcore.util.unicode import spaces_of, without_accents

HUB = {
    "gpt2": "openai-community/gpt2",
    "smollm2": "HuggingFaceTB/SmolLM2-135M-Instruct",
    "roberta": "FacebookAI/roberta-base",
    "xlmr": "FacebookAI/xlm-roberta-base",
    "t5": "google-t5/t5-small",
    "bert": "google-bert/bert-base-uncased",
    "mbert": "google-bert/bert-base-multilingual-cased",
}
MADE = ["bpe.json", "unigram.json", "wordpiece.json", "vocab.txt", "vocab.json", "unigram.model"]
CASES = [
    *(f"made {name}" for name in MADE),
    *(f"json {name}" for name in HUB),
    *(f"openai {name}" for name in ("cl100k_base", "o200k_base", "p50k_base", "r50k_base")),
    *["llama llama3", "llama llama4", "tekken tekken_240718.json"],
    *["mistral tokenizer.model.v1", "mistral mistral_instruct_tokenizer_240323.model.v3"],
    *["pieces t5", "txt bert", "txt mbert", "merges gpt2", "merges smollm2"],
]


def library_encoder(path):
    library = tokenizers.Tokenizer.from_file(str(path))
    library.encode_special_tokens = True
    return lambda text: library.encode(text, add_special_tokens=False).ids


def tekken_encoder(path):
    stored = json.loads(path.read_bytes())
    config = stored["config"]
    offset = config["default_num_special_tokens"]
    used = stored["vocab"][: config["default_vocab_size"] - offset]
    ranks = {base64.b64decode(entry["token_bytes"]): entry["rank"] for entry in used}
    library = tiktoken.Encoding(
        "", pat_str=config["pattern"], mergeable_ranks=ranks, special_tokens={}
    )
    return lambda text: [rank + offset for rank in library.encode_ordinary(text)]


def made_pair(name, folder):
    """Small tokenizers that the reference library trains and saves."""
    if name == "unigram.model":
        (folder / name).write_bytes(sentencepiece_model())
        return load(folder / name), sentencepiece.SentencePieceProcessor(str(folder / name)).encode
    if name == "unigram.json":
        library = tokenizers.SentencePieceUnigramTokenizer()
        settings = {"special_tokens": ["<unk>"], "unk_token": "<unk>"}
    elif name in ("wordpiece.json", "vocab.txt"):
        library, settings = tokenizers.BertWordPieceTokenizer(), {}
    else:
        library, settings = tokenizers.ByteLevelBPETokenizer(), {}
    library.train_from_iterator(LINES * 3, show_progress=False, **settings)
    library.save(str(folder / "made.json"))
    files = library.save_model(str(folder)) if name.startswith("vocab") else [folder / "made.json"]
    return load(files), library_encoder(folder / "made.json")


@pytest.fixture(scope="module", params=CASES)
def pair(request):
    """Our tokenizer, and the reference's encoding function."""
    kind, name = request.param.split()
    fixture = cache(request.getfixturevalue)
    if kind == "made":
        return made_pair(name, fixture("tmp_path_factory").mktemp("made"))
    if kind == "llama":
        library = import_module(f"llama_models.{name}.tokenizer").Tokenizer.get_instance()
        return load(name), library.model.encode_ordinary
    if kind == "openai":
        path = fixture("shared_data") / "tiktoken" / f"{name}.tiktoken"
        return load(path), openai_encoding(name).encode_ordinary
    if kind == "tekken":
        return load(fixture("mistral_data") / name), tekken_encoder(fixture("mistral_data") / name)
    if kind in ("mistral", "pieces"):
        in_hub = kind == "pieces"
        path = (
            fixture("hub")(HUB[name]) / "spiece.model" if in_hub else fixture("mistral_data") / name
        )
        return load(path), sentencepiece.SentencePieceProcessor(str(path)).encode
    folder = fixture("hub")(HUB[name])
    files = {
        "json": ["tokenizer.json"],
        "txt": ["vocab.txt"],
        "merges": ["vocab.json", "merges.txt"],
    }
    return load([folder / each for each in files[kind]]), library_encoder(folder / "tokenizer.json")


@given(texts=st.lists(odd_texts, max_size=4))
def test_ids_are_the_librarys(pair, texts):
    ours, reference = pair
    assert [ids.tolist() for ids in ours.encode_batch(texts)] == list(map(reference, texts))


@given(text=odd_texts)
def test_spans_are_in_order_and_nothing_goes_missing(pair, text):
    ours, reference = pair
    split = ours.split(text)
    assert split.ids.tolist() == reference(text)
    assert (np.diff(split.starts) >= 0).all() and (np.diff(split.ends) >= 0).all()
    assert ((split.starts >= 0) & (split.starts <= split.ends) & (split.ends <= len(text))).all()
    spans = [*zip(split.starts, split.ends, strict=True), *split.dropped, *split.skipped]
    assert {place for start, end in spans for place in range(start, end)} == set(range(len(text)))
    for start, end in split.skipped:
        for character in text[start:end]:
            blank = spaces_of(np.array([ord(character)]))[0] or not without_accents(character)
            assert blank or reference(f"a{character}b") == reference("a b")
    assert split.round_trips == (ours.decode(split.ids) == text)
    assert split.round_trips or split.normalisation or split.loss.share or split.unknown.any()


@given(texts=st.lists(odd_texts, min_size=1, max_size=6))
def test_cutting_a_text_changes_nothing(pair, texts):
    ours, reference = pair
    text = "ab cd".join(texts)
    with (
        mock.patch.object(spec_engine, "PART_CHARACTERS", 1),
        mock.patch("tokcore.tokenizer.cut_points.PART_CHARACTERS", 1),
    ):
        assert ours.encode(text) == ours.split(text).ids.tolist() == reference(text)


def test_saved_tokenizers_give_the_same_ids(pair, tmp_path, recwarn):
    from transformers import AutoTokenizer

    ours, reference = pair
    ours.save(tmp_path)
    texts = ["çok yeşil", "id 20240229", "Room  42\t'll \n", "a   b 山水 🦩 e\u0301", "", " " * 40]
    expected = list(map(reference, texts))
    assert [load(tmp_path).encode(text) for text in texts] == expected
    if ours.why_spec_is_inexact:
        assert ours.format == "SentencePiece model"
        assert "saved in its own format" in str(recwarn.pop(UserWarning).message)
        assert not (tmp_path / "tokenizer.json").exists()
        return
    assert list(map(library_encoder(tmp_path / "tokenizer.json"), texts)) == expected
    auto = AutoTokenizer.from_pretrained(tmp_path)
    assert auto(texts, add_special_tokens=False)["input_ids"] == expected
    assert auto.encode("Hi") == ours.encode("Hi", add_special_tokens=True)
    specials = {token["content"]: token["id"] for token in ours.pipeline.added_tokens}
    assert auto.convert_tokens_to_ids(list(specials)) == list(specials.values())
    assert len(auto) == ours.vocab_size
