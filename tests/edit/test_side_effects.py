"""An edit does only what was asked, and says what it does not do."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from tokenizers import Regex, Tokenizer, models, pre_tokenizers

from tokcore import Editor, TokcoreError
from tokcore.edit.steps import AddTokens, read_recipe

TERMS = ["thrombocytopenia", "neutropenia", "haemoglobin", "bradycardia", "tachycardia"]


def saved(editor):
    return Tokenizer.from_buffer(editor.export()["tokenizer.json"])


def test_whole_words_need_no_pieces_where_merges_are_skipped(sized):
    source, editor = sized("llama3"), Editor(sized("llama3"))
    change = editor.add_tokens(TERMS, as_words=True)
    assert (len(change.added), change.merges_added, change.intermediate) == (5, 0, ())
    other = "The thrombosis, haemoglobins and the haemorrhage were seen by bradley. " * 3000
    assert editor.tokenizer.encode(other) == source.encode(other)
    text = other + " " + " ".join(TERMS)
    ids = editor.tokenizer.encode(text)
    assert ids == saved(editor).encode(text, add_special_tokens=False).ids
    assert min(ids[-5:]) > source.vocabulary.max_id


@given(st.lists(st.text("thearns", min_size=2, max_size=7), min_size=2, max_size=6))
def test_no_other_word_changes_where_merges_are_skipped(small, words):
    before, editor = small("ranks"), Editor(small("ranks"))
    editor.add_tokens(words[1:], as_words=True)
    if words[0] not in words[1:]:
        text = f"{words[0]} {words[0]}"
        assert saved(editor).encode(text).ids == before.encode(text).ids


def test_a_part_of_a_word_still_gets_its_merges(small):
    editor = Editor(small("ranks"))
    editor.add_tokens("xyz")
    assert "xyz" in saved(editor).encode("qxyzq").tokens


def test_a_term_with_digits_changes_other_numbers_only_with_a_warning():
    """As in Gemma, single characters have the highest ids and no token joins two digits."""
    tokens = ["▁C", "▁CO", "▁COV", *"▁COV-.0123456789"]
    merges = [("▁", "C"), ("▁C", "O"), ("▁CO", "V")]
    before = Tokenizer(models.BPE({token: n for n, token in enumerate(tokens)}, merges))
    before.pre_tokenizer = pre_tokenizers.Metaspace()
    editor = Editor(before)
    assert not editor.add_tokens(["COV-19", "CO-17"], as_words=True).warnings
    assert saved(editor).encode("COV-19").tokens == ["▁COV-19"]
    assert saved(editor).encode("1990-1991").ids == before.encode("1990-1991").ids
    assert "Other numbers" in editor.add_tokens(["3.14"], as_words=True).warnings[0]


def test_pieces_are_fewer_than_from_the_left_and_their_words_are_listed(sized):
    source, editor = sized("bpe"), Editor(sized("bpe"))
    from_left = editor.copy().apply(AddTokens(tokens=TERMS, as_words=True))
    change = editor.add_tokens(TERMS, as_words=True)
    assert len(change.intermediate) < len(from_left.intermediate)
    assert "bradley" in from_left.affected_words and "bradley" not in change.affected_words
    assert 0 < len(change.affected_words) < len(from_left.affected_words)
    after = saved(editor)
    assert all(after.encode(f" {w}").ids != source.encode(f" {w}") for w in change.affected_words)
    assert change.affected_words[0] in change.render()


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda e: e.add_tokens(["heart failure"], as_words=True), "'heart', 'failure'"),
        (lambda e: e.add_tokens(["heart failure"]), "'heart', 'failure'"),
        (lambda e: e.delete_tokens(["in to"]), "no token 'in to'"),
        (lambda e: e.delete_unwanted_tokens(["in to"]), "No token contains"),
        (lambda e: e.delete_k_least_frequent_tokens(1, ["in to"]), "no token 'in to'"),
    ],
)
def test_a_phrase_is_not_joined_into_a_word(sized, edit, message):
    editor = Editor(sized("wordpiece"))
    with pytest.raises(TokcoreError, match=message):
        edit(editor)
    assert editor.get_overlapping_tokens(["in to", "into"]) == ["into"]


def test_a_word_is_added_in_the_forms_that_the_pre_tokenizer_allows(small):
    source = small("byte-level")
    han = pre_tokenizers.Split(Regex(r"\p{Han}+"), "isolated")
    source.pre_tokenizer = pre_tokenizers.Sequence([han, source.pre_tokenizer])
    editor = Editor(source)
    assert not editor.add_tokens(["心肌"], as_words=True).left_out
    assert len(saved(editor).encode("心肌", add_special_tokens=False).ids) == 1


def test_the_covered_forms_are_those_that_the_library_gives_one_token(small, family):
    editor = Editor(small(family))
    (forms,) = editor.add_tokens(["stationer"], as_words=True).word_forms
    texts = {"after a space": "the stationer", "capitalised": "the Stationer"}
    for form, text in (texts | {"without a space": "stationer"}).items():
        tokens = saved(editor).encode(text, add_special_tokens=False).tokens
        assert (form in forms.covered) == ("stationer" in tokens[-1].lower())
    spaces = "with or without a space" if "without a space" in forms.covered else "after a space"
    assert f"one token {spaces}" in editor.report().render()


def test_every_token_that_is_left_out_has_its_reason(small):
    given_tokens = ["a b", "zebra", "covid19"]
    change = Editor(small("byte-level")).add_tokens(given_tokens, as_words=True, skip_refused=True)
    assert [each.token for each in change.left_out] == ["a b", "covid19"]
    assert "' covid', '19'" in change.left_out[1].reason and "Left out (2)" in change.render()


@pytest.mark.parametrize("method", ["delete_overlaps", "delete_inappropriate_merges"])
def test_an_overlap_is_recomputed_or_refused_on_another_vocabulary(small, sized, method):
    def recipe(other):
        editor = Editor(small("byte-level"))
        getattr(editor, method)(other)
        return read_recipe(editor.recipe().to_json().encode(), "recipe.json")

    direct = getattr(Editor(sized("bpe")), method)("llama3")
    assert Editor(sized("bpe")).replay(recipe("llama3")) == (direct,)
    private = recipe(small("ranks"))
    assert Editor(small("byte-level")).replay(private)
    with pytest.raises(TokcoreError, match="Make the step again"):
        Editor(sized("bpe")).replay(private)


def test_the_configs_size_follows(small, tmp_path):
    source = small("byte-level")
    source.save(str(tmp_path / "tokenizer.json"))
    size = source.get_vocab_size()
    (tmp_path / "tokenizer_config.json").write_text(json.dumps({"vocab_size": size}))
    editor = Editor(tmp_path)
    editor.delete_k_least_frequent_tokens(10)
    assert json.loads(editor.export()["tokenizer_config.json"])["vocab_size"] == size - 10
