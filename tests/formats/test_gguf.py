"""GGUF vocabularies. Expected ids are llama.cpp's: recorded from build b9222, or its vectors."""

import string
from pathlib import Path

import pytest
from hypothesis import given

from tests.formats.gguf_files import TEXT, write_gguf, write_substring_bpe
from tests.odd_text import odd_texts
from tokcore import TokcoreError, load
from tokcore.catalog.local import worth_reading
from tokcore.formats.gguf_pre_tokenizers import PRE_TOKENIZERS
from tokcore.tokenizer.spelling import BYTE_ALPHABET, BYTE_FALLBACK

RECORDED = {
    name: list(map(int, line.partition(":")[2].split()))
    for line in Path(__file__).with_name("llama_cpp_ids.txt").read_text().splitlines()[1:]
    for name in line.partition(":")[0].split()
}
NORMAL, UNKNOWN, CONTROL, USER_DEFINED, UNUSED, BYTE = range(1, 7)


def spelt(tokenizer, text, markers="text", **options):
    spellings = tokenizer.vocabulary.spellings
    return [spellings[n] for n in tokenizer.encode(text, markers, **options)]


def write_pieces(path, extra=(), **stored):
    """A SentencePiece BPE with the further tokens and types in `extra`."""
    typed = {
        "<unk>": UNKNOWN,
        "<s>": CONTROL,
        "</s>": CONTROL,
        **dict.fromkeys(BYTE_FALLBACK, BYTE),
    }
    typed |= dict.fromkeys(["▁a", "▁b", "▁", "a", "b"], NORMAL) | dict(extra)
    scores = [-float(n) for n in range(len(typed))]
    return write_gguf(path, "llama", typed, types=list(typed.values()), scores=scores, **stored)


@pytest.mark.parametrize("pre", RECORDED)
def test_a_pre_tokenizer_gives_llama_cpps_ids(tmp_path, pre):
    assert load(write_substring_bpe(tmp_path / "a.gguf", pre)).encode(TEXT) == RECORDED[pre]


@pytest.mark.parametrize(
    "pre",
    [name for name, each in PRE_TOKENIZERS.items() if each.byte_level and name not in RECORDED],
)
def test_a_newer_pre_tokenizer_keeps_the_text(tmp_path, pre):
    assert load(write_substring_bpe(tmp_path / "a.gguf", pre)).split(TEXT).round_trips


def test_without_a_pre_tokenizer_llama_cpps_default_is_used_and_named(tmp_path):
    path = write_gguf(tmp_path / "a.gguf", "gpt2", ["1", "11", "1111"], merges=["1 1", "11 11"])
    assert spelt(load(path), "1111") == ["11", "1", "1"]
    assert "llama.cpp's default" in load(path).notes[0]
    assert spelt(load(path, pattern="gpt2"), "1111") == ["1111"]


def test_gemmas_user_defined_pieces_have_real_spaces(tmp_path):
    runs = {"  ": USER_DEFINED, "    ": USER_DEFINED, "\n": USER_DEFINED}
    gemma = load(write_pieces(tmp_path / "a.gguf", runs, add_space_prefix=False))
    text = "a b\n       a"
    assert spelt(gemma, text) == ["a", "▁b", "\n", "    ", "  ", "▁a"]
    assert gemma.split(text).round_trips


def test_phi_3_has_several_unknown_tokens_and_strips_after_its_own(tmp_path):
    extra = {"<|endoftext|>": CONTROL, "<|user|>": CONTROL, "[PAD1]": UNKNOWN, "[PAD2]": UNKNOWN}
    phi = load(write_pieces(tmp_path / "phi.gguf", extra, name="Phi3"))
    other = load(write_pieces(tmp_path / "other.gguf", extra))
    assert spelt(phi, "<|user|>\n a", "special") == ["<|user|>", "▁a"]
    assert spelt(phi, "<s> a", "special") == ["<s>", "▁", "▁a"]
    assert spelt(other, "<|user|>\n a", "special") == ["<|user|>", "▁", "<0x0A>", "▁a"]
    assert spelt(phi, "a", add_special_tokens=True) == ["<s>", "▁a"]


def test_an_end_of_turn_is_special_whatever_type_it_is_stored_with(tmp_path):
    gemma = load(write_pieces(tmp_path / "a.gguf", {"<end_of_turn>": USER_DEFINED}))
    assert "<end_of_turn>" not in spelt(gemma, "<end_of_turn>")
    assert spelt(gemma, "<end_of_turn>", "special") == ["<end_of_turn>"]


def test_gemma_4_merges_characters_across_spaces(tmp_path):
    tokens = ["<bos>", "a", "▁", "\n", "a▁", "a▁a", "\n\n", *BYTE_FALLBACK]
    merges = ["a ▁", "a▁ a", "\n \n"]
    types = [CONTROL] + [NORMAL] * 6 + [BYTE] * 256
    path = write_gguf(
        tmp_path / "a.gguf", "gemma4", tokens, types=types, merges=merges, bos_token_id=0
    )
    expected = ["<bos>", "a▁a", "\n\n", "<0xC3>", "<0xA9>"]
    assert spelt(load(path), "a a\n\né", add_special_tokens=True) == expected
    assert load(path).split("a a\n\né").round_trips


def test_unigram_ties_fall_as_in_llama_cpp_and_not_as_in_sentencepiece(tmp_path):
    stored = {"scores": [0.0, -1.1, -2.3, -3.7], "unknown_token_id": 0, "add_space_prefix": True}
    types = [UNKNOWN, NORMAL, NORMAL, NORMAL]
    path = write_gguf(tmp_path / "a.gguf", "t5", ["<unk>", "▁", "a", "aa"], types=types, **stored)
    assert load(path).split("a" * 9).ids.tolist() == [1, 2, 3, 3, 3, 3]


def test_unigram_takes_the_unknown_token_by_id_whatever_its_spelling(tmp_path):
    """The converter states none for XLM-R, and llama.cpp's default for the type is id 2."""
    tokens, types = ["<s>", "<pad>", "</s>", "<unk>", "a"], [CONTROL] * 3 + [UNKNOWN, NORMAL]
    path = write_gguf(tmp_path / "a.gguf", "t5", tokens, types=types, scores=[-1.0] * 5)
    assert load(path).encode("a山a") == [4, 2, 4]


def test_wordpiece_keeps_case_only_where_the_file_says_so(tmp_path):
    tokens = ["[UNK]", "▁cat", "▁Cat", "s"]
    stored = {"types": [CONTROL, NORMAL, NORMAL, NORMAL], "unknown_token_id": 0}
    plain = write_gguf(tmp_path / "a.gguf", "bert", tokens, **stored)
    stored["normalizer.lowercase"] = False
    cased = write_gguf(tmp_path / "b.gguf", "bert", tokens, **stored)
    assert load(plain).encode("Cats cát x") == [1, 3, 1, 0]
    assert load(cased).encode("Cats cát") == [2, 3, 0]


@pytest.fixture(scope="module")
def rwkv(tmp_path_factory):
    listed = [bytes([byte]) for byte in range(256)] + [b"ab", b"abcd", b"\n\n", "山".encode()]
    tokens = ["<s>", *(repr(token)[2:-1] for token in listed)]
    path = tmp_path_factory.mktemp("rwkv") / "a.gguf"
    return load(write_gguf(path, "rwkv", tokens, types=[CONTROL] + [NORMAL] * len(listed)))


def test_rwkv_takes_the_longest_match(rwkv):
    assert rwkv.encode("abcabcd\n\n山") == [257, ord("c") + 1, 258, 259, 260]


@given(text=odd_texts)
def test_rwkv_keeps_every_text(rwkv, text):
    assert rwkv.split(text).round_trips


@pytest.mark.parametrize(
    ("model", "stored", "reason"),
    [
        ("plamo2", {}, "vocabulary type, plamo2"),
        ("hybriddna", {"merges": ["a b"]}, "vocabulary type, hybriddna"),
        ("gpt2", {"pre": "mmbert", "merges": ["a b"]}, "pre-tokenizer, mmbert"),
        ("gpt2", {"pre": "kimi-k2"}, "no merges"),
        ("gpt2", {"pre": "gpt-2", "merges": ["b a"]}, "makes 'ba'"),
    ],
)
def test_what_cannot_be_reproduced_is_listed_but_does_not_split(tmp_path, model, stored, reason):
    loaded = load(write_gguf(tmp_path / "a.gguf", model, ["a", "b", "ab"], **stored))
    assert loaded.vocab_size == 3
    with pytest.raises(TokcoreError, match=reason):
        loaded.encode("ab")


def test_a_projector_is_passed_over(tmp_path):
    add_ons = [write_gguf(tmp_path / n, arch="clip") for n in ("mmproj-F16.gguf", "a-vision.gguf")]
    model = write_gguf(tmp_path / "qwen.gguf", "gpt2", BYTE_ALPHABET, pre="qwen2", merges=["a é é"])
    expected = list(string.digits.encode())
    assert load(tmp_path).encode(string.digits) == expected
    assert load([*add_ons, model]).encode(string.digits) == expected
    assert worth_reading(["mmproj-F16.gguf", "qwen-Q4.gguf", "qwen-Q8.gguf"]) == ["qwen-Q4.gguf"]
    with pytest.raises(TokcoreError, match="it is a multimodal projector"):
        load(add_ons[0])
