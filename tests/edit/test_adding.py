import json

import pytest
from tokenizers import Tokenizer

from tokcore import Editor, TokcoreError

GPT2, BERT, T5 = "openai-community/gpt2", "google-bert/bert-base-uncased", "google-t5/t5-small"
WORDS = [" hyperkalaemia", " Straßenbahn", " электричка", " się", " čas", " 心肌梗死", " 🫀🫁"]


def saved(editor):
    return Tokenizer.from_buffer(editor.export()["tokenizer.json"])


@pytest.mark.parametrize("name", [GPT2, "llama3", T5])
def test_new_tokens_are_emitted_in_any_script_and_move_no_id(tokenizer, flores, name):
    source = tokenizer(name)
    editor = Editor(source)
    change = editor.add_tokens(WORDS)
    after = saved(editor)
    for word in WORDS:
        ids = after.encode(f"an{word}", add_special_tokens=False).ids
        assert after.decode(ids[-1:]).strip() == word.strip()
    assert source.vocabulary.id_of.items() <= after.get_vocab().items()
    assert min(map(after.token_to_id, change.added)) == source.vocabulary.max_id + 1
    assert len(after.get_added_tokens_decoder()) == len(source.pipeline.added_tokens)
    text = " ".join(flores("fra_Latn")[:20])
    assert after.encode(text, add_special_tokens=False).ids == source.encode(text)


def test_intermediate_pieces_and_old_ids_are_listed(tokenizer, hub):
    before = Tokenizer.from_file(str(hub(GPT2) / "tokenizer.json"))
    assert before.encode(" myocardial").tokens == ["Ġmy", "ocard", "ial"]
    editor = Editor(tokenizer(GPT2))
    change = editor.add_tokens(["Ġmyocardial", " the"])
    assert change.added == ("Ġmyocard", "Ġmyocardial") and change.intermediate == ("Ġmyocard",)
    assert change.notes == ("Already in the vocabulary: ' the'.",)
    assert list(editor.id_map().new_tokens[-1].old_ids) == before.encode(" myocardial").ids


def test_ids_with_gaps_stay_where_they_are(tokenizer):
    editor = Editor(tokenizer("p50k_base"))
    editor.add_tokens(" myocardial")
    assert saved(editor).token_to_id("<|endoftext|>") == 50256


def test_wordpiece_adds_what_the_normalizer_gives(tokenizer):
    editor = Editor(tokenizer(BERT))
    change = editor.add_tokens(["Myocardial", "##ectomies"])
    assert set(change.added) == {"myocardial", "##ectomies"} and "normalizer" in change.notes[0]
    tokens = saved(editor).encode("Myocardial tubectomies").tokens
    assert tokens[1] == "myocardial" and saved(editor).encode("xectomies").tokens[2] == "##ectomies"


def test_a_unigram_piece_without_a_space_is_emitted(tokenizer):
    editor = Editor(tokenizer(T5))
    assert "starts with a space" in editor.add_tokens("myocardial").notes[0]
    assert "myocardial" in saved(editor).encode("myocardial").tokens


@pytest.mark.parametrize(
    ("name", "token", "reason"),
    [
        (GPT2, "New York", "pre-tokenizer cuts it into 'New', ' York'"),
        (GPT2, "covid19", "pre-tokenizer cuts it into 'covid', '19'"),
        (GPT2, "", "1 to 256 characters"),
        (GPT2, "a<|endoftext|>", "added token"),
        (BERT, "covid-19", "pre-tokenizer cuts"),
        (BERT, "心肌", "pre-tokenizer cuts"),
        (BERT, "a" * 101, "1 to 100 characters"),
        (BERT, "\u200b", "never lets it through"),
        (T5, " heart attack", "pre-tokenizer cuts"),
    ],
)
def test_a_token_that_could_never_be_emitted_is_refused(tokenizer, name, token, reason):
    editor = Editor(tokenizer(name))
    with pytest.raises(TokcoreError, match=reason):
        editor.add_tokens([" myocardial", token])
    assert editor.changes == ()


def test_merges_add_their_results(tokenizer):
    editor = Editor(tokenizer(GPT2))
    change = editor.add_merges(["Ġmy ocard", ("Ġmyocard", "ial"), "h e"])
    assert change.added == ("Ġmyocard", "Ġmyocardial") and change.merges_added == 2
    assert saved(editor).encode(" myocardial").ids == [50258]


def test_a_merge_that_earlier_ones_get_ahead_of_still_gives_its_token(tokenizer):
    editor = Editor(tokenizer(GPT2))
    assert "Earlier merges" in editor.add_merges([("Ġth", "ez")]).notes[0]
    assert saved(editor).encode(" thez").tokens == ["Ġthez"]


@pytest.mark.parametrize(
    ("name", "merge", "reason"),
    [
        (GPT2, "zzzzq a", "no token 'zzzzq'"),
        (GPT2, "a b c", "two tokens"),
        (GPT2, ("ĠNew", "ĠYork"), "pre-tokenizer cuts"),
        (BERT, "a b", "Only BPE"),
    ],
)
def test_an_impossible_merge_is_refused(tokenizer, name, merge, reason):
    with pytest.raises(TokcoreError, match=reason):
        Editor(tokenizer(name)).add_merges([merge])


def test_adding_after_a_reload_collides_with_nothing(small):
    first = Editor(small("ranks"))
    first.add_tokens(" theatre")
    second = Editor(saved(first))
    second.add_tokens(" stationer")
    spec = json.loads(second.export()["tokenizer.json"])
    assert saved(first).get_vocab().items() <= saved(second).get_vocab().items()
    assert all(spec["model"]["vocab"][t["content"]] == t["id"] for t in spec["added_tokens"])


@pytest.mark.parametrize("name", [GPT2, T5])
@pytest.mark.parametrize("word", ["心肌梗死", "ペニシリン", "ยาชา"])
def test_a_word_of_a_script_without_spaces_is_emitted_inside_a_text(tokenizer, name, word):
    editor = Editor(tokenizer(name))
    editor.add_tokens([word], as_words=True)
    after = saved(editor)
    for text in (f"a{word}", f"a {word}"):
        ids = after.encode(text, add_special_tokens=False).ids
        assert after.decode(ids[-1:]).strip() == word
