"""The Analyze page. Expected ids are tiktoken's and BERT's own."""

import json
import re

import pytest
import tokenizers
from playwright.sync_api import expect

from benchmarks.browser import NOWHERE
from tests.browser.sharing_steps import share
from tokcore.sharing.links import read_link
from tokcore.ui.widgets.text_input import MAX_EDITED_CHARACTERS


@pytest.fixture
def page(app):
    return app.open()


def pane(app, title):
    return app.page.locator(".st-key-tokens-split").get_by_role("region", name=title, exact=True)


def copied_ids(app, title):
    button = pane(app, title).get_by_role("button")
    button.click()
    expect(button).to_have_text("Copied", timeout=60_000)
    return json.loads(app.page.evaluate("navigator.clipboard.readText()"))


def upload_text(app, path, data):
    path.write_bytes(data)
    app.click("Upload text").upload("Text file, up to 10 MB", path)


@pytest.mark.usefixtures("downloaded_lineup")
def test_results_follow_the_typing_and_tokens_explain_themselves(page):
    page.click("Clear").page.get_by_label("Text", exact=True).press_sequentially(
        "tiktoken is great!", delay=40
    )
    expect(pane(page, "GPT-4").locator(".token")).to_have_text(
        ["t", "ik", "token", " is", " great", "!"]
    )
    assert copied_ids(page.idle(), "GPT-4") == [83, 1609, 5963, 374, 2294, 0]

    pane(page, "GPT-4").locator(".token").nth(4).hover()
    tooltip = page.page.locator(".st-key-tokens-split .tooltip")
    expect(tooltip).to_contain_text("id 2294")
    expect(tooltip).to_contain_text("20 67 72 65 61 74")
    expect(pane(page, "BERT").locator(".marked")).to_have_text([" ", "great"])

    pane(page, "GPT-4").locator(".scroller").press("ArrowRight")
    expect(tooltip).to_contain_text("Token 6 of 6")
    page.click("Ids").click("White space")
    expect(pane(page, "GPT-4").locator("rt").nth(1)).to_have_text("1609")
    expect(pane(page, "GPT-4").locator(".space")).to_have_count(2)

    page.click("Custom").type("Window in tokens", "4")
    assert "Overflows the window: GPT-4 by 2 tokens" in page.text()
    page.go("Learn").go("Analyze")
    expect(page.page.get_by_label("Text", exact=True)).to_have_value("tiktoken is great!")
    assert "GPT-4 by 2 tokens" in page.text()
    assert not page.script_errors


@pytest.mark.usefixtures("downloaded_lineup")
def test_characters_stay_whole_and_loss_markers_and_markup_show(page):
    markup = '<img src="http://localhost:0/x"> ![x](y)'
    page.type("Text", f"👩🏽‍🏫 a\u200bb {markup} <|endoftext|>\nمرحبا")
    first = pane(page, "GPT-4").locator(".token").first
    expect(first).to_have_text("👩🏽‍🏫")
    assert "several" in first.get_attribute("class")
    expect(pane(page, "GPT-4")).to_contain_text(markup)
    assert pane(page, "GPT-4").locator(".line").last.evaluate("line => line.matches(':dir(rtl)')")
    expect(pane(page, "BERT").locator(".unknown")).to_have_text(["👩🏽‍🏫"])
    expect(pane(page, "BERT").locator(".dropped").last).to_have_text("200B")
    assert "BERT loses part of the text" in page.text()

    assert "<|endoftext|>, counted as plain text" in page.text()
    assert 100257 not in copied_ids(page, "GPT-4")
    assert 100257 in copied_ids(page.click("Count as special tokens"), "GPT-4")


def test_a_long_text_scrolls_to_its_end_with_every_id(page, tmp_path, flores, hub):
    lines = [line for code in ("eng_Latn", "deu_Latn") for line in flores(code)] * 5
    text = "😀\n" + "\n".join(lines) + "\nthe very end"
    upload_text(page, tmp_path / "long.txt", text.encode())
    bert = tokenizers.Tokenizer.from_file(f"{hub('google-bert/bert-base-uncased')}/tokenizer.json")
    assert copied_ids(page, "BERT") == bert.encode(text, add_special_tokens=False).ids

    pane(page, "GPT-4").locator(".scroller").press("End")
    for title in ("GPT-4", "BERT"):
        expect(pane(page, title).locator(".token").last).to_have_text("end")
        expect(pane(page, title).locator(".token").last).to_be_in_viewport()
    assert pane(page, "GPT-4").locator(".token").count() < 2000
    assert "Overflows the window" in page.text()


@pytest.mark.parametrize("need", ["scrolling", "copying"])
@pytest.mark.usefixtures("downloaded_lineup")
def test_a_vast_text_brings_the_rest_of_its_tokens_when_they_are_needed(page, tmp_path, need):
    repeats = MAX_EDITED_CHARACTERS // len(" hello world") + 1
    upload_text(page, tmp_path / "vast.txt", b" hello world" * repeats + b" is great!")
    assert page.token_counts("split")["GPT-4"] == 2 * repeats + 3
    expect(pane(page, "GPT-4").locator(".token").first).to_have_text("hello")
    if need == "scrolling":
        pane(page, "GPT-4").locator(".scroller").press("End")
        expect(pane(page.idle(), "BERT").locator(".token").last).to_have_text("!")
        expect(pane(page, "BERT").locator(".token").last).to_be_in_viewport()
    else:
        assert copied_ids(page, "GPT-4") == [24748, 1917] * repeats + [374, 2294, 0]
    assert not page.script_errors


@pytest.mark.usefixtures("downloaded_lineup")
def test_arabic_letters_keep_their_joined_forms_above_their_ids(page):
    page.type("Text", "مدرسة").click("Ids")
    pieces = pane(page, "BERT").locator(".token")
    expect(pieces).to_have_text(list("مدرسة"))
    joins = [re.findall(r"joins-(\w+)", piece.get_attribute("class")) for piece in pieces.all()]
    assert joins == [["after"], ["before"], [], ["after"], ["before"]]


def test_the_split_follows_an_edit_and_starts_over_for_a_new_text(page, flores):
    page.type("Text", "\n".join(flores("eng_Latn")[:30]))
    tokens = pane(page, "Llama 3").locator(".token")
    expect(tokens.first).to_be_in_viewport()
    page.page.keyboard.type(" zebra")
    page.idle()
    expect(tokens.filter(has_text="bra").last).to_be_in_viewport()
    page.type("Text", "Once more\n" + "\n".join(flores("deu_Latn")[:30]))
    expect(tokens.first).to_have_text("Once")
    expect(tokens.first).to_be_in_viewport()


def test_a_file_keeps_its_line_ends_and_asks_for_its_encoding(page, tmp_path):
    area = page.page.get_by_label("Text", exact=True)
    upload_text(page, tmp_path / "windows.txt", "a\r\nb".encode("utf-16"))
    area.press("Control+End")
    area.press("!")
    assert copied_ids(page.idle(), "Llama 3") == [64, 319, 65, 0]

    upload_text(page, tmp_path / "**old**.txt", "早上好".encode("gb18030"))
    assert "**old**.txt is not UTF-8 text" in page.text()
    expect(area).to_have_value("a\nb!")
    page.choose("Encoding", "gb18030")
    expect(area).to_have_value("早上好")
    page.type("Text", "mine now")
    expect(pane(page, "Llama 3").locator(".token")).to_have_text(["mine", " now"])

    upload_text(page, tmp_path / "nothing.txt", b"")
    assert "nothing.txt is empty" in page.text()
    upload_text(page, tmp_path / "vast.txt", b"a" * (10 * 2**20 + 1))
    assert "vast.txt is over the limit of 10 MB" in page.text()
    expect(area).to_have_value("mine now")


@pytest.mark.usefixtures("downloaded_lineup")
def test_ids_are_decoded_and_chats_counted(page):
    page.click("Token ids").type("Token ids", "[83, 1609, 5963, 374, 2294, 0]")
    assert "tiktoken is great!" in page.text()
    page.type("Token ids", "99999")
    assert "bert has no token with the id 99999" in page.text()

    page.click("Chat").click("Add SmolLM2")
    page.type("Chat as JSON", '[{"role": "user", "content": "Good morning"}]')
    assert page.token_counts("chat")["SmolLM2"] == 28
    expect(page.page.get_by_role("row", name="GPT-4o").first).to_contain_text("estimate")
    assert page.click("Add the generation prompt").token_counts("chat")["SmolLM2"] > 28
    page.type("Chat as JSON", '[{"role": ')
    expect(page.page.get_by_role("alert")).to_contain_text("JSON")


def test_only_a_table_that_is_cut_off_fades_out(visit):
    tables = visit(width=280).open().click("Token counts").page.locator(".report-table")
    seen = tables.evaluate_all(
        "all => all.map(t => [t.scrollWidth > t.clientWidth, getComputedStyle(t).maskImage])"
    )
    assert any(cut for cut, _ in seen)
    assert all(cut == (mask != "none") for cut, mask in seen)


def test_with_no_network_and_an_empty_cache_a_pasted_text_gets_an_answer(
    start_server, visit, screen, tmp_path
):
    offline = {"TOKCORE_TOKENIZERS": None, "HF_ENDPOINT": NOWHERE, "HF_HOME": str(tmp_path)}
    unset = dict.fromkeys(["HF_HUB_CACHE", "TOKCORE_LINEUP"])
    app = visit(start_server(offline | unset), **screen).open()
    app.type("Text", "Hello world")
    assert app.token_counts("split") == {"Llama 3": 2, "Llama 4": 2}
    expect(app.page.locator(".notice.warning")).to_have_count(0)
    assert app.text().count("Could not download") == 1
    assert all(name in app.text() for name in ("gpt-5", "Gemma 3", "Qwen 3"))
    main = app.page.get_by_test_id("stMain")
    assert main.evaluate("main => main.scrollWidth <= main.clientWidth")


def test_the_first_screen_has_the_split_the_bars_and_the_sections(page):
    for selector in ".st-key-tokens-split", ".context-bars", ".st-key-sections":
        expect(page.page.locator(selector)).to_be_in_viewport(ratio=1)
    assert re.search(r"of 128,000 · fits [\d,]+ times", page.text())


def test_the_windows_end_is_marked_and_the_chunks_download(page):
    text = "one two three four five six. " * 400
    page.type("Text", text).click("Custom").type("Window in tokens", "1403")
    card = pane(page, "Llama 3")
    card.get_by_role("link", name="Go to where the window ends").click()
    expect(card.locator(".window-end")).to_be_in_viewport()
    # A sentence is seven tokens, and Llama 3 adds one to the text.
    expect(card.locator(".window-end + .past-window")).to_have_text(" three")

    page.click("Chunks").click("Use the window, 1,403")
    assert "the text makes 2 chunks of at most 1,403 tokens" in page.text()
    with page.page.expect_download() as started:
        page.click("Chunks as JSON Lines")
    chunks = list(map(json.loads, started.value.path().read_text().splitlines()))
    assert " ".join(each["text"] for each in chunks) == text.strip()


def test_a_link_has_the_latest_keystroke_and_its_dialog_stays_closed(page):
    assert read_link(share(page.type("Text", "fresh words"))).state["text"] == "fresh words"
    page.type("Text", "newer words").click("Token counts")
    expect(page.page.get_by_role("dialog")).to_have_count(0)
    state = read_link(share(page)).state
    assert (state["text"], state["section"]) == ("newer words", "counts")


def test_a_request_on_the_text_tab_points_to_the_chat_tab(app):
    app.open().type("Text", '{"messages": [{"role": "user", "content": "Hi"}]}')
    assert "looks like a chat request" in app.text()
    assert "looks like a chat request" not in app.type("Text", '{"orders": []}').text()
