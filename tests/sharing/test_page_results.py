"""What a link holds of a corpus, and when there is no link."""

import json
import re

import pytest

from tests.sharing.pages import Tab, tiny
from tokcore import TokcoreError
from tokcore.documents.files import Upload
from tokcore.sharing.summary import contents
from tokcore.ui.shell.registry import registry
from tokcore.ui.shell.state import shown

UNLOADABLE = "not a tokenizer!"
LINES = "\n".join(f"the cats sat on {number} mats, and the cat ran" for number in range(400))


def spelt(number):
    return "".join(chr(ord("k") + int(digit)) for digit in f"{number:03}")


def log(records):
    """Each record has an id and a costly word of its own."""
    rows = (
        {
            "id": f"zqid{spelt(number)}qz",
            "team": f"zqteam{spelt(number % 3)}qz",
            "text": f"zq{spelt(number)}qz " * (number + 1),
        }
        for number in range(records)
    )
    return "\n".join(map(json.dumps, rows))


@pytest.mark.parametrize("window", [None, "512", "64"])
def test_a_corpus_link_holds_only_the_words_and_ids_on_its_page(store, window):
    tab = Tab("corpus").set(tokenizers=["llama3", "llama4"], by="team", window=window)
    shared = tab.upload_corpus("payroll.jsonl", log(130)).run().share()
    held, seen = (set(re.findall(r"zq[a-z]+qz", text)) for text in (shared.content, tab.visible()))
    assert held == seen and len(held) > 10
    assert "“payroll.jsonl”" in contents(shared.snapshot)
    receiver = tab.receiver()
    assert receiver.answers() == tab.answers() == receiver.receiver().answers()


@pytest.mark.parametrize(
    ("page", "fields", "name", "content"),
    [
        ("corpus", {"tokenizers": ["llama3"]}, "broken.jsonl", '{"text": "a"}\n{'),
        ("corpus", {"tokenizers": ["llama3"], "window": "vast"}, "notes.txt", LINES),
        ("corpus", {"tokenizers": []}, "notes.txt", LINES),
        ("build", {}, "notes.txt", LINES),
        ("compare", {"other": "llama3"}, "broken.jsonl", '{"text": "a"}\n{'),
        ("edit", {"action": "trim"}, "broken.jsonl", '{"text": "a"}\n{'),
    ],
    ids=range(6),
)
def test_a_corpus_without_a_result_gives_no_link(store, page, fields, name, content):
    tab = Tab(page).set(**fields).upload_corpus(name, content).run()
    with pytest.raises(TokcoreError, match=f"no result for {name}"):
        tab.share()
    assert store.shares() == []


def test_a_tokenizer_that_failed_to_load_is_left_out(store):
    tab = Tab("languages").set(tokenizers=[UNLOADABLE, "llama3", "llama4"], ranked_by=1).run()
    assert list(tab.share().snapshot.tokenizers) == ["llama3", "llama4"]
    assert tab.do(shown).left_out == [UNLOADABLE]
    assert tab.receiver().answers() == tab.answers()


@pytest.mark.parametrize(
    ("page", "fields"),
    [("compare", {"other": UNLOADABLE}), ("analyze", {"tokenizers": [UNLOADABLE]})],
)
def test_a_page_that_lacks_its_tokenizer_does_not_share_the_example(store, page, fields):
    with pytest.raises(TokcoreError, match=f"no result for {UNLOADABLE}"):
        Tab(page).set(**fields).run().share()


def test_a_build_link_keeps_the_user_dictionary(store):
    plain = Tab("build").set(mode="word", size=500, trial="再用它训练").run()
    dictionary = [Upload(name="terms.txt", data="再用它\n".encode())]
    before = plain.answers()
    tab = plain.set(dictionary=dictionary).run()
    assert tab.receiver().answers() == tab.answers() != before
    assert "a full copy of terms.txt" in contents(tab.share().snapshot)


def test_a_build_link_holds_its_result_and_names_the_corpus(store):
    tab = Tab("build").set(size=100).upload_corpus("diary.txt", LINES).run()
    tab.app.button(key="build-start").click()
    shared = tab.run().share()
    assert "“diary.txt”" in contents(shared.snapshot)
    assert "cats sat on" not in shared.content
    assert tab.receiver().answers() == tab.answers()


def test_a_previewed_trim_travels_only_while_its_form_is_open(store):
    tab = Tab("edit")
    tab.set(tokenizer=tab.do(lambda: registry().add(tiny("mine"))), action="trim")
    shared = tab.upload_corpus("notes.txt", LINES).run().share()
    assert "how often a corpus uses each token" in contents(shared.snapshot)
    assert tab.receiver().share().snapshot.state["from_corpus"]["op"] == "trim"
    state = tab.set(action="add").run().share().snapshot.state
    assert not {"from_corpus", "curve"} & set(state)


TRANSLATIONS = (
    "Key;English (UK);German;Reviewer\r\n"
    "zqkey;Good day, all;Guten Tag;zqreviewer\r\n"
    "zqkey;zqunreleased;;zqreviewer\r\n"
    "zqkey;See you soon;Bis bald;zqreviewer\r\n"
)


def languages_with(data, **fields):
    files = [Upload("strings.csv", data)]
    return Tab("languages").set(tokenizers=["llama3"], source="files", files=files, **fields).run()


def test_a_languages_link_holds_only_the_measured_sentences(store):
    tab = languages_with(TRANSLATIONS.encode("utf-16"), sentence=2)
    shared = tab.share()
    assert "Bis bald" in shared.content and "zq" not in shared.content.replace("\0", "")
    assert "every sentence that was measured in strings.csv" in contents(shared.snapshot)
    receiver = tab.receiver()
    assert "Columns left out: Key and Reviewer" in receiver.visible()
    assert receiver.answers() == tab.answers() == receiver.receiver().answers()


def test_a_table_that_cannot_be_read_gives_no_link(store):
    with pytest.raises(TokcoreError, match="could not be read"):
        languages_with(b"name,salary\nzq,1\n").share()
