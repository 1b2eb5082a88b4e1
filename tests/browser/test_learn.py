from tokcore.ui.glossary import entry_for
from tokcore.ui.learn.lessons import LESSONS


def test_next_leads_through_every_lesson(app):
    app.open("/learn")
    for lesson in LESSONS[1:]:
        app.click(f"Next: {lesson}")
        assert entry_for(lesson).text in app.text()
        assert app.page.locator(".notice.bad").count() == 0
    assert not app.script_errors


def test_merging_by_keyboard_grows_the_embedding_table(app):
    app.open("/learn").type("Your text", "low lower lowest").click("Byte-pair encoding")
    figures = app.page.get_by_test_id("stMetricValue")
    assert figures.all_inner_texts() == ["16", "8", f"{8 * 768:,}"]
    app.page.get_by_role("button", name="Next merge").focus()
    for _ in range(2):
        app.page.keyboard.press("Enter")
        app.idle()
    assert "Merge 2: lo + w becomes low" in app.text()
    assert figures.all_inner_texts() == ["10", "10", f"{10 * 768:,}"]
    assert app.page.locator(".pieces .marked").all_inner_texts() == ["low"] * 3


def test_the_readers_text_stays_text(app):
    app.open("/learn").type("Your text", "<b>bold</b> **too**").click("White-space splitting")
    assert app.page.locator(".pieces span").all_inner_texts() == ["<b>bold</b>", "**too**"]


def test_merges_join_runs_of_spaces(app):
    app.open("/learn").type("Your text", "a:\n    b\n    c\n    d").click("Byte-pair encoding")
    assert "␣ + ␣ becomes ␣␣" in app.click("Next merge").text()
    assert "Merges stay inside words" in app.text()


def test_the_glossary_is_searched_while_typing(app):
    app.open("/learn").page.get_by_placeholder("Search the glossary").press_sequentially("glitch")
    app.page.locator(".glossary.found").wait_for()
    assert app.idle().page.locator(".glossary dt").all_inner_texts() == ["Under-trained token"]
