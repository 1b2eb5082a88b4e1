import json

import pytest
from gguf import TokenType

from tests.compare.conversions import Conversion
from tokcore import compare_tokenizers, load

START, END = "<|im_start|>", "<|im_end|>"


@pytest.fixture
def folder(spec, reference, tmp_path):
    """Like SmolLM2: digits are cut off by a stage of their own, where llama.cpp has a pattern."""
    described = spec("bpe")
    digits = {"type": "Digits", "individual_digits": True}
    cuts = [digits, described["pre_tokenizer"]]
    described["pre_tokenizer"] = {"type": "Sequence", "pretokenizers": cuts}
    library = reference(described)
    library.add_special_tokens([START, END])
    (folder := tmp_path / "model").mkdir()
    library.save(str(folder / "tokenizer.json"))
    config = {"bos_token": START, "eos_token": END, "chat_template": "{{ messages }}"}
    (folder / "tokenizer_config.json").write_text(json.dumps(config))
    return folder


@pytest.mark.parametrize("fillers", [0, 9])
def test_a_faithful_conversion_passes_the_gate(cli, folder, tmp_path, fillers):
    converted = Conversion(folder, "smollm", fillers).write(tmp_path / "model.gguf")
    assert cli("compare", folder, converted, "--fail-on", "changed").exit_code == 0
    assert compare_tokenizers(converted, folder).verdict.kind == "identical"


@pytest.mark.parametrize(
    ("spoil", "reason"),
    [
        (lambda c: setattr(c, "pre", "llama-bpe"), "The pre-tokenizer differs"),
        (lambda c: setattr(c, "pre", None), "The pre-tokenizer is missing: the file names none"),
        (lambda c: setattr(c, "pre", "newer"), "The pre-tokenizer is missing or unknown"),
        (
            lambda c: c.special.special_token_ids.update(eos=0),
            f"EOS token is <end> instead of {END}",
        ),
        (lambda c: c.special.add_special_token.update(bos=True), f"adds the BOS token {START}"),
        (lambda c: setattr(c.special, "chat_template", None), "The chat template is missing"),
        (lambda c: c.demote(START), f"1 special token as ordinary: {START}"),
        (lambda c: c.demote(START, TokenType.USER_DEFINED), "1 special token as ordinary"),
        (lambda c: c.demote(END), f"1 special token as ordinary: {END}"),
    ],
)
def test_a_faulty_conversion_fails_with_its_reason_first(cli, folder, tmp_path, spoil, reason):
    conversion = Conversion(folder, "smollm")
    spoil(conversion)
    converted = conversion.write(tmp_path / "model.gguf")
    done = cli("compare", folder, converted, "--fail-on", "changed", "--json")
    assert done.exit_code == 1
    assert reason in json.loads(done.stdout)["verdict"]["headline"]


@pytest.mark.parametrize("adds_bos", [False, True])
def test_a_conversion_may_follow_the_post_processor_or_the_config(folder, tmp_path, adds_bos):
    """DeepSeek V3's config asks for a BOS that its post-processor does not add."""
    config = folder / "tokenizer_config.json"
    config.write_text(json.dumps(json.loads(config.read_text()) | {"add_bos_token": True}))
    conversion = Conversion(folder, "smollm")
    conversion.special.add_special_token["bos"] = adds_bos
    converted = conversion.write(tmp_path / "model.gguf")
    assert compare_tokenizers(folder, converted).verdict.kind == "identical"


def test_a_stage_that_llama_cpp_lacks_can_be_allowed(cli, folder, reference, tmp_path):
    described = json.loads((folder / "tokenizer.json").read_bytes())
    described["normalizer"] = {"type": "NFC"}
    (folder / "tokenizer.json").write_text(json.dumps(described))
    conversion = Conversion(folder, "smollm")
    gate = "compare", folder, conversion.write(tmp_path / "model.gguf"), "--fail-on", "changed"
    done = cli(*gate)
    assert done.exit_code == 1
    assert "e<U+0301>" in done.stdout
    assert "added-token flags  identical" in done.stdout
    assert cli(*gate, "--allow", "normalizer").exit_code == 0
    conversion.special.chat_template = None
    conversion.write(tmp_path / "model.gguf")
    done = cli(*gate, "--allow", "normalizer")
    assert done.exit_code == 1 and "chat_template" in done.stderr
    assert "normalizer" not in done.stderr


@pytest.mark.parametrize("gate", [[], ["--fail-on", "broken"]])
def test_allow_without_its_gate_is_an_error_and_not_a_pass(cli, folder, gate):
    done = cli("compare", folder, folder, "--allow", "normalizer", *gate)
    assert done.exit_code == 2 and "needs --fail-on changed" in done.stderr


def test_equal_vocabularies_are_not_called_a_subset(folder):
    assert "the same tokens, no gaps" in compare_tokenizers(folder, folder).render()


def test_a_side_that_cannot_split_has_no_proof(folder, tmp_path):
    converted = Conversion(folder, "newer").write(tmp_path / "model.gguf")
    for pair in ((folder, converted), (converted, folder)):
        assert compare_tokenizers(*pair, ["the cat 12"]).proof is None


def test_llama_cpps_own_file_of_gpt2_is_identical(tokenizer, shared_data):
    converted = shared_data / "gguf" / "ggml-vocab-gpt-2.gguf"
    assert compare_tokenizers(tokenizer("gpt2"), converted).verdict.kind == "identical"


def test_one_merge_for_each_token_equals_a_rank_file(tokenizer):
    ranks, merges = tokenizer("r50k_base"), tokenizer("gpt2")
    assert compare_tokenizers(ranks, merges).verdict.kind == "identical"


def test_a_rank_file_differs_from_merges_that_miss_a_token(loaded):
    (ranks,) = load("llama3").source.files.values()
    source = load("llama3").source
    few = {"few.tiktoken": b"".join(ranks.splitlines(True)[:600])}
    base = load(type(source)("few", few), pattern="gpt2")
    described = base.to_spec()
    merges = described["model"]["merges"]
    described["model"]["merges"] = [pair for pair in merges if "".join(pair) != "ing"]
    report = compare_tokenizers(base, loaded(described))
    assert report.verdict.kind == "same_vocabulary"
    assert "ing" in report.proof.text
