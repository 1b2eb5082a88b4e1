"""The fast route gives the reference's ids, or leaves the tokenizer or the text to it."""

import copy
import multiprocessing
import sys
from functools import cache
from unittest import mock

import pytest
import sentencepiece
import tiktoken
from hypothesis import given
from hypothesis import strategies as st

from tests.odd_text import odd_texts
from tests.tokenizer import small_models
from tests.tokenizer.small_models import (
    LINES,
    fast,
    ids_of,
    library_ids,
    small_spec,
    started,
    takes_fast_route,
)
from tokcore import TokcoreError, load
from tokcore.formats import from_spec
from tokcore.formats.configs import added_token
from tokcore.formats.tokenizer_json import bpe_model, new_spec
from tokcore.tokenizer import cut_points
from tokcore.tokenizer.engines import spec as spec_engine
from tokcore.tokenizer.engines.ranks import RankEngine
from tokcore.tokenizer.fast import gigatoken_encoder
from tokcore.tokenizer.patterns import PATTERNS, byte_level_pre_tokenizer
from tokcore.tokenizer.spelling import BYTE_ALPHABET, BYTE_FALLBACK, unspell_bytes

ordinary = st.lists(st.sampled_from([*" \n\n，。水か'.1/<", "the", "self", "<|end|>"])).map("".join)
texts_of_all_kinds = st.lists(st.tuples(odd_texts, ordinary).map("".join) | odd_texts, max_size=6)


@cache
def small(name):
    return fast(small_spec(name)), library_ids(small_spec(name))


@pytest.mark.parametrize("name", small_models.NAMES)
@given(texts=texts_of_all_kinds, part=st.sampled_from([1, 4000]))
def test_odd_texts_whole_and_cut(name, texts, part):
    ours, reference = small(name)
    assert takes_fast_route(ours)
    with mock.patch.object(cut_points, "PART_CHARACTERS", part):
        assert ids_of(ours, texts) == reference(texts)


@pytest.mark.parametrize("name", small_models.NAMES)
def test_long_texts_and_long_runs(name):
    ours, reference = small(name)
    units = ["international,google,", "今天天气很好，", "12345+", " ", "\n", "a"]
    texts = ["".join(LINES), "a" * 100, "я" * 101, *(unit * (9000 // len(unit)) for unit in units)]
    assert ids_of(ours, texts) == reference(texts)


@pytest.mark.parametrize("name", small_models.UNIGRAM)
def test_a_typed_marker_is_no_piece(name):
    ours, plain = small(name)[0], from_spec("plain", small_spec(name))
    texts = ["<s>", "a</s>", "<unk>", "＜unk>", "<ｕnk>", "<un\x01k>", "<unk＞", "<s"]
    assert ids_of(ours, texts) == ids_of(plain, texts)
    assert not {1, 2} & set(ours.encode_batch(texts).ids.tolist())


@st.composite
def tangled_models(draw, space="Ġ", base=tuple(BYTE_ALPHABET)):
    """Merges in any order and with repeats, so that some tokens are out of their own reach."""
    tokens, merges = ["a", "b", space], []
    for _ in range(draw(st.integers(1, 12))):
        merges.append([draw(st.sampled_from(tokens)), draw(st.sampled_from(tokens))])
        tokens.append("".join(merges[-1]))
    vocab = {t: n for n, t in enumerate(dict.fromkeys([*tokens, *base, "abba", " a"]))}
    merges = draw(st.just(merges) | st.permutations(merges))
    return bpe_model(vocab, merges, ignore_merges=draw(st.booleans()))


few_letters = st.lists(st.text("aaabb ", max_size=24), min_size=10, max_size=30)


@given(model=tangled_models(), texts=few_letters)
def test_any_merges(model, texts):
    spec = new_spec(model, pre_tokenizer=byte_level_pre_tokenizer(PATTERNS["gpt2"]))
    texts += [token.replace("Ġ", " ") for token in model["vocab"]]
    assert ids_of(fast(spec), texts) == library_ids(spec)(texts)


@given(
    model=tangled_models("▁", tuple(BYTE_FALLBACK)),
    stages=st.sampled_from(list(small_models.BYTE_FALLING_BACK.values())),
    texts=few_letters,
)
def test_any_merges_across_words(model, stages, texts):
    spec = new_spec(model | {"byte_fallback": True, "ignore_merges": False}, **stages)
    assert ids_of(fast(spec), texts) == library_ids(spec)(texts)


@given(model=tangled_models(), texts=few_letters, order=st.randoms())
def test_any_ranks(model, texts, order):
    tokens = list(dict.fromkeys(map(unspell_bytes, model["vocab"])))
    order.shuffle(tokens)
    ranks, pattern = {token: 2 * n for n, token in enumerate(tokens)}, PATTERNS["llama3"]
    library = tiktoken.Encoding("", pat_str=pattern, mergeable_ranks=ranks, special_tokens={})
    engine = RankEngine(ranks, pattern, ())
    engine.start_fast_route()
    assert engine.fast_route.encoder
    found = [ids.tolist() for ids in engine.encode_batch(texts, False)]
    assert found == list(map(library.encode_ordinary, texts))


BITS = ["<", ">", "a", "K", " ", "\n", "▁", "1", "\u0338", "\u212a", "，"]
FLAGS = ["special", "special", "normalized", "normalized", "lstrip", "rstrip", "single_word"]


def bits(least, most):
    return st.lists(st.sampled_from(BITS), min_size=least, max_size=most).map("".join)


@pytest.mark.parametrize("name", ["gpt2", "qwen3", "smollm", "gemma", "llama2", "mistral"])
@given(
    added=st.dictionaries(bits(1, 3), st.sets(st.sampled_from(FLAGS), max_size=1), max_size=3),
    texts=st.lists(bits(0, 8), max_size=8),
    special=st.booleans(),
    route=st.sampled_from(["fast", "fast", "subset", "whole"]),
    ignore_merges=st.booleans(),
)
def test_any_added_tokens(name, added, texts, special, route, ignore_merges):
    spec = small_spec(name)
    spec["model"]["ignore_merges"] = ignore_merges and name in small_models.BYTE_LEVEL
    for content, flags in added.items():
        plain = added_token(content, 0, special=False) | {"normalized": False}
        spec["added_tokens"].append(plain | dict.fromkeys(flags, True))
    texts = [*texts, *(text + content + text[::-1] for text in texts for content in added)]
    with (
        mock.patch.object(cut_points, "PART_CHARACTERS", 1),
        mock.patch.object(spec_engine, "_LARGE_VOCABULARY", 0 if route == "subset" else 10**6),
    ):
        ours = fast(spec) if route == "fast" else from_spec(name, copy.deepcopy(spec))
        found = ids_of(ours, texts, "special" if special else "text")
    assert found == library_ids(spec, special)(texts)


def test_tokens_that_absorb_spaces_leave_other_texts_on_the_fast_route():
    """As Phi-4-mini's do."""
    spec = small_spec("phi4")
    spec["added_tokens"].append(added_token("<|tool|>", 0, special=False) | {"rstrip": True})
    ours, text = fast(spec), "".join(LINES) + "<|tool|>  \n call it " + "".join(LINES)
    assert takes_fast_route(ours) and len(cut_points.cut(text, ours.contents.engine._cuts)) > 2
    split, expected = ours.split(text), small_models.library_of(spec).encode(text)
    assert split.ids.tolist() == expected.ids
    assert list(zip(split.starts.tolist(), split.ends.tolist(), strict=True)) == expected.offsets


@pytest.mark.parametrize("name", [*small_models.BYTE_LEVEL, *small_models.BYTE_FALLING_BACK][5:])
@given(texts=texts_of_all_kinds)
def test_a_subset_of_a_large_model_gives_its_ids(name, texts):
    with mock.patch.object(spec_engine, "_LARGE_VOCABULARY", 0):
        assert ids_of(from_spec(name, small_spec(name)), texts) == small(name)[1](texts)


@pytest.mark.parametrize("merge", [["t", "nowhere"], ["x", "Z"]])
@pytest.mark.parametrize("start", [started, lambda tokenizer: tokenizer])
def test_a_broken_merge_is_an_error_on_every_route(merge, start):
    spec = small_spec("gpt2")
    spec["model"]["merges"] = [*spec["model"]["merges"], merge]
    with mock.patch.object(spec_engine, "_LARGE_VOCABULARY", 0), pytest.raises(TokcoreError):
        start(from_spec("broken", spec)).encode("hello")


def test_a_missing_byte_goes_to_the_reference():
    spec = small_spec("smollm")
    spec["model"]["vocab"] = {t: n for t, n in spec["model"]["vocab"].items() if t not in "Ąñ"}
    ours, texts = fast(spec), ["se\x04lf", "se\U00040000lf", "self 12"]
    assert takes_fast_route(ours) and ids_of(ours, texts) == library_ids(spec)(texts)


def test_the_word_cache_is_reset():
    ours, reference = fast(small_spec("gpt2")), small("gpt2")[1]
    first = ours.contents.engine.fast_route.encoder._library
    with mock.patch.object(gigatoken_encoder, "BYTES_BEFORE_RESET", 100):
        assert ids_of(ours, LINES) == ids_of(ours, LINES) == reference(LINES)
    assert ours.contents.engine.fast_route.encoder._library is not first


def count_tokens(name):
    return len(small(name)[0].encode_batch(LINES * 9).ids)


@pytest.mark.skipif(sys.platform != "linux", reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork")
@pytest.mark.parametrize("name", ["gpt2", "bert"])
def test_a_forked_child_can_encode(name):
    expected = count_tokens(name)
    child = multiprocessing.get_context("fork").Process(
        target=lambda: sys.exit(count_tokens(name) != expected), daemon=True
    )
    child.start()
    child.join(30)
    assert child.exitcode == 0


@pytest.fixture(scope="module", params=["llama3", "llama4", "tokenizer.model.v1"])
def installed(request):
    if request.param.startswith("llama"):
        module = pytest.importorskip(f"llama_models.{request.param}.tokenizer")
        return started(load(request.param)), module.Tokenizer.get_instance().model.encode_ordinary
    path = request.getfixturevalue("mistral_data") / request.param
    return started(load(path)), sentencepiece.SentencePieceProcessor(str(path)).encode


@given(texts=texts_of_all_kinds)
def test_rank_files_and_sentencepiece(installed, texts):
    ours, reference = installed
    texts.append(" " * sum(map(len, texts)))
    with mock.patch.object(cut_points, "PART_CHARACTERS", 1):
        assert takes_fast_route(ours) and ids_of(ours, texts) == list(map(reference, texts))


USER_DEFINED = {
    False: ["\n", "\n\n", "▁▁", "▁▁▁", "<a>", "<a", "a>▁"],
    True: ["<a>", "<a"],
}


@pytest.fixture(scope="module", params=USER_DEFINED)
def with_user_defined_pieces(request, tmp_path_factory):
    path = tmp_path_factory.mktemp("pieces") / "tokenizer.model"
    path.write_bytes(small_models.piece_model(USER_DEFINED[request.param], request.param))
    return started(load(path)), sentencepiece.SentencePieceProcessor(str(path))


@given(texts=st.lists(bits(0, 12) | ordinary | odd_texts, max_size=8))
def test_user_defined_pieces(with_user_defined_pieces, texts):
    ours, library = with_user_defined_pieces
    with mock.patch.object(cut_points, "PART_CHARACTERS", 1):
        assert takes_fast_route(ours) and ids_of(ours, texts) == list(map(library.encode, texts))


def test_a_long_text_has_sentencepieces_offsets(with_user_defined_pieces):
    ours, library = with_user_defined_pieces
    text = "".join(LINES) + "<a>  a▁b"
    split, expected = ours.split(text), library.encode(text, return_type="offset_mapping")
    assert split.ids.tolist() == expected["ids"]
    assert split.starts.tolist() == [start for start, _ in expected["offsets"]]


@pytest.mark.parametrize("name", ["kimi_k2", "qwen"])
def test_published_rank_files_take_the_fast_route(shared_data, flores, name):
    ours = started(load(shared_data / "ranks" / f"{name}.tiktoken"))
    texts = [*LINES, "".join(LINES), *flores("zho_Hans"), *flores("jpn_Jpan"), *flores("hin_Deva")]
    library = tiktoken.Encoding(
        "",
        pat_str=PATTERNS["kimi" if name == "kimi_k2" else "qwen2"],
        mergeable_ranks=ours.contents._ranks,
        special_tokens={},
    )
    assert takes_fast_route(ours) and ids_of(ours, texts) == library.encode_ordinary_batch(texts)


@given(texts=st.lists(odd_texts | st.text("the's IT \n.1", max_size=40), max_size=3))
def test_a_short_first_text_has_tiktokens_ids(tokenizer, texts):
    from llama_models.llama3.tokenizer import Tokenizer

    engine = tokenizer("llama3").contents.engine
    engine._awaits_first_text = True
    found = [ids.tolist() for ids in engine._encode_joined(texts)]
    assert found == list(map(Tokenizer.get_instance().model.encode_ordinary, texts))


@pytest.mark.parametrize("name", ["qwen3", "deepseek_v3", "gemma3", "gptoss"])
def test_todays_tokenizers_take_the_fast_route(model_copy, name):
    ours = started(load(model_copy(name)))
    texts = [*LINES, "".join(LINES), "<think> <table>\n\n<｜User｜> <bos><|im_end|> e\u0301"]
    assert takes_fast_route(ours) and ids_of(ours, texts) == library_ids(ours.to_spec())(texts)
    assert len(cut_points.cut("".join(LINES), ours.contents.engine._cuts)) > 2
