from tokcore.sharing.snapshot import Snapshot
from tokcore.sharing.summary import contents


def test_the_sharer_is_told_of_text_files_and_private_tokenizers(uploaded, tokenizer):
    state = {"text": "x" * 1500, "check": {"config": [{"name": "config.json", "digest": "0"}]}}
    said = contents(Snapshot("build", state, {"a": uploaded, "b": tokenizer("llama3")}))
    for part in ("1,500 characters", "copy of config.json", "files of mine", "version of Llama 3"):
        assert part in said


def test_a_corpus_is_named_only_where_one_was_used():
    assert "corpus" in contents(Snapshot("corpus", {"report": {"documents": 2}}))
    assert "corpus" not in contents(Snapshot("analyze", {"report": {"budget": 2}}))
