import csv
import json
from pathlib import Path

import pytest

GPT2, SMOL = "openai-community/gpt2", "HuggingFaceTB/SmolLM2-135M-Instruct"


def sizes(app):
    values = app.page.get_by_test_id("stMetricValue").all_inner_texts()
    return [int(value.replace(",", "")) for value in values]


def downloaded(app, button):
    with app.page.expect_download() as download:
        app.page.get_by_role("button", name=button).click()
    return Path(download.value.path()).read_text("utf-8-sig")


def click_bar(app, chart, trace, bar):
    plot = app.page.locator(f".st-key-compare-{chart} .js-plotly-plot")
    plot.scroll_into_view_if_needed()
    plot.locator(".trace").nth(trace).locator(".point path").nth(bar).click(force=True)
    app.idle()


@pytest.fixture
def pair(hub, tmp_path):
    for name, repository in (("gpt2.json", GPT2), ("smol.json", SMOL)):
        (tmp_path / name).write_bytes((hub(repository) / "tokenizer.json").read_bytes())
    return tmp_path / "gpt2.json", tmp_path / "smol.json"


def test_two_uploads_from_a_deep_link_on_a_cold_server(start_server, visit, pair, tmp_path):
    app = visit(start_server({"HF_ENDPOINT": "http://127.0.0.1:0"})).open("/compare")
    assert "Rebuilt: Llama 4 is a different vocabulary" in app.text()
    assert sizes(app)[:2] == [128_256, 202_048]

    app.upload_tokenizer("Base", pair[0]).upload_tokenizer("Other", pair[1])
    assert sizes(app) == [50_257, 49_152, 36_961, 13_296, 12_191]
    assert "It lacks 21 bytes" in app.text()
    deciles = app.page.locator(".st-key-compare-decile-removed .js-plotly-plot")
    assert deciles.evaluate("plot => [...plot._fullData[0].y]")[::9] == [261, 2944]

    click_bar(app, "decile-removed", 0, 1)
    rows = list(csv.DictReader(downloaded(app, "321 tokens (CSV)").splitlines()))
    assert {int(row["id"]) * 10 // 50_257 for row in rows} == {1}
    app.click("More charts")
    click_bar(app, "preset-kept-removed", 0, 4)
    assert "235 tokens (CSV)" in app.text()
    assert "1 token (CSV)" in app.type("Search", "~").text()

    old, new = (json.loads(path.read_bytes())["model"]["vocab"] for path in pair)
    expected = {str(old[token]): new[token] for token in old.keys() & new.keys()}
    assert json.loads(downloaded(app, "Id map (JSON)")) == expected

    app.type("Sample text", "Prices rose 4.5% in 2026.")
    counts = list(app.token_counts("compare").values())
    assert f"{counts[0]} tokens become {counts[1]}" in app.text()

    app.click("Swap")
    assert sizes(app) == [49_152, 50_257, 36_961, 12_191, 13_296]

    bad = {
        "empty.json": b"",
        "cut.json": pair[0].read_bytes()[:9_000],
        "notes.txt": b"Dear all, hi",
    }
    causes = ["is empty", "is cut off", "is not a tokenizer"]
    for (name, content), cause in zip(bad.items(), causes, strict=True):
        (tmp_path / name).write_bytes(content)
        assert f"{name} {cause}" in app.upload_tokenizer("Other", tmp_path / name).text()
        assert sizes(app)[:2] == [49_152, 50_257]
    assert app.page.get_by_label("Sample text").input_value() == "Prices rose 4.5% in 2026."
    assert not app.script_errors


def test_a_broken_trim_and_a_corpus_on_a_phone(visit, pair, tmp_path):
    spec = json.loads(pair[0].read_bytes())
    del spec["model"]["vocab"]["Ġgazed"]
    (tmp_path / "trim.json").write_text(json.dumps(spec))
    (tmp_path / "corpus.txt").write_text("She gazed at it\n")
    app = visit(width=390, dark=True).open("/compare")
    app.upload_tokenizer("Base", pair[0]).upload_tokenizer("Other", tmp_path / "trim.json")
    assert "Broken: trim.json cannot replace gpt2.json" in app.text()
    assert "merges that use a missing token: ␣g + azed" in app.text()
    app.upload("Weight by a corpus or saved frequencies instead", tmp_path / "corpus.txt")
    assert "25.0% of the tokens in corpus.txt" in app.text()
    main = app.page.get_by_test_id("stMain")
    assert main.evaluate("main => main.scrollWidth <= main.clientWidth")
