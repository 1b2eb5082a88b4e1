import json
import re
import zipfile

import pytest
from transformers import AutoTokenizer

from tests.browser.sharing_steps import download, share
from tokcore import load

TERMS = ["myocardial", "infarction", "hyperkalaemia", "tachycardia", "anticoagulant"]
CASE = "After a myocardial infarction she had tachycardia and hyperkalaemia on an anticoagulant."
NOTES = [
    f"Patient {number} was {verb} with {first} and {second}; echocardiography showed {finding}."
    for number, (verb, first, second, finding) in enumerate(
        (verb, first, second, finding)
        for verb in ("admitted", "readmitted")
        for first in ("dyspnoea", "haemoptysis", "syncope")
        for second in ("bradycardia", "thrombocytopenia", "hyponatraemia")
        for finding in ("cardiomyopathy", "pericarditis", "endocarditis")
    )
]


def unzipped(path, folder):
    with zipfile.ZipFile(path) as archive:
        archive.extractall(folder / "download")
    return folder / "download"


def test_trim_xlm_r_to_german_and_english(visit, screen, hub, flores, tmp_path):
    app = visit(**screen)
    original = AutoTokenizer.from_pretrained(hub("FacebookAI/xlm-roberta-base"))
    files = [tmp_path / "deu_Latn.txt", tmp_path / "eng_Latn.txt"]
    for path in files:
        path.write_text("\n".join(flores(path.stem)), encoding="utf-8")
    text = f"{flores('deu_Latn')[0]} {flores('eng_Latn')[0]}"

    app.open("/edit").click("Trim to a corpus")
    app.choose("Tokenizer to edit", "FacebookAI/xlm-roberta-base").type("Your text", text)
    app.upload("Corpus files", *files)
    assert "from 250,002 to" in app.text() and "Your text stays at" in app.text()
    point = app.page.locator("[class*=st-key-edit-point-] button").filter(visible=True).nth(4)
    size = point.inner_text()
    point.click()
    assert f"from 250,002 to {size}" in app.idle().text()
    folder = unzipped(download(app.click("Apply"), "Tokenizer (zip)"), tmp_path)

    app.click("Open in Compare")
    app.page.get_by_role("heading", name="Compare", level=1).wait_for()
    assert "clean trim" in app.idle().text()

    trimmed = AutoTokenizer.from_pretrained(folder)
    old_to_new = json.loads((folder / "id_map.json").read_text(encoding="utf-8"))["old_to_new"]
    assert f"{len(trimmed):,}" == size
    assert trimmed(text).input_ids == [old_to_new[str(id_)] for id_ in original(text).input_ids]
    assert trimmed.unk_token_id not in trimmed(flores("jpn_Jpan")[1]).input_ids


def test_extend_llama_3_with_medical_terms(visit, screen, cli, tmp_path):
    app = visit(**screen).open("/edit")
    assert "This step adds" in app.text()
    app.type("Your text", CASE).type("Words, one per line", "\n".join(TERMS))
    counts = app.token_counts("edit")
    assert counts == {"Before": len(load("llama3").encode(CASE)), "After": len(CASE.split()) + 1}
    assert f"Your text goes from {counts['Before']} to {counts['After']} tokens" in app.text()

    (tmp_path / "notes.txt").write_text("\n".join(NOTES))
    app.click("Apply").click("Extend from a corpus").upload("Corpus files", tmp_path / "notes.txt")
    app.type("Your text", "He has endocarditis, bradycardia and thrombocytopenia.")
    assert re.search(r"Your text goes from \d+ to 8 tokens", app.text())
    assert "held out" in app.text()
    app.click("Apply")
    assert "After 2 steps" in app.text() and "No id changes" in app.text()

    folder = unzipped(download(app, "Tokenizer (zip)"), tmp_path)
    recipe = download(app, "Recipe")
    assert cli("edit", "-t", "llama3", "--recipe", recipe, "-o", tmp_path / "again").exit_code == 0
    assert load(tmp_path / "again").digest == load(folder).digest
    assert len(AutoTokenizer.from_pretrained(folder).tokenize(CASE)) == counts["After"]


@pytest.mark.usefixtures("downloaded_lineup")
def test_a_refused_step_changes_nothing_and_a_step_is_undone(app):
    app.open("/edit").click("Delete").choose("Tokenizer to edit", "r50k_base")
    field = "Tokens, one per line"
    assert "has no token '<b>no</b>'" in app.type(field, "<b>no</b>").text()
    assert not app.page.get_by_role("button", name="Apply").count()
    assert "This step removes" in app.type(field, " the").text()
    assert "After 1 step" in app.click("Apply").text()

    app.click("Delete").choose("What to delete", "The rarest tokens").type("How many", "60000")
    assert "60,000 tokens cannot be deleted" in app.text() and "After 1 step" in app.text()
    assert "After 1 step" not in app.choose("Tokenizer to edit", "p50k_base").text()
    assert "After 1 step" in app.choose("Tokenizer to edit", "r50k_base").text()
    assert "After 1 step" not in app.click("Undo").text()
    assert "After 1 step" in app.click("Redo").text() and "Redo" not in app.text()
    assert "After 1 step" not in app.click("Undo all").text()
    assert "After 1 step" in app.click("Redo").text()


@pytest.mark.usefixtures("downloaded_lineup")
def test_a_recipe_is_previewed_with_its_changes_marked(app, tmp_path):
    steps = [{"op": "delete_scripts", "scripts": ["Cyrillic"]}]
    (tmp_path / "recipe.json").write_text(json.dumps({"steps": steps}), encoding="utf-16")
    app.open("/edit").click("Replay a recipe").choose("Tokenizer to edit", "r50k_base")
    app.type("Your text", "one (я) two")
    app.upload("Recipe from an earlier edit", tmp_path / "recipe.json")
    marked = "".join(app.page.locator(".pane .lit").all_text_contents())
    assert marked == "я" * 2
    assert "After 1 step" in app.click("Apply").text()


def test_a_link_shows_a_previewed_trim_without_its_corpus(app, visit, tmp_path):
    (tmp_path / "notes.txt").write_text("\n".join(NOTES))
    app.open("/edit").click("Trim to a corpus")
    app.upload("Corpus files", tmp_path / "notes.txt")
    app.page.locator(".st-key-edit-curve .scatterlayer .point").nth(2).click(force=True)
    size = app.idle().page.get_by_label("Size", exact=True).input_value()
    answer = app.page.locator(".notice.lead").inner_text()
    assert answer.endswith(f"to {int(size):,}.")

    colleague = visit().open(share(app))
    assert colleague.page.locator(".notice.lead").inner_text() == answer
    assert "without its corpus" in colleague.text() and "notes.txt" not in colleague.text()
    assert "After 1 step" in colleague.click("Apply").text()


def test_a_phrase_is_offered_word_by_word_and_the_keyboard_keeps_its_place(app):
    app.open("/edit")
    assert "cannot be added" in app.type("Words, one per line", "myocardial infarction").text()
    assert "This step adds" in app.click("Add each word separately").text()
    assert app.page.get_by_label("Words, one per line").input_value() == "myocardial\ninfarction"
    for button, next_stop in (("Apply", "Tokenizer (zip)"), ("Undo all", "Redo")):
        app.page.get_by_role("button", name=button).press("Enter")
        app.idle().page.keyboard.press("Tab")
        assert next_stop in app.page.locator("button:focus").inner_text()


def test_what_was_left_out_stays_on_the_page_after_apply(app):
    app.open("/edit").type("Words, one per line", "hyperkalaemia\ncovid19\nheart failure")
    app.page.get_by_text("Skip those that cannot be added", exact=True).click()
    assert "This step adds 1 token." in app.idle().text()
    text = app.click("Apply").text()
    assert "After 1 step" in text and "Left out (2)" in text and "' covid', '19'" in text
    assert "one token after a space, but still split when no space precedes it" in text


def test_an_extension_names_the_pattern_and_keeping_marks_lifts_the_limit(app, visit):
    app.open("/edit").type("Your text", "हिन्दी भाषा किताबें\n" * 3)
    app.click("Extend from a corpus").page.get_by_text("The text on this page").click()
    assert "The pre-tokenizer cuts words at combining marks" in app.idle().text()
    label = "Scripts whose vowel signs and other marks should stay in their words"
    app.click("Keep a script's marks").choose(label, "Devanagari")
    assert "This step changes the pre-tokenizer" in app.text()
    app.click("Apply").click("Extend from a corpus")
    assert "cuts words" not in app.text() and "to 12 tokens" in app.text()
    assert "to 12 tokens" in visit().open(share(app)).text()


def test_an_uploads_error_goes_when_the_text_is_typed_in(app, tmp_path):
    (tmp_path / "old.txt").write_bytes("café".encode("windows-1252"))
    app.open("/edit").click("Upload text").upload("Text file, up to 10 MB", tmp_path / "old.txt")
    assert "old.txt is not UTF-8 text" in app.text()
    assert "old.txt" not in app.type("Your text", "Something else").text()
