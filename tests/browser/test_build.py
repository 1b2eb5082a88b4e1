import json
import re

import pytest

import tokcore
from benchmarks.harness import prose
from tokcore.ui.build.state import BuildState


@pytest.fixture
def train_json(flores, tmp_path):
    path = tmp_path / "train.json"
    path.write_text(json.dumps(flores("zho_Hans"), ensure_ascii=False), encoding="utf-8")
    return path


def download(app, folder):
    with app.page.expect_download() as started:
        app.page.get_by_role("button", name="Download the tokenizer").click()
    started.value.save_as(path := folder / started.value.suggested_filename)
    return path


def button(app, name):
    return app.page.get_by_test_id("stButton").get_by_role("button", name=name, exact=True)


def press(app, name):
    button(app, name).click()
    app.idle()


def test_walk_build_a_chinese_vocabulary_and_check_it(
    visit, train_json, shared_data, tmp_path, screen
):
    app = visit(**screen).open("/build")
    assert "from the example corpus" in app.text()
    app.upload("Corpus", train_json).type("Size", "2000")
    assert "from the example corpus" not in app.text()
    assert "Press Build to make the vocabulary from train.json" in app.text()
    press(app, "Build")
    assert "2,000 tokens in Character mode from train.json" in app.text()
    assert app.page.get_by_test_id("stPlotlyChart").count() == 2

    app.type("Or its vocab_size", "1500")
    assert "char-2000 does not fit the config" in app.text()
    app.upload("Model config", shared_data / "chinese" / "model_config_test.json")
    assert "char-2000 fits model_config_test.json" in app.text()
    assert "padded by 11,317 rows, which is fine" in app.text()
    app.click("Words")
    assert re.search(r"5\d% of the sample's tokens are \[UNK\]", app.text())
    assert app.page.evaluate("document.documentElement.scrollWidth") <= screen["width"]

    expected = tokcore.build_vocab(train_json, "char", 2000)
    assert tokcore.load(download(app, tmp_path)).digest == expected.digest
    press(app, "Analyze with it")
    assert app.token_counts() == {"char-2000": len(BuildState().trial)}
    assert "Character mode from train.json" in app.go("Build").text()


def test_analyzing_with_it_keeps_the_visitors_own_text(app):
    app.open("/").type("Text", "你好").go("Build")
    press(app, "Analyze with it")
    assert app.token_counts() == {"char-3000": 2}


def test_the_guide_leads_to_a_mode_or_to_none(app):
    app.open("/build").click("Which mode do I need? Answer a few questions")
    assert "Do not build one" in app.click("A smoke test of my training code").text()
    app.click("Training a new model").click("Many languages").click("Use Unigram mode")
    assert "3,000 tokens in Unigram mode" in app.text()


def test_word_mode_keeps_its_dictionary_and_compares_the_modes(app, tmp_path):
    (corpus := tmp_path / "texts.txt").write_text(
        "\n".join(f"大语言模型有{n}层" for n in range(40)), "utf-8"
    )
    (words := tmp_path / "words.txt").write_bytes("大语言模型 99 n\r\n".encode("gb18030"))
    app.open("/build").upload("Corpus", corpus).click("Word").click("Compare all modes")
    app.upload("User dictionary (optional)", words)
    assert "give its encoding" in app.text()
    app.choose("Encoding", "Simplified Chinese (gb18030, GBK)")
    press(app, "Build")
    assert "The modes side by side" in app.text()
    assert list(app.type("Try it", "大语言模型").token_counts().values()) == [1]
    assert len(tokcore.load(download(app, tmp_path)).encode("大语言模型")) == 1


def test_training_can_be_stopped(app, shared_data, tmp_path):
    (corpus := tmp_path / "large.txt").write_text(prose(4 * 2**20), encoding="utf-8")
    app.open("/build").upload("Corpus", corpus).click("Unigram")
    button(app, "Build").click()
    app.page.get_by_text("s so far").wait_for()
    button(app, "Stop").dispatch_event("click")
    assert "The build was stopped" in app.idle().text()
    assert "Built a" not in app.text()


def test_existing_files_are_asked_for_and_a_bad_corpus_is_placed(app, hub, tmp_path):
    (corpus := tmp_path / "bad.jsonl").write_text('{"text": "a"}\n{"text": \n')
    assert "line 2" in app.open("/build").upload("Corpus", corpus).text()
    folder = hub("openai-community/gpt2")
    app.click("BPE").click("Existing files")
    app.upload("Encoder: encoder.json or vocab.json", folder / "vocab.json")
    press(app, "Open")
    assert "The merges are missing" in app.text()
    app.upload("Merges: vocab.bpe or merges.txt", folder / "merges.txt")
    press(app, "Open")
    assert "Opened a vocabulary of 50,257 tokens in BPE mode" in app.text()


def test_a_corpus_over_the_limit_is_refused_before_building(app, tmp_path):
    path = tmp_path / "large.txt"
    path.write_text(("a" * 999 + "\n") * 52_000)
    assert "up to 50 million characters" in app.open("/build").text()
    assert "over the limit of 50,000,000 characters" in app.upload("Corpus", path).text()
    assert app.page.locator(".st-key-build-start button").is_disabled()


def test_an_uploaded_vocabulary_is_checked(app, shared_data):
    folder = shared_data / "chinese"
    app.open("/build").click("Another tokenizer")
    app.upload_tokenizer("Tokenizer to check", folder / "vocab_seg.txt")
    app.page.keyboard.press("Escape")
    app.type("Sample", "清华大学的比赛")
    assert "words that can never be used" in app.text()
    app.click("Words").upload("Model config", folder / "model_config.json")
    assert "The segmentation style matches" in app.text()
    assert "set vocab_size to at least 49,005" in app.text()
