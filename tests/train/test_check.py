import json

import pytest
import rjieba
from hypothesis import given
from hypothesis import strategies as st

from tokcore import TokcoreError, build_vocab, check_model, load
from tokcore.documents import Upload


@pytest.fixture(scope="module")
def seven():
    return build_vocab(["山水"], "char", 7)


@pytest.mark.parametrize(
    ("vocabulary", "config", "ok"),
    [
        ("vocab", "model_config", True),
        ("vocab_small", "model_config_small", True),
        ("vocab_small", "model_config_test", True),
        ("vocab_all", "model_config", True),
        ("vocab", "model_config_small", False),
        ("vocab_seg", "model_config", False),
        ("vocab_guwen", "model_config", False),
    ],
)
def test_the_published_pairs(vocabularies, vocabulary, config, ok):
    report = check_model(vocabularies / f"{vocabulary}.txt", vocabularies / f"{config}.json")
    assert report.ok is ok
    assert ("padded by 2,108 rows" in report.render()) == (vocabulary == "vocab_all")


@given(st.integers(1, 20))
def test_every_id_has_to_fit_and_padding_is_said(seven, rows):
    report = check_model(seven, {"vocab_size": rows})
    assert report.ok == (rows >= 7)
    assert ("padded" in report.reasons[0]) == (rows > 7)


def test_the_largest_id_counts_and_not_the_number_of_tokens(tokenizer):
    gapped = tokenizer("cl100k_base")
    assert not check_model(gapped, {"vocab_size": gapped.vocab_size}).ok
    assert check_model(gapped, {"vocab_size": 100277}).ok


def test_a_models_folder_and_a_nested_config(hub, seven):
    assert check_model(*[hub("openai-community/gpt2")] * 2).config_vocab_size == 50257
    assert check_model(seven, {"text_config": {"vocab_size": 8}}).ok


def test_a_stale_end_of_text_id_is_a_warning(seven):
    report = check_model(seven, {"vocab_size": 7, "eos_token_id": [0, 50256], "pad_token_id": None})
    assert report.ok
    assert (
        report.reasons[0] == "The config's eos_token_id is 50,256, which is beyond its vocab_size."
    )


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_configs_as_windows_saves_them(seven, encoding):
    data = '{\r\n"vocab_size": 7, "limit": Infinity}'.encode(encoding)
    assert check_model(seven, Upload("config.json", data)).ok


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b'{"n_layer": 2}', "no vocab_size"),
        (b'{"vocab_size": "7"}', "not a whole number"),
        (b'{"vocab_size": true}', "not a whole number"),
        (b"[7]", "not a model config"),
        (b'{\n"vocab_size": 7,,}', "line 2"),
        (b"[" * 100_000, "not valid JSON"),
    ],
    ids=range(6),
)
def test_a_bad_config_is_refused_with_the_cause(seven, data, message):
    with pytest.raises(TokcoreError, match=message):
        check_model(seven, Upload("config.json", data))


@pytest.mark.parametrize(
    ("name", "mode", "ok", "said"),
    [
        ("vocab_small", "char", True, "style matches"),
        ("vocab_small", None, True, "style matches"),
        ("vocab_small", "word", False, "tokens are [UNK]"),
        ("vocab", "word", False, "## pieces"),
        ("vocab_seg", "word", True, "style matches"),
        ("vocab_seg", None, False, "42,4"),
    ],
)
def test_the_style_has_to_match(vocabularies, flores, name, mode, ok, said):
    chinese = flores("zho_Hans")
    report = check_model(load(vocabularies / f"{name}.txt", mode=mode), sample=chinese[:100])
    assert report.ok is ok
    assert said in " ".join(report.reasons)


def test_word_mode_on_characters_loses_about_half(vocabularies, flores):
    chinese = flores("zho_Hans")
    opened = load(vocabularies / "vocab_small.txt", mode="word")
    used, other = check_model(opened, sample=chinese).trials
    assert 0.45 < used.fit.unknown_rate < 0.6
    assert (other.splitting, other.fit.lossy) == ("char mode", False)
    unsampled = check_model(opened, vocabularies / "model_config_small.json")
    assert unsampled.findings[0].status == "warning"


def test_a_vocabulary_of_segmented_text_needs_segmented_text(chinese):
    spaced = [" ".join(rjieba.cut(text)) for text in chinese[:100]]
    built = build_vocab(spaced, "word", 5000, segmenter="spaces")
    assert check_model(built, sample=spaced).ok
    assert "not segmented" in check_model(built, sample=chinese[:100]).reasons[0]
    assert (
        "built with the segmenter spaces"
        in check_model(load(built, segmenter="rjieba"), sample=chinese[0]).reasons[0]
    )


def test_a_list_that_lost_its_mode_is_told_which_to_use(tmp_path):
    folder = build_vocab(["2026年山水 ok"], "char", 20).save(tmp_path / "built")
    report = check_model(folder / "vocab.txt", sample="2026年山水")
    assert "In char mode it covers 100.00%" in report.reasons[0]


def test_the_report_saves_its_verdict(seven, tmp_path):
    saved = json.loads(check_model(seven, {"vocab_size": 6}).save(tmp_path / "r.json").read_bytes())
    assert saved["ok"] is False
    assert "at least 7" in saved["reasons"][0]
