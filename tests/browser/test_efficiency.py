import json

from tests.browser.sharing_steps import share
from tokcore.sharing.links import read_link


def section(app, name):
    return app.page.locator(f".st-key-report-{name}").inner_text()


def downloaded(app, kind):
    # By key, since a sample's button is called JSON too.
    with app.page.expect_download() as started:
        app.page.locator(f".st-key-efficiency-{kind} button").first.click()
    return started.value.path().read_text("utf-8")


def test_why_hindi_costs_more_and_which_model_fits_a_budget_reaches_a_colleague(visit, screen):
    app = visit(**screen)
    app.open("/").click("Hindi support")
    assert "Hindi takes an estimated" in section(app, "lead")
    app.click("Use the sample's English version")
    assert "the tokens of its English version" in section(app, "lead")
    assert "a token of GPT-4 holds" in section(app, "lead")
    assert "Multilingual tax" in section(app, "inefficiencies")

    app.type("Requests", "100000").type("Budget, $", "2")
    assert section(app, "lead").startswith("None fits")
    app.click("Models and prices").choose("Model for GPT-4o", "OpenAI: gpt-4o-mini")
    assert "use the GPT-4o tokenizer with gpt-4o-mini" in section(app, "lead")
    report = json.loads(downloaded(app, "JSON"))
    assert report["recommendation"]["summary"] in section(app, "recommendation")
    assert "Recommendation" in downloaded(app, "Markdown")

    sections = {name: section(app, name) for name in ("lead", "counts", "cost", "recommendation")}
    colleague = visit(width=screen["width"], dark=not screen["dark"]).open(share(app))
    for name, text in sections.items():
        assert section(colleague, name).split() == text.split()


def test_an_english_version_is_not_applied_to_another_text(app, flores):
    app.open("/").click("Hindi support").click("Use the sample's English version")
    app.type("Text", flores("hin_Deva")[0])
    assert "an estimated" in section(app, "lead")
    assert "The text has changed" in section(app, "english")


def test_a_link_leaves_behind_the_english_version_of_an_earlier_text(app):
    app.open("/").click("Hindi support").type("English version", "The merger is on Friday.")
    assert "merger" in str(read_link(share(app)).state)
    app.page.keyboard.press("Escape")
    assert "merger" not in str(read_link(share(app.idle().click("Prose"))).state)


def test_an_own_price_and_a_suggested_model_change_the_advice(app):
    app.open("/").click("Hindi support").type("Budget, $", "0.02")
    app.page.locator(".st-key-report-use-0 button").click()
    assert "within the budget of $0.02" in section(app.idle(), "lead")
    app.click("Models and prices")
    price = app.page.get_by_label("Input, $ a million").last
    price.fill("0.001")
    price.blur()
    assert "use the Llama 3 tokenizer with" in section(app.idle(), "lead")
    assert "your own price" in section(app, "cost")


def test_training_runs_on_request_and_not_for_the_next_text(app, flores):
    text = "\n".join(flores("amh_Ethi")[:300])
    assert "not measured until you ask" in section(app.open("/").type("Text", text), "custom")
    assert "A custom tokenizer would help" in section(
        app.click("Train custom tokenizers"), "custom"
    )
    assert "not measured until you ask" in section(app.type("Text", text + "!"), "custom")


def test_an_empty_text_and_markup_in_a_text_are_shown_plainly(app):
    assert "nothing to recommend" in section(app.open("/").click("Clear"), "lead")
    app.type("Text", "".join(f"{n} <b>x</b>\n" for n in "abcd"))
    assert "<b" in section(app, "inefficiencies").replace("·", "")
    assert not app.page.locator(".st-key-report-inefficiencies").locator("b", has_text="x").count()


def test_the_tables_fit_a_phone(visit):
    phone = visit(width=390).open("/").click("Hindi support")
    phone.click("Use the sample's English version").type("Reply, tokens", "200")
    phone.type("Requests", "100000").type("Budget, $", "50")
    for sample in "Hindi support", "Mixed languages":
        tables = phone.click(sample).page.locator(".report-table")
        overflows = tables.evaluate_all("all => all.map(one => one.scrollWidth - one.clientWidth)")
        assert set(overflows) == {0}
