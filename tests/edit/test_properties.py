"""Random sequences of edits leave every family sound."""

import contextlib
import json

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from tokenizers import Tokenizer, models

from tokcore import Editor, TokcoreError
from tokcore.edit.batch_bpe import final_merges, split_all
from tokcore.edit.mutable_model import MutableModel
from tokcore.edit.steps import read_recipe

WORDS = st.text("thearnsto", min_size=2, max_size=8) | st.text("aкошüß中", min_size=1, max_size=4)
TEXTS = st.lists(WORDS, min_size=1, max_size=8).map(" ".join)
OPERATIONS = "tokens contain rarest script overlap merges trim add add add_merge extend undo"


def edit_at_random(data, editor, corpus):
    """Gives the text that a trim or an extension was for, or the words that were added."""
    spellings = editor.tokenizer.vocabulary.spellings
    some = st.lists(st.sampled_from(spellings), min_size=1, max_size=4)
    lines = st.lists(st.sampled_from(corpus) | TEXTS, min_size=1, max_size=3)
    match data.draw(st.sampled_from(OPERATIONS.split())):
        case "tokens":
            editor.delete_tokens(data.draw(some), form="stored")
        case "contain":
            editor.delete_unwanted_tokens(data.draw(st.sampled_from(["he", " s", "ко", "aa"])))
        case "rarest":
            k, size = data.draw(st.integers(0, 40)), len(spellings)
            editor.delete_k_least_frequent_tokens(k, corpus=data.draw(st.none() | lines))
            assert editor.tokenizer.vocab_size == size - k
        case "script":
            editor.delete_scripts("Cyrillic")
        case "overlap":
            editor.delete_overlaps(data.draw(some))
        case "merges":
            editor.delete_inappropriate_merges(sorted(set(spellings) - set(data.draw(some))))
        case "trim":
            editor.trim_to_corpus(data.draw(lines), coverage=data.draw(st.sampled_from([0.6, 1])))
        case "add":
            words = data.draw(st.lists(WORDS, min_size=1, max_size=3))
            editor.add_tokens(words, as_words=data.draw(st.booleans()))
        case "add_merge":
            editor.add_merges([(data.draw(st.sampled_from(spellings[-60:])), "e")])
        case "extend":
            editor.extend_from_corpus(data.draw(lines) * 2, data.draw(st.integers(1, 9)))
        case "undo":
            editor.undo()


@settings(max_examples=30)
@given(data=st.data())
def test_any_sequence_of_edits_is_sound(small, family, corpus, check_sound, data):
    editor = Editor(small(family))
    for _ in range(data.draw(st.integers(1, 4))):
        before, done = editor.updated_tokenizer().to_str(), editor.changes
        try:
            edit_at_random(data, editor, corpus)
        except TokcoreError:
            assert editor.changes == done and editor.updated_tokenizer().to_str() == before
        if len(editor.changes) > len(done):
            alone = Editor(Tokenizer.from_str(before))
            alone.apply(editor.recipe().steps[-1])
            check_sound(before, alone)
    saved = check_sound(small(family).to_str(), editor)
    text = data.draw(TEXTS)
    assert editor.tokenizer.encode(text, add_special_tokens=True) == saved.encode(text).ids
    padding = editor.updated_tokenizer().padding
    assert padding["pad_id"] == saved.token_to_id(padding["pad_token"])
    again = Editor(small(family))
    again.replay(read_recipe(editor.recipe().to_json().encode(), "recipe.json"))
    assert again.export() == editor.export()


@settings(max_examples=25)
@given(words=st.lists(WORDS, min_size=1, max_size=4), other=TEXTS)
def test_new_words_are_emitted_and_other_text_keeps_its_ids(small, family, words, other):
    before, editor = small(family), Editor(small(family))
    if family == "wordpiece":
        words = [word.replace("中", "я") for word in words]
    change = editor.add_tokens(words, as_words=True)
    after = editor.updated_tokenizer()
    for word in words:
        ids = after.encode("a " + word, add_special_tokens=False).ids
        assert after.decode(ids[-1:]).strip() == word
    pieces = [
        piece.removeprefix("##").removesuffix("</w>")
        for piece in (*change.added, *change.intermediate)
    ]
    stored = (
        "".join(word for word, _ in before.pre_tokenizer.pre_tokenize_str(other))
        if before.pre_tokenizer
        else "▁" + other.replace(" ", "▁")
    )
    if not any(piece in stored for piece in pieces):
        assert after.encode(other).ids == before.encode(other).ids
    for token in editor.id_map().new_tokens:
        old = [before.id_to_token(id_) for id_ in token.old_ids]
        if "<unk>" not in old:
            assert before.decoder.decode(old).strip() == after.decoder.decode([token.token]).strip()


@settings(max_examples=15)
@given(data=st.data(), other=TEXTS)
def test_a_trim_keeps_its_corpus_splits_and_makes_nothing_unknown(
    small, family, corpus, data, other
):
    lines = data.draw(st.lists(st.sampled_from(corpus), min_size=1, max_size=2))
    before, editor = small(family), Editor(small(family))
    change = editor.trim_to_corpus(lines)
    after = editor.updated_tokenizer()
    assert change.removed and change.coverage == 1
    assert all(after.encode(line).tokens == before.encode(line).tokens for line in lines)
    for text in (other, *corpus):
        assert "<unk>" not in after.encode(text).tokens or "<unk>" in before.encode(text).tokens
        assert after.decode(after.encode(text).ids) == before.decode(before.encode(text).ids)


@settings(max_examples=15)
@given(word=st.text("thearnsкошü", min_size=1, max_size=12))
def test_our_splitter_agrees_with_the_library(small, family, word):
    engine, version = small(family), Editor(small(family)).version
    spelling = version.converter.spell(f" {word}")
    theirs = [piece.value for piece in engine.model.tokenize(spelling.removesuffix("</w>"))]
    ours = MutableModel(version.draft).split(spelling)
    # The same pieces in another order have the same total score.
    is_tie = family == "unigram" and sorted(ours) == sorted(theirs)
    assert ours == theirs or "<unk>" in theirs or is_tie


@given(data=st.data())
def test_bpe_on_a_whole_vocabulary_agrees_with_the_library(data):
    tokens, merges = ["a", "b"], []
    for _ in range(data.draw(st.integers(1, 25))):
        pair = data.draw(st.tuples(st.sampled_from(tokens), st.sampled_from(tokens)))
        if pair not in merges and len("".join(pair)) < 12:
            merges.append(pair)
            tokens = list(dict.fromkeys([*tokens, "".join(pair)]))
    model = models.BPE(
        {token: id_ for id_, token in enumerate(tokens)}, data.draw(st.permutations(merges))
    )
    editor = Editor(Tokenizer(model))
    draft = editor.version.draft
    ours = final_merges(draft, np.arange(2, len(draft)), draft.merges) >= 0
    assert ours.tolist() == [len(model.tokenize(token)) == 1 for token in tokens[2:]]
    words = data.draw(st.lists(st.text("ab?", max_size=20)))
    for word, pieces in split_all(draft, words).items():
        # The library drops a character that it lacks, so each side of one is asked alone.
        sides = [[piece.value for piece in model.tokenize(side)] for side in word.split("?")]
        assert list(pieces) == [piece for side in sides for piece in ("?", *side)][1:]

    # With ranks in any order, a deletion strands no token that the library still reaches.
    with contextlib.suppress(TokcoreError):
        editor.delete_tokens([data.draw(st.sampled_from(tokens))])
    gone = editor.changes[0] if editor.changes else None
    if gone:
        asked = set(gone.removed) - set(gone.stranded)
        spec = json.loads(Tokenizer(model).to_str())["model"]
        left = [tuple(m) for m in spec["merges"] if not asked & {*m, "".join(m)}]
        naive = models.BPE({t: i for t, i in spec["vocab"].items() if t not in asked}, left)
        still = {t for t in tokens if [piece.value for piece in naive.tokenize(t)] == [t]}
        were = {t for t in tokens if len(model.tokenize(t)) == 1}
        assert not still & set(gone.stranded)
        assert were - still <= set(gone.removed)
