import json

import pytest
from tokenizers import Tokenizer

from tests.made_up import sentences
from tokcore import Editor, TokcoreError

WORDS = [" hyperkalaemia", " Straßenbahn", " электричка", " się", " čas", " 心肌梗死", " 🫀🫁"]


def saved(editor):
    return Tokenizer.from_buffer(editor.export()["tokenizer.json"])


@pytest.mark.parametrize("name", ["bpe", "llama3", "unigram"])
def test_new_tokens_are_emitted_in_any_script_and_move_no_id(sized, name):
    source = sized(name)
    editor = Editor(source)
    change = editor.add_tokens(WORDS)
    after = saved(editor)
    for word in WORDS:
        ids = after.encode(f"an{word}", add_special_tokens=False).ids
        assert after.decode(ids[-1:]).strip() == word.strip()
    assert source.vocabulary.id_of.items() <= after.get_vocab().items()
    assert min(map(after.token_to_id, change.added)) == source.vocabulary.max_id + 1
    assert len(after.get_added_tokens_decoder()) == len(source.pipeline.added_tokens)
    text = " ".join(sentences("de")[:20])
    assert after.encode(text, add_special_tokens=False).ids == source.encode(text)


def test_intermediate_pieces_and_old_ids_are_listed(sized, folder_of):
    before = Tokenizer.from_file(str(folder_of("bpe") / "tokenizer.json"))
    assert before.encode(" myocardial").tokens == ["Ġmy", "oc", "ard", "ial"]
    editor = Editor(sized("bpe"))
    change = editor.add_tokens(["Ġmyocardial", " the"])
    assert change.intermediate == ("Ġmyoc", "Ġmyocard")
    assert change.added == (*change.intermediate, "Ġmyocardial")
    assert change.notes == ("Already in the vocabulary: ' the'.",)
    assert list(editor.id_map().new_tokens[-1].old_ids) == before.encode(" myocardial").ids


def test_ids_with_gaps_stay_where_they_are(small):
    spec = json.loads(small("byte-level").to_str())
    spec["model"]["vocab"] |= {"<s>": 400, "</s>": 401, "Ġzebra": 500}
    source = Tokenizer.from_str(json.dumps(spec))
    editor = Editor(source)
    editor.add_tokens(" cats")
    assert saved(editor).get_vocab() == source.get_vocab() | {"Ġcats": 501}


def test_wordpiece_adds_what_the_normalizer_gives(sized):
    editor = Editor(sized("wordpiece"))
    change = editor.add_tokens(["Myocardial", "##ectomies"])
    assert set(change.added) == {"myocardial", "##ectomies"} and "normalised" in change.notes[0]
    tokens = saved(editor).encode("Myocardial tubectomies").tokens
    assert tokens[1] == "myocardial" and saved(editor).encode("xectomies").tokens[2] == "##ectomies"


def test_a_unigram_piece_without_a_space_is_emitted(sized):
    editor = Editor(sized("unigram"))
    assert "starts with a space" in editor.add_tokens("myocardial").notes[0]
    assert "myocardial" in saved(editor).encode("myocardial").tokens


@pytest.mark.parametrize(
    ("name", "token", "reason"),
    [
        ("bpe", "New York", "pre-tokenizer splits it into 'New', ' York'"),
        ("bpe", "covid19", "pre-tokenizer splits it into 'covid', '19'"),
        ("bpe", "", "1 to 256 characters"),
        ("bpe", "a<|endoftext|>", "added token"),
        ("wordpiece", "covid-19", "pre-tokenizer splits"),
        ("wordpiece", "心肌", "pre-tokenizer splits"),
        ("wordpiece", "a" * 101, "1 to 100 characters"),
        ("wordpiece", "\u200b", "always changes or removes it"),
        ("unigram", " heart attack", "pre-tokenizer splits"),
    ],
)
def test_a_token_that_could_never_be_emitted_is_refused(sized, name, token, reason):
    editor = Editor(sized(name))
    with pytest.raises(TokcoreError, match=reason):
        editor.add_tokens([" myocardial", token])
    assert editor.changes == ()


def test_merges_add_their_results(sized):
    editor = Editor(sized("bpe"))
    change = editor.add_merges(["Ġmy oc", ("Ġmyoc", "ard"), "h e"])
    assert change.added == ("Ġmyoc", "Ġmyocard") and change.merges_added == 2
    assert saved(editor).encode(" myocard").ids == [30_002]


def test_a_merge_that_earlier_ones_get_ahead_of_still_gives_its_token(sized):
    editor = Editor(sized("bpe"))
    assert "Existing merges" in editor.add_merges([("Ġth", "ez")]).notes[0]
    assert saved(editor).encode(" thez").tokens == ["Ġthez"]


@pytest.mark.parametrize(
    ("name", "merge", "reason"),
    [
        ("bpe", "zzzzq a", "no token 'zzzzq'"),
        ("bpe", "a b c", "two tokens"),
        ("bpe", ("ĠNew", "ĠYork"), "pre-tokenizer splits"),
        ("wordpiece", "a b", "Only BPE"),
    ],
)
def test_an_impossible_merge_is_refused(sized, name, merge, reason):
    with pytest.raises(TokcoreError, match=reason):
        Editor(sized(name)).add_merges([merge])


def test_adding_after_a_reload_collides_with_nothing(small):
    first = Editor(small("ranks"))
    first.add_tokens(" theatre")
    second = Editor(saved(first))
    second.add_tokens(" stationer")
    spec = json.loads(second.export()["tokenizer.json"])
    assert saved(first).get_vocab().items() <= saved(second).get_vocab().items()
    assert all(spec["model"]["vocab"][t["content"]] == t["id"] for t in spec["added_tokens"])


@pytest.mark.parametrize("name", ["bpe", "unigram"])
@pytest.mark.parametrize("word", ["心肌梗死", "ペニシリン", "ยาชา"])
def test_a_word_of_a_script_without_spaces_is_emitted_inside_a_text(sized, name, word):
    editor = Editor(sized(name))
    editor.add_tokens([word], as_words=True)
    after = saved(editor)
    for text in (f"a{word}", f"a {word}"):
        ids = after.encode(text, add_special_tokens=False).ids
        assert after.decode(ids[-1:]).strip() == word
