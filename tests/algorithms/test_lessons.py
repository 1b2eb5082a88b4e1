import math
import re
from itertools import islice
from pathlib import Path

import pytest
import tokenizers
from hypothesis import given
from hypothesis import strategies as st

from tokcore.algorithms.bpe import apply_merges, training_steps, words_of
from tokcore.algorithms.language_model import next_token_shares, table_bytes
from tokcore.algorithms.unigram import best_splits
from tokcore.algorithms.wordpiece import longest_matches
from tokcore.ui.glossary import entries, entry_for, help_for, search
from tokcore.ui.learn.lessons import LESSONS

WORDS = st.text("abc", min_size=1, max_size=9)
PIECES = st.text("abc", min_size=1, max_size=3)


def test_merges_follow_the_counts():
    text = "\n".join(["hug"] * 10 + ["pug"] * 5 + ["pun"] * 12 + ["bun"] * 4 + ["hugs"] * 5)
    steps = list(islice(training_steps(text), 4))
    assert [step.candidates[0] for step in steps[:3]] == [
        (("u", "g"), 20),
        (("u", "n"), 16),
        (("h", "ug"), 15),
    ]
    assert [step.vocab_size for step in steps] == [8, 9, 10, 11]
    assert apply_merges("bug hugs", steps[3].merges) == ["b", "ug", " ", "hug", "s"]


@given(st.text("aab  c\n1é早", max_size=60))
def test_each_step_splits_as_the_tokenizers_library_does(text):
    for step in training_steps(text):
        vocabulary = dict.fromkeys([*text, *map("".join, step.merges)])
        ids = {piece: number for number, piece in enumerate(vocabulary)}
        model = tokenizers.models.BPE(ids, list(step.merges))
        expected = [token.value for word in words_of(text) for token in model.tokenize(word)]
        assert apply_merges(text, step.merges) == expected
        assert (step.tokens, step.vocab_size) == (len(expected), len(vocabulary))
    assert not step.candidates


def test_runs_of_spaces_merge():
    text = "if a:\n        b\n        c"
    *_, last = training_steps(text)
    assert (" ", " ") in last.merges
    assert apply_merges(text, last.merges)[-3:] == ["\n       ", " ", "c"]


@given(st.text("ab1 .\n\t", max_size=40))
def test_words_are_those_of_gpt2s_pre_tokenizer(text):
    cutter = tokenizers.pre_tokenizers.ByteLevel(add_prefix_space=False)
    assert words_of(text) == [text[start:end] for _, (start, end) in cutter.pre_tokenize_str(text)]


@given(st.text())
def test_words_hold_the_whole_text(text):
    assert "".join(words_of(text)) == text


@given(WORDS, st.sets(PIECES), st.sets(PIECES))
def test_longest_matches_are_wordpieces(word, starts, continuations):
    pieces = ["[UNK]", *sorted(starts), *(f"##{piece}" for piece in sorted(continuations))]
    model = tokenizers.models.WordPiece({p: n for n, p in enumerate(pieces)}, unk_token="[UNK]")
    found = [match.piece if match.known else None for match in longest_matches(word, pieces)]
    assert (["[UNK]"] if None in found else found) == [t.value for t in model.tokenize(word)]


@given(WORDS, st.dictionaries(PIECES, st.floats(-12, -1)))
def test_the_likeliest_cut_is_unigrams(word, extra):
    scores = dict.fromkeys("abc", -9.0) | extra
    model = tokenizers.models.Unigram(list(scores.items()))
    cuts = best_splits(word, scores, 5)
    assert math.isclose(cuts[0].score, sum(scores[token.value] for token in model.tokenize(word)))
    assert [cut.score for cut in cuts] == sorted((cut.score for cut in cuts), reverse=True)
    assert len({tuple(cut.pieces) for cut in cuts}) == len(cuts)
    assert {"".join(cut.pieces) for cut in cuts} == {word}


def test_the_toy_model_and_the_table():
    assert next_token_shares([1, 2, 1, 3, 1, 3, 1], 1) == [(3, 2 / 3), (2, 1 / 3)]
    assert table_bytes(50_257, 768) == 2 * 38_597_376


def test_each_name_in_the_glossary_means_one_thing():
    names = [name.casefold() for entry in entries() for name in (entry.term, *entry.also)]
    assert len(names) == len(set(names))
    assert all(entry_for(lesson).more for lesson in LESSONS)
    with pytest.raises(KeyError):
        help_for("no such term")


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("bpe", "Byte-pair encoding"),
        (" RENYI ", "Rényi efficiency"),
        ("normalization", "Normalisation"),
        ("under trained", "Under-trained token"),
        ("cach", "Prompt caching"),
        ("token", "Token"),
        ("chunks", "Chunk"),
        ("<0xE2>", "Byte fallback"),
    ],
)
def test_the_glossary_search_puts_the_named_term_first(query, first):
    assert search(query)[0].term == first


def test_the_glossary_search_lists_all_or_nothing():
    assert len(search("")) == len(entries())
    assert search("zebra (") == []


def test_every_help_text_that_a_page_asks_for_is_in_the_glossary():
    root = Path(__file__).parents[2]
    files = [*root.glob("pages/*.py"), *root.glob("tokcore/ui/**/*.py")]
    asked = {term for file in files for term in re.findall(r'help_for\("(.*?)"', file.read_text())}
    known = {name.casefold() for entry in entries() for name in (entry.term, *entry.also)}
    assert asked
    assert [term for term in asked if term.casefold() not in known] == []
