import json

import pytest

from tests.browser.sharing_steps import share
from tokcore.sharing.links import read_link

TITLES = {"counts": "Token counts"}


def section(app, name):
    """Opens it if need be."""
    opened = app.page.locator(f".st-key-section-{name}")
    if not opened.count():
        app.page.locator(".st-key-sections").get_by_text(TITLES.get(name, name.title())).click()
        app.idle()
    return opened.inner_text()


def downloaded(app, kind):
    # By key, since a sample's button is called JSON too.
    button = app.page.locator(f".st-key-efficiency-{kind} button").first
    if not button.is_visible():
        app.click("Download")
    with app.page.expect_download() as started:
        button.click()
    return started.value.path().read_text("utf-8")


@pytest.mark.usefixtures("downloaded_lineup")
def test_why_hindi_costs_more_and_which_model_fits_a_budget_reaches_a_colleague(visit, screen):
    app = visit(**screen)
    app.open("/").click("Hindi support")
    assert "Hindi needs an estimated" in section(app, "counts")
    app.click("Use the sample's English version")
    assert "as many tokens as its English version" in section(app, "counts")
    assert "A token of GPT-4 holds" in section(app, "counts")
    assert "Multilingual tax" in section(app, "inefficiencies")

    section(app, "recommendation")
    app.type("Requests", "100000").type("Budget, $", "2")
    assert "None fits" in section(app, "recommendation")
    app.click("Models and prices").choose("Model for GPT-4o", "OpenAI: gpt-4o-mini")
    assert "use the GPT-4o tokenizer with gpt-4o-mini" in section(app, "recommendation")
    app.click("Models and prices")
    report = json.loads(downloaded(app, "JSON"))
    assert report["recommendation"]["summary"] in section(app, "recommendation")
    assert "gpt-4o-mini" in [row["model"] for row in report["models"]["rows"]]
    assert "Window used" in downloaded(app, "Markdown")
    app.page.keyboard.press("Escape")

    sections = {name: section(app.idle(), name) for name in ("recommendation", "cost", "counts")}
    colleague = visit(width=screen["width"], dark=not screen["dark"]).open(share(app))
    for name, text in sections.items():
        assert section(colleague, name).split() == text.split()


def test_an_english_version_is_not_applied_to_another_text(app, flores):
    app.open("/").click("Hindi support").click("Token counts")
    app.click("Use the sample's English version").type("Text", flores("hin_Deva")[0])
    assert "an estimated" in section(app, "counts")
    assert "The text has changed" in app.text()


def test_a_link_leaves_behind_the_english_version_of_an_earlier_text(app):
    app.open("/").click("Hindi support").click("Token counts")
    app.type("English version", "The merger is on Friday.")
    assert "merger" in str(read_link(share(app)).state)
    app.page.keyboard.press("Escape")
    assert "merger" not in str(read_link(share(app.idle().click("Prose"))).state)


def test_the_table_of_models_follows_a_budget_and_an_own_price_changes_the_advice(app):
    app.open("/").click("Hindi support").click("Models").type("Budget, $", "0.02")
    assert "llama4-scout-17b-instruct is the cheapest" in section(app, "models")
    assert "Models within the budget of $0.02: 1." in section(app, "models")
    app.click("Cost").click("Models and prices")
    price = app.page.get_by_label("Input, $ per million").last
    price.fill("0.001")
    price.blur()
    assert "your own price" in section(app.idle(), "cost")
    assert "use the Llama 3 tokenizer with" in section(app, "recommendation")


def test_training_runs_on_request_and_not_for_the_next_text(app, flores):
    text = "\n".join(flores("amh_Ethi")[:300])
    app.open("/").type("Text", text).click("Recommendation").click("Training data")
    assert "has not been tested" in app.text()
    assert "A custom tokenizer would help" in app.click("Train custom tokenizers").text()
    assert "has not been tested" in app.type("Text", text + "!").text()


def test_an_empty_text_and_markup_in_a_text_are_shown_plainly(app):
    assert "nothing to recommend" in section(app.open("/").click("Clear"), "recommendation")
    app.type("Text", "".join(f"{n} <b>x</b>\n" for n in "abcd"))
    assert "<b" in section(app, "inefficiencies").replace("·", "")
    assert not app.page.locator(".st-key-section-inefficiencies").locator("b", has_text="x").count()


def test_the_tables_fit_a_phone(visit):
    phone = visit(width=390).open("/").click("Hindi support").click("Token counts")
    phone.click("Use the sample's English version").click("Cost").type("Reply, tokens", "200")
    phone.type("Requests", "100000").type("Budget, $", "50")
    for sample in "Hindi support", "Mixed languages":
        phone.click(sample)
        for name in "counts", "recommendation", "cost":
            section(phone, name)
            tables = phone.page.locator(".report-table")
            extra = tables.evaluate_all("all => all.map(one => one.scrollWidth - one.clientWidth)")
            assert set(extra) == {0}, name
