import re

from tokcore.sharing.snapshot import Snapshot
from tokcore.sharing.summary import content_items, contents


def test_the_sharer_is_told_of_text_files_and_private_tokenizers(uploaded, tokenizer):
    state = {"text": "x" * 1500, "check": {"config": [{"name": "config.json", "digest": "0"}]}}
    said = contents(Snapshot("build", state, {"a": uploaded, "b": tokenizer("llama3")}))
    for part in ("1,500 characters", "copy of config.json", "files of mine", "version of Llama 3"):
        assert part in said


def test_a_corpus_is_named_only_where_one_was_used():
    assert "corpus" in contents(Snapshot("corpus", {"report": {"documents": 2}}))
    assert "corpus" not in contents(Snapshot("analyze", {"report": {"budget": 2}}))


def test_a_step_is_listed_with_what_was_entered():
    steps = [{"op": "add_tokens", "tokens": ["Acme", "merger"], "as_words": True}]
    assert re.search(r"add tokens \(Acme.* merger\)", contents(Snapshot("edit", {"steps": steps})))


def test_every_value_is_listed_whatever_its_field():
    state = {"chat": "a\nb", "later": {"pattern": "^x", "strict": True, "sizes": [0, 7]}}
    assert content_items(Snapshot("analyze", state)) == [
        "the whole “chat” box: “a b” (3 characters)",
        "the settings: pattern = ^x, strict = on, sizes = 0, sizes = 7",
    ]


def test_settings_are_named_as_on_the_page():
    state = {"reference": "eng_Latn", "languages": ["hin_Deva"], "ranked_by": 0}
    assert contents(Snapshot("languages", state)) == (
        "the settings: compared with = English, languages = Hindi, ranked by tokenizer number = 1."
    )


def test_a_steps_numbers_are_named():
    steps = [{"op": "trim", "revision": 2, "size": 300}]
    assert contents(Snapshot("edit", {"steps": steps})) == "the applied steps: trim (size = 300)."
