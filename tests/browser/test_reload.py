import pytest

from benchmarks.browser import Visitor
from tests.browser.sharing_steps import share

WORDS = "[PAD] [UNK] [CLS] [SEP] [MASK] ##s my own word"


def text_of(app, label="Text"):
    return app.page.get_by_role("textbox", name=label, exact=True).input_value()


def reload(app):
    app.page.reload()
    app.page.get_by_role("textbox").first.wait_for()
    return app.idle()


def in_page(app, page):
    """Another tab of the same browser."""
    tab = Visitor.__new__(Visitor)
    vars(tab).update(vars(app), page=page)
    page.get_by_role("textbox").first.wait_for()
    return tab.idle()


def test_text_uploads_and_edit_steps_survive_reloads_in_that_tab_only(app, tmp_path):
    (tmp_path / "mine.txt").write_text(WORDS.replace(" ", "\n"))
    app.open().type("Text", "my own words").upload_tokenizer("Tokenizers", tmp_path / "mine.txt")
    counts = app.token_counts()
    assert counts["mine.txt"] == 4
    for _ in range(2):
        assert (text_of(reload(app)), app.token_counts()) == ("my own words", counts)
    assert app.page.url.rstrip("/") == app.url

    # As a duplicated tab does, this one starts with a copy of the sessionStorage.
    with app.context.expect_page() as opened:
        app.page.evaluate("void open(location.href)")
    other = reload(in_page(app, opened.value))
    assert text_of(other) != "my own words" and "mine.txt" not in other.token_counts()
    other.type("Text", "another tab").page.close()

    app.go("Edit").click("Apply")
    assert "1. Add" in app.text()
    assert "1. Add" in reload(app).text() and text_of(app, "Your text") == "my own words"
    assert not app.script_errors


@pytest.mark.parametrize("cookies", ["kept", "filtered"])
def test_a_reload_keeps_what_was_changed_after_opening_a_link(visit, cookies):
    link = share(visit().open().type("Text", "as it was shared"))
    app = visit()
    if cookies == "filtered":
        setter = "{ get: () => '', set() {} }"
        app.page.add_init_script(f"Object.defineProperty(document, 'cookie', {setter})")
    app.open(link).type("Text", "as I changed it")
    assert text_of(reload(app)) == "as I changed it"
    app.page.goto("about:blank")
    assert text_of(app.open(link)) == "as it was shared"


def test_an_uploads_error_survives_a_reload_and_goes_with_the_next_keystroke(app, tmp_path):
    (tmp_path / "old.txt").write_bytes("café".encode("cp1252"))
    app.open().click("Upload text").upload("Text file, up to 10 MB", tmp_path / "old.txt")
    assert "old.txt is not UTF-8" in reload(app).text()
    app.type("Text", "mine").page.get_by_text("old.txt is not UTF-8").wait_for(state="detached")
