import json
from itertools import compress

import pytest
from tokenizers import Tokenizer

from tokcore import Editor, TokcoreError
from tokcore.vocabulary.presets import select_preset


@pytest.fixture
def bpe(sized):
    return Editor(sized("bpe"))


def test_deleting_the_strands_49_of_gpt2s_tokens(hub, check_sound):
    folder = hub("openai-community/gpt2")
    editor = Editor(folder)
    change = editor.delete_tokens([" the"])
    assert len(change.stranded) == 49 and "Ġthere" in change.stranded
    assert set(change.removed) == {"Ġthe", *change.stranded}
    after = check_sound((folder / "tokenizer.json").read_text(), editor)
    assert after.token_to_id("<|endoftext|>") == 50256 - 50
    assert after.token_to_id("the") is not None


def test_bert_without_its_unused_tokens(hub):
    editor = Editor(hub("google-bert/bert-base-uncased"))
    editor.delete_pattern(r"^\[unused\d+\]$")
    saved = Tokenizer.from_buffer(editor.export()["tokenizer.json"])
    assert saved.get_vocab_size() == 29_528
    assert saved.encode("hello").ids == [2, 6598, 3]


def test_plain_text_and_stored_spelling_name_the_same_token(bpe):
    for plain, stored in [(" the", "Ġthe"), ("é", "Ã©"), ("\n\n", "ĊĊ")]:
        assert bpe.copy().delete_tokens(plain).removed == bpe.copy().delete_tokens(stored).removed
    assert bpe.delete_tokens("é", form="stored").kept_structural == ("é",)


def test_structural_tokens_are_kept_and_reported(bpe):
    change = bpe.delete_tokens(["<|endoftext|>", "a", " bought"])
    assert change.kept_structural == ("a", "<|endoftext|>") and change.removed == ("Ġbought",)
    assert "Always kept" in change.render()


def test_no_step_removes_what_compare_calls_structural(small, family):
    editor = Editor(small(family))
    structural = select_preset(editor.source, "structural")
    editor.delete_tokens(editor.source.vocabulary.spellings, form="stored")
    kept = editor.tokenizer.vocabulary.id_of
    assert all(token in kept for token in compress(editor.source.vocabulary.spellings, structural))


def test_k_rarest_by_rank_are_the_last_merges(bpe, folder_of):
    merges = json.loads((folder_of("bpe") / "tokenizer.json").read_text())["model"]["merges"]
    last = ["".join(merge) for merge in merges[-1001:]]
    change = bpe.delete_k_least_frequent_tokens(1000, exclude=[last[-1]])
    assert set(change.removed) == set(last[:-1])
    assert "merge rank" in change.ranked_by


def test_k_rarest_by_corpus_spare_what_it_uses(bpe):
    text = "The informants bought at the Collider."
    before = [bpe.tokenizer.decode([id_]) for id_ in bpe.tokenizer.encode(text)]
    change = bpe.delete_k_least_frequent_tokens(29_000, corpus=[text])
    assert len(change.removed) == 29_000 and "corpus" in change.ranked_by
    assert [bpe.tokenizer.decode([id_]) for id_ in bpe.tokenizer.encode(text)] == before


def test_k_rarest_by_score(small):
    pieces = json.loads(small("unigram").to_str())["model"]["vocab"]
    change = Editor(small("unigram")).delete_k_least_frequent_tokens(5)
    assert set(change.removed) == {piece for piece, _ in sorted(pieces, key=lambda p: p[1])[:5]}


def test_unwanted_tokens_take_those_that_contain_them(bpe, sized):
    bpe.delete_unwanted_tokens(["ing"])
    assert not any("ing" in token for token in bpe.tokenizer.vocabulary.spellings)
    bert = Editor(sized("wordpiece"))
    assert bert.copy().delete_unwanted_tokens("#").removed == ("#", "###")
    assert {"king", "##ing"} <= set(bert.copy().delete_unwanted_tokens("ing").removed)
    assert all(token.startswith("ing") for token in bert.delete_unwanted_tokens(" ing").removed)


def test_a_script_goes_and_losing_characters_is_warned_of(small):
    editor = Editor(small("unigram"))
    change = editor.delete_scripts("cyrillic")
    assert "▁кошка" in change.removed and "▁the" not in change.removed
    assert "unknown token" in change.warnings[0]


def test_overlap_with_a_dict_a_list_and_a_tokenizer(bpe, small, sized, folder_of):
    ours = Tokenizer.from_file(str(folder_of("bpe") / "tokenizer.json")).get_vocab()
    other = small("byte-level")
    theirs = other.get_vocab()
    shared = sorted(ours.keys() & theirs.keys(), key=ours.get)
    for vocab in (theirs, list(theirs), other):
        assert bpe.get_overlapping_tokens(vocab) == shared
    assert bpe.get_overlapping_tokens([" cat", "Ġdog", "no such"]) == ["Ġdog", "Ġcat"]
    across = bpe.get_overlapping_tokens(sized("wordpiece"))
    assert "Ġthe" in across and "ing" in across and "Ġing" in across and "ĠThe" not in across
    change = bpe.delete_overlaps(theirs)
    assert set(shared) <= {*change.removed, *change.kept_structural}


def test_overlapping_merges_in_any_spelling(bpe):
    given = ["Ġth e", ("h", "e"), " th e", [" ", "a"], "q qq"]
    assert bpe.get_overlapping_merges(given) == [("Ġ", "a"), ("Ġth", "e"), ("h", "e")]
    assert len(bpe.get_overlapping_merges(bpe.tokenizer)) == 29_744


def test_inappropriate_merges(bpe):
    vocab = bpe.tokenizer.vocabulary.id_of
    assert bpe.delete_inappropriate_merges(list(vocab)).summary == "changes nothing"
    change = bpe.delete_inappropriate_merges([token for token in vocab if token != "Ġthe"])
    assert {"Ġthe", "Ġtheme"} <= set(change.removed)
    assert all(token.startswith("Ġthe") for token in change.removed)
    assert len(change.removed) == change.merges_removed


def test_a_dangling_merge_in_the_source_is_left_out(small, tmp_path):
    spec = json.loads(small("byte-level").to_str())
    spec["model"]["merges"].append(["no", "such"])
    (tmp_path / "tokenizer.json").write_text(json.dumps(spec))
    editor = Editor(tmp_path / "tokenizer.json")
    assert "1 dangling" in editor.report().notes[0]
    assert (
        editor.tokenizer.encode("the", add_special_tokens=True)
        == small("byte-level").encode("the").ids
    )


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (
            lambda e: e.delete_tokens([" the", "bought"]),
            "no token 'bought'. Did you mean ' bought'",
        ),
        (lambda e: e.delete_tokens([5]), "is a string"),
        (lambda e: e.delete_tokens("\ud800"), "surrogate|valid string"),
        (lambda e: e.delete_k_least_frequent_tokens(29_745), "at most 29,744"),
        (lambda e: e.delete_k_least_frequent_tokens(-1), "for k, the value must be greater"),
        (
            lambda e: e.delete_k_least_frequent_tokens(1.5),
            "for k, the value must be a valid integer",
        ),
        (lambda e: e.delete_k_least_frequent_tokens(1, exclude=["zzzzq"]), "no token 'zzzzq'"),
        (lambda e: e.delete_unwanted_tokens([""]), "No token contains"),
        (lambda e: e.delete_pattern("("), r"'\(' is not a valid regular expression: missing"),
        (lambda e: e.delete_pattern("*ing"), r"write \.\* for any text"),
        (lambda e: e.delete_pattern("^Ġ"), "without a leading space"),
        (lambda e: e.delete_scripts("Klingon"), "Klingon"),
        (lambda e: e.trim_to_corpus(["a cat"], size=100), "smallest size is 257"),
        (lambda e: e.trim_to_corpus(["a cat"], size=60_000), "has 30,001 tokens"),
        (lambda e: e.trim_to_corpus(["a cat"], size=900, coverage=0.5), "not both"),
        (lambda e: e.trim_to_corpus(["a cat"], coverage=99), "less than or equal to 1"),
        (lambda e: e.undo(), "no step"),
    ],
)
def test_a_refusal_says_why_and_changes_nothing(bpe, edit, message):
    with pytest.raises(TokcoreError, match=message):
        edit(bpe)
    assert bpe.changes == () and bpe.tokenizer.vocab_size == 30_001


def test_a_slow_pattern_is_stopped(small, monkeypatch):
    monkeypatch.setattr("tokcore.edit.deletion.PATTERN_SECONDS", 1)
    editor = Editor(small("wordpiece"))
    editor.add_tokens("a" * 60 + "b")
    with pytest.raises(TokcoreError, match="was stopped"):
        editor.delete_pattern("^(a|aa)+$")


def test_a_token_is_deleted_by_the_label_that_tables_show(tokenizer):
    editor = Editor(tokenizer("llama3"))

    def deleted(label, form="label"):
        change = editor.copy().delete_tokens([label], form=form)
        return {*change.removed, *change.kept_structural} - set(change.stranded)

    assert deleted("␣London") == deleted("␣London", "auto") == {"ĠLondon"}
    assert deleted(r".\n\n") == {".ĊĊ"} and deleted("␣␣␣␣␣") == {"ĠĠĠĠĠ"}
    assert deleted(r"\xe5\xae") == {"å®"}
    assert deleted(r"\n") == {"Ċ"}
    assert deleted(r"\\n") == deleted(r"\n", "auto") == {r"\n"}


def test_labels_work_in_every_kind_of_vocabulary(small, family):
    editor = Editor(small(family))
    for delete in (Editor.delete_tokens, Editor.delete_unwanted_tokens):
        by_label = delete(editor.copy(), ["␣the"], form="label")
        assert by_label.removed == delete(editor.copy(), [" the"]).removed != ()


def test_no_message_shows_a_token_in_the_byte_alphabet(tokenizer):
    editor = Editor(tokenizer("llama3"))
    with pytest.raises(TokcoreError, match="'室␣the' cannot be added"):
        editor.add_merges([("室", " the")])
    assert "室" in editor.delete_unwanted_tokens(["室"]).render()
    assert "å®" not in editor.report().render()
