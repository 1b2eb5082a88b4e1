import json

import pytest

from tokcore.languages.passage import passage


@pytest.mark.usefixtures("downloaded_lineup")
def test_why_hindi_costs_more(app, tokenizer):
    app.open("/languages")
    english, hindi = (passage(language)[0] for language in ("en", "hi"))
    assert "Hindi takes" in app.text() and "model-translated" in app.text()
    for name in "GPT-4", "GPT-4o":
        app.page.get_by_role("radio", name=name, exact=True).click()
        app.idle()
        encode = tokenizer(name).encode
        assert app.token_counts() == {"English": len(encode(english)), "Hindi": len(encode(hindi))}
        assert f"Most expensive languages with {name}" in app.text()
    assert app.page.locator(".heatmap-label", has_text="lossy").count() > 10
    app.choose("Compared with", "German")
    assert "the tokens of German" in app.text()
    assert list(app.token_counts()) == ["German", "Hindi"]


def test_own_files(app, shared_data, tmp_path):
    codes = "eng_Latn", "shn_Mymr"
    app.open("/languages").click("My own")
    app.upload("Parallel text files", *(shared_data / f"flores200-dev/{c}.dev" for c in codes))
    assert f"language is Shan: {386_819 / 25_801:.2f}×" in app.text()
    assert "of the Shan text, so it is not ranked" in app.text()
    with app.page.expect_download() as download:
        app.page.get_by_role("button", name="JSON").click()
    rows = json.loads(download.value.path().read_text("utf-8"))["rows"]
    assert [row["tokens"] for row in rows[:2]] == [25_801, 386_819]
    (tmp_path / "de.txt").write_text("Ein Satz.\n")
    app.upload("Parallel text files", tmp_path / "de.txt")
    assert "1 in de.txt; 997 in eng_Latn.dev and shn_Mymr.dev" in app.text()


def test_a_second_table_replaces_the_first(app, tmp_path):
    (tmp_path / "a.csv").write_text("String ID,English (UK),German\nhi.1,Good day,Guten Tag\n")
    (tmp_path / "b.csv").write_text("en,fr\nGood day,Bonjour\n")
    app.open("/languages").click("My own").upload("Parallel text files", tmp_path / "a.csv")
    assert list(app.token_counts()) == ["English", "German"]
    assert "Columns left out: String ID" in app.text()
    app.upload("Parallel text files", tmp_path / "b.csv")
    assert list(app.token_counts()) == ["English", "French"]
    assert "a.csv" not in app.text()


def test_a_chart_downloads_as_svg(app):
    chart = app.open("/languages").page.get_by_test_id("stPlotlyChart").first
    chart.hover()
    with app.page.expect_download() as download:
        chart.locator(".modebar-btn[data-title^=Download]").click()
    assert download.value.suggested_filename == "premium-tokens-relative-to-english.svg"
    assert "Hindi" in download.value.path().read_text("utf-8")


def test_a_table_asks_for_its_encoding_and_its_headers_stay_text(app, tmp_path):
    header = "![x](http://127.0.0.1:0/x.png) <b>mine</b>"
    (tmp_path / "t.csv").write_bytes(f"zh;{header}\r\n早上好;good morning\r\n".encode("gb18030"))
    app.open("/languages").click("My own").upload("Parallel text files", tmp_path / "t.csv")
    assert "give its encoding" in app.text()
    app.choose("Encoding", "gb18030")
    assert list(app.token_counts()) == ["Chinese (Simplified)", header]
    assert app.page.locator("img[src*='x.png']").count() == 0


@pytest.mark.parametrize("path", ["/languages", "/learn"])
def test_offline_on_a_phone(start_server, visit, path):
    nowhere = {"HF_ENDPOINT": "http://127.0.0.1:0", "TOKCORE_TOKENIZERS": None}
    server = start_server(nowhere | {"HF_HUB_CACHE": "no-such-folder"})
    app = visit(server, width=390, dark=True).open(path)
    assert all(app.token_counts().values()) and app.token_counts()
    main = app.page.get_by_test_id("stMain")
    assert main.evaluate("main => main.scrollWidth <= main.clientWidth")


def test_no_table_scrolls_sideways_on_a_phone(visit):
    app = visit(width=390).open("/languages")
    tables = app.page.locator(".report-table, .dvn-scroller")
    tables.last.scroll_into_view_if_needed()
    app.idle()
    overflows = tables.evaluate_all("all => all.map(each => each.scrollWidth - each.clientWidth)")
    assert overflows == [0, 0, 0]


def test_flores_is_offered_until_it_is_in_the_cache(start_server, visit, shared_data):
    server = start_server()
    app = visit(server).open("/languages").click("FLORES-200")
    assert "tokcore fetch flores" in app.text()
    folder = server.home / "cache" / "flores200-dev"
    folder.mkdir(parents=True)
    for name in "eng_Latn.dev", "hin_Deva.dev":
        (folder / name).symlink_to(shared_data / "flores200-dev" / name)
    app.click("Built-in passage").click("FLORES-200")
    assert f"Hindi takes {123_680 / 25_801:.2f}×" in app.text()
    assert "CC BY-SA" in app.text()
