"""Ids that others computed: the encoding cases, llama.cpp's vectors and Meta's special tokens."""

import json
from importlib import import_module

import pytest

from tokcore import load


def test_every_encoding_case(shared_data, tokenizer, hub, mistral_data):
    lines = (shared_data / "encoding-cases.jsonl").read_text().splitlines()
    assert lines
    for case in map(json.loads, lines):
        if "files" in case:
            loaded = load([hub(case["tokenizer"]) / name for name in case["files"]])
        elif case["tokenizer"].startswith("mistral-common"):
            loaded = load(mistral_data / case["tokenizer"].rpartition("/")[2])
        else:
            loaded = tokenizer(case["tokenizer"])
        text, markers = case["text"], case.get("markers", "text")
        assert loaded.encode(text, markers) == case["ids"], case["rule"]
        assert loaded.split(text, markers).ids.tolist() == case["ids"], case["rule"]


@pytest.mark.parametrize("name", ["bert-bge", "falcon", "gpt-2", "llama-bpe", "llama-spm", "phi-3"])
def test_llama_cpp_vectors(shared_data, name):
    path = shared_data / "gguf" / f"ggml-vocab-{name}.gguf"
    loaded = load("llama3" if name == "llama-bpe" else path)
    texts = (
        path.with_suffix(".gguf.inp").read_bytes().decode().split("\n__ggml_vocab_test__\n")[:-1]
    )
    expected = path.with_suffix(".gguf.out").read_text().splitlines()
    assert len(texts) == len(expected) == 46
    assert [loaded.encode(text) for text in texts] == [list(map(int, e.split())) for e in expected]


@pytest.mark.parametrize("name", ["llama3", "llama4"])
def test_llama_has_the_special_tokens_of_metas_code(name):
    reference = import_module(f"llama_models.{name}.tokenizer").Tokenizer.get_instance()
    ours = load(name)
    assert {t["content"]: t["id"] for t in ours.pipeline.added_tokens} == reference.special_tokens
    assert ours.vocab_size == reference.n_words
    assert ours.encode("Hi", add_special_tokens=True) == reference.encode("Hi", bos=True, eos=False)


@pytest.mark.parametrize(("name", "size"), [("cl100k_base", 100_261), ("o200k_base", 200_000)])
def test_sizes_count_real_entries(tokenizer, name, size):
    assert tokenizer(name).vocab_size == size


@pytest.mark.parametrize(
    ("name", "totals"),
    [
        ("cl100k_base", [25_801, 123_680, 386_819]),
        ("o200k_base", [25_536, 40_277, 202_191]),
        ("llama3", [25_792, 65_407, 381_859]),
        ("bert", [25_679, 72_889, 12_902]),
    ],
)
def test_flores_totals(tokenizer, flores, name, totals):
    batches = [
        tokenizer(name).encode_batch(flores(c)) for c in ("eng_Latn", "hin_Deva", "shn_Mymr")
    ]
    assert [len(batch.ids) for batch in batches] == totals


def test_a_token_is_its_bytes_and_word_start(tokenizer):
    def key(name, spelling):
        vocabulary = tokenizer(name).vocabulary
        return vocabulary.keys[vocabulary.spellings.index(spelling)]

    assert key("gpt2", "Ġthe") == key("t5", "▁the") == key("bert", "the")
    assert key("gpt2", "ing") == key("bert", "##ing") != key("bert", "ing")
    assert len(set(tokenizer("gpt2").vocabulary.keys)) == 50_257
