"""Rank files: a maker's is known by its hash, and any other asks for its pattern."""

import base64
from importlib import import_module

import pytest
import tiktoken
from hypothesis import given

from tests.odd_text import odd_texts
from tokcore import TokcoreError, load
from tokcore.tokenizer import SourceFiles

# As in Moonshot's tokenization_kimi.py.
UPPER = r"[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}&&[^\p{Han}]]"
LOWER = r"[\p{Ll}\p{Lm}\p{Lo}\p{M}&&[^\p{Han}]]"
LEAD, ENDING = r"[^\r\n\p{L}\p{N}]?", r"(?i:'s|'t|'re|'ve|'m|'ll|'d)?"
KIMI = (
    rf"[\p{{Han}}]+|{LEAD}{UPPER}*{LOWER}+{ENDING}|{LEAD}{UPPER}+{LOWER}*{ENDING}"
    r"|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+"
)


@pytest.fixture(scope="module")
def with_kimis_pattern():
    ranks = import_module("llama_models.llama4.tokenizer").Tokenizer.get_instance().model
    ranks = {ranks.decode_single_token_bytes(n): n for n in range(200_000)}
    reference = tiktoken.Encoding("", pat_str=KIMI, mergeable_ranks=ranks, special_tokens={})
    return load("llama4", pattern="kimi"), reference


@given(text=odd_texts)
def test_kimis_pattern_is_moonshots(with_kimis_pattern, text):
    ours, reference = with_kimis_pattern
    text += "の山x;\n/iPhone"
    assert ours.encode(text) == reference.encode_ordinary(text)


@pytest.mark.parametrize(
    ("name", "text", "ids", "size"),
    [
        ("qwen", "In 2026<|im_end|>", [641, 220, 17, 15, 17, 21, 151_645], 151_851),
        (
            "kimi_k2",
            "x = 1;\n/* c */[EOS]",
            [87, 327, 220, 16, 303, 1700, 275, 966, 163_585],
            163_840,
        ),
    ],
)
def test_makers_files_have_their_pattern_and_special_tokens(shared_data, name, text, ids, size):
    loaded = load(shared_data / "ranks" / f"{name}.tiktoken")
    assert loaded.encode(text, "special", add_special_tokens=True) == ids
    assert (loaded.vocab_size, loaded.choices) == (size, [])


def test_neither_its_tokens_nor_a_known_start_settle_a_files_pattern():
    (llama4,) = load("llama4").source.files.values()
    shorter = b"".join(llama4.splitlines(keepends=True)[:30_000])
    longer = llama4 + base64.b64encode(b"zzqqzz") + b" 200000\n"
    for data, question in [(shorter, "Choose a split pattern"), (longer, "extends llama4")]:
        with pytest.raises(TokcoreError, match=question):
            load(SourceFiles("ranks", {"ranks": data})).encode("the")
