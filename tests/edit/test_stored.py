"""Recipes and a link that the first release made, with the results that it gave for them."""

import hashlib
import json
from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest

from tokcore import Editor
from tokcore.ui.shell.folders import SHELL

STORED = Path(__file__).parent / "stored"
RESULTS = json.loads((STORED / "results.json").read_bytes())


@pytest.mark.parametrize("name", RESULTS["recipes"])
def test_a_recipe_gives_the_same_tokenizer(sized, name):
    editor = Editor(sized(name))
    editor.replay(STORED / f"{name}.json")
    spec = json.dumps(json.loads(editor.export()["tokenizer.json"]), sort_keys=True)
    assert hashlib.sha256(spec.encode()).hexdigest() == RESULTS["recipes"][name]


def test_a_phrase_that_an_old_step_joins_is_warned_of(sized):
    changes = Editor(sized("wordpiece")).replay(STORED / "wordpiece.json")
    assert "heartfailure" in changes[0].added and changes[2].removed == ("into",)
    assert "'in to'" in changes[2].warnings[0] and "one word" in changes[2].warnings[0]


def test_an_old_overlap_on_another_tokenizer_says_what_it_holds(sized):
    action = Editor(sized("llama3")).replay(STORED / "bpe.json")[2].action
    assert "the overlap of" in action


def test_a_link_gives_its_applied_and_its_previewed_step_until_the_list_changes():
    link = RESULTS["link"]
    app = AppTest.from_file(SHELL, default_timeout=120)
    app.query_params["s"] = link["url"].partition("=")[2]

    def shown():
        return " ".join(each.proto.body for each in app.get("html"))

    app.run()
    assert f"from {link['size_applied']:,} to {link['size_previewed']:,}" in shown()
    app.switch_page("../../../pages/edit.py")
    next(area for area in app.text_area if area.value == "bradycardia").set_value("tachycardia")
    app.run()
    assert f"from {link['size_applied']:,} to {link['size_applied'] + 1:,}" in shown()
