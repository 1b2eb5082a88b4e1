import json


def test_search_explain_and_health(app, hub, tmp_path):
    app.open("/inspect")
    assert "Llama 3 is a byte-level BPE tokenizer of 128,256 tokens" in app.text()
    assert "11 tokens (CSV)" in app.type("Text or id", "127000..127010").text()
    assert (
        "No token matches"
        in app.choose("Script", "Japanese hiragana").type("Text or id", "cat").text()
    )

    spec = json.loads((hub("google-bert/bert-base-uncased") / "tokenizer.json").read_bytes())
    spec["post_processor"]["special_tokens"]["[SEP]"]["ids"] = [7]
    (tmp_path / "stale.json").write_text(json.dumps(spec))
    app.upload_tokenizer("Tokenizer", tmp_path / "stale.json").type("Word or phrase", "Tokenizers")
    assert "It fails 1 check: special-token ids" in app.text()
    assert "[SEP] is added as 7 but has the id 102" in app.text()
    assert "token │ ##izer │ ##s" in app.text()
    assert not app.script_errors
