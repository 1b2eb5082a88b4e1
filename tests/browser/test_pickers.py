import os
import zipfile

import pytest
import tokenizers
from playwright.sync_api import expect

from benchmarks.browser import NOWHERE

TEXT = "The Straßenbahn crossed the bridge in 2026."


def reference_count(folder):
    reference = tokenizers.Tokenizer.from_file(str(folder / "tokenizer.json"))
    return len(reference.encode(TEXT, add_special_tokens=False).ids)


def test_both_jobs_from_a_deep_link_to_a_cold_server(start_server, visit, hub, tmp_path):
    gpt2, smol = hub("openai-community/gpt2"), hub("HuggingFaceTB/SmolLM2-135M-Instruct")
    with zipfile.ZipFile(tmp_path / "smol.zip", "w") as archive:
        archive.write(smol / "tokenizer.json", "smol/tokenizer.json")
    server = start_server()
    app = visit(server).open("/compare")
    app.upload_tokenizer("Base", gpt2 / "vocab.json", gpt2 / "merges.txt")
    app.upload_tokenizer("Other", tmp_path / "smol.zip")
    assert all(figure in app.text() for figure in ("50,257", "49,152", "36,961", "12,191"))

    app.go("Analyze").type("Text", TEXT)
    counts = app.choose("Tokenizers", "vocab.json").choose("Tokenizers", "smol").token_counts()
    assert counts["vocab.json"] == reference_count(gpt2)
    assert counts["smol"] == reference_count(smol)

    stranger = visit(server).open()
    stranger.page.get_by_role("combobox").first.fill("smol")
    expect(stranger.page.get_by_role("option", name="SmolLM2")).to_be_visible()
    expect(stranger.page.get_by_role("option", name="smol", exact=True)).to_have_count(0)
    assert "Straßenbahn" not in app.page.url + server.log()


@pytest.mark.usefixtures("downloaded_lineup")
def test_a_hub_url_loads_and_bad_input_costs_one_sentence(app, hub, tmp_path):
    app.open().type("Text", TEXT)
    url = "https://huggingface.co/google-t5/t5-small"
    counts = app.choose("Tokenizers", url).token_counts()
    assert counts["google-t5/t5-small"] == reference_count(hub("google-t5/t5-small"))

    broken = tmp_path / "![x](y) <b>.json"
    broken.write_text('{"model": {"vocab": ')
    app.upload_tokenizer("Tokenizers", broken)
    expect(app.page.get_by_role("alert")).to_contain_text(broken.name)
    assert app.token_counts() == counts
    app.choose("Tokenizers", "Llama 4")
    expect(app.page.get_by_role("alert")).to_have_count(0)
    expect(app.page.get_by_label("Text", exact=True)).to_have_value(TEXT)


def test_what_was_inferred_is_said_and_can_be_changed(app, tmp_path):
    path = tmp_path / "vocab.txt"
    path.write_text("[PAD]\n[UNK]\n[CLS]\n[SEP]\n[MASK]\ncat\n##s\n")
    app.open().type("Text", "Cats").upload_tokenizer("Tokenizers", path)
    assert "lower-cased" in app.text()
    assert app.token_counts()["vocab.txt"] == 2
    app.choose("vocab.txt: Lower-case the text", "no")
    assert app.token_counts()["vocab.txt"] == 1
    assert "vocab.txt loses part of the text" in app.text()

    app.click("Upload").click("Remove")
    assert "vocab.txt" not in app.token_counts()


def test_todays_models_come_first_and_a_model_is_found_by_name(start_server, visit, model_copy):
    folders = [os.environ["TOKCORE_TOKENIZERS"], str(model_copy("qwen3").parent)]
    supplied = {"TOKCORE_TOKENIZERS": os.pathsep.join(folders), "HF_ENDPOINT": NOWHERE}
    app = visit(start_server(supplied | {"TOKCORE_LINEUP": None})).open().type("Text", TEXT)
    counts = app.token_counts()
    assert list(counts) == ["gpt-5", "Gemma 3", "Qwen 3", "Llama 4"]
    assert counts["Qwen 3"] == reference_count(model_copy("qwen3"))

    app.click("Classic four").choose("Tokenizers", "gemini-2.5-flash")
    assert {"GPT-4", "GPT-4o", "Llama 3"} < app.token_counts().keys()
    assert app.token_counts()["gemini-2.5-flash"] == reference_count(model_copy("gemma3"))
