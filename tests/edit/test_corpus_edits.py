import io
from collections import Counter
from itertools import pairwise

import pytest
from tokenizers import Tokenizer

from tests.made_up import sentences
from tokcore import Editor, TokcoreError, compare_tokenizers
from tokcore.corpus import token_frequencies
from tokcore.documents import Stream


@pytest.mark.parametrize("name", ["bpe", "wordpiece", "llama3"])
def test_a_trim_has_the_size_and_its_presets(sized, name):
    source, lines = sized(name), sentences("en")[:300]
    editor = Editor(source)
    editor.trim_to_corpus(lines, size=12_000, keep=["digits"])
    report = compare_tokenizers(source, editor.tokenizer, texts=lines)
    assert editor.tokenizer.vocab_size == 12_000
    assert report.verdict.kind == "trimmed" and report.encoding.identical_rate == 1
    digits = {token for token in source.vocabulary.spellings if token.isascii() and token.isdigit()}
    assert digits <= editor.tokenizer.vocabulary.id_of.keys()


def test_coverage_is_the_share_of_occurrences_that_keep_their_token(sized, folder_of):
    lines, before = (
        sentences("en")[:300],
        Tokenizer.from_file(str(folder_of("bpe") / "tokenizer.json")),
    )
    tokens = [token for line in lines for token in before.encode(line).tokens]
    change = Editor(sized("bpe")).trim_to_corpus(lines, coverage=0.9)
    removed = set(change.removed)
    share = sum(token not in removed for token in tokens) / len(tokens)
    assert 0.9 <= share < 0.901 and change.coverage == pytest.approx(share)


def test_characters_stay_unless_the_user_lets_them_go(sized):
    source, english, russian = sized("wordpiece"), sentences("en")[:100], sentences("ru")[:20]
    unknown = {}
    for characters in ("all", "corpus"):
        editor = Editor(source)
        change = editor.trim_to_corpus(english, characters=characters)
        unknown[characters] = editor.tokenizer.measure_loss(russian).unknown_tokens
        assert bool(change.warnings) == (characters == "corpus")
    assert source.measure_loss(russian).unknown_tokens == unknown["all"] < unknown["corpus"]
    with pytest.raises(TokcoreError, match="keep only the corpus's characters"):
        Editor(source).trim_to_corpus(english, size=100)


def test_saved_frequencies_stand_in_for_the_corpus(sized, corpus, tmp_path):
    source = sized("bpe")
    token_frequencies(corpus, [source]).save(tmp_path / "counts.json")
    from_file = Editor(source).trim_to_corpus(tmp_path / "counts.json", size=1000)
    assert from_file == Editor(source).trim_to_corpus(corpus, size=1000)


def test_each_learnt_token_is_a_most_frequent_pair(small):
    lines, editor = sentences("de")[:40], Editor(small("byte-level"))
    added = editor.copy().extend_from_corpus(lines, 12).added
    assert len(added) == 12
    for count, token in enumerate(added):
        trial = editor.copy()
        if count:
            trial.extend_from_corpus(lines, count)
        engine = trial.updated_tokenizer()
        words = [word for line in lines for word, _ in engine.pre_tokenizer.pre_tokenize_str(line)]
        splits = [[piece.value for piece in engine.model.tokenize(word)] for word in words]
        pairs = Counter(left + right for split in splits for left, right in pairwise(split))
        assert pairs[token] == max(pairs.values())


def test_every_family_extends_and_saves_on_other_text(small, family, check_sound):
    lines, editor = sentences("en"), Editor(small(family))
    assert len(editor.extend_from_corpus(lines[:200], 300).added) == 300
    check_sound(small(family).to_str(), editor)
    effect = editor.report(lines[200:260]).effect
    assert effect.lost_after <= effect.lost_before
    assert effect.tokens_after < effect.tokens_before or effect.lost_after < effect.lost_before


def test_a_small_corpus_says_what_it_reached(small):
    editor = Editor(small("byte-level"))
    assert "no other pair" in editor.extend_from_corpus(["zug zug"], 50).notes[0]
    with pytest.raises(TokcoreError, match="nothing to learn"):
        editor.extend_from_corpus(["xq"], 50)


def test_curves_are_measured_on_text_that_was_held_out(sized):
    from tokcore.documents.holdout import hold_out

    lines, editor = sentences("de")[:300], Editor(sized("bpe"))
    training, held_out = hold_out(lines)
    trim, extend = editor.trim_curve(lines, [1000]), editor.extend_curve(lines, [200])
    trimmed, extended = editor.copy(), editor.copy()
    trimmed.trim_to_corpus(training, size=1000)
    extended.extend_from_corpus(training, 200)
    counts = [len(e.tokenizer.encode_batch(held_out).ids) for e in (trimmed, editor, extended)]
    assert [point.tokens for point in (*trim.points, extend.points[1])] == counts
    assert counts == sorted(counts, reverse=True) and editor.changes == ()
    assert "held out" in trim.render()
    assert len(editor.trim_curve(lines).points) == 7


@pytest.mark.parametrize("end", ["\n", "\r\n"])
@pytest.mark.parametrize("piped", [False, True])
def test_a_trimmed_file_keeps_its_split_whole_and_by_line(sized, tmp_path, monkeypatch, end, piped):
    monkeypatch.setattr("tokcore.documents.content.BLOCK_BYTES", 64)
    source, lines = sized("llama3"), sentences("en")[:30] + sentences("zh")[:30]
    plain = "\n".join(lines) + "\n\nif x:\n  \n    return (y)\n\n\n"
    text = plain.replace("\n", end)
    (path := tmp_path / "corpus.txt").write_bytes(text.encode())
    editor = Editor(source)
    editor.trim_to_corpus(Stream(io.BytesIO(text.encode())) if piped else path)
    trimmed = Tokenizer.from_buffer(editor.export()["tokenizer.json"])
    old_to_new = editor.id_map().old_to_new
    for each in (text, plain, *lines):
        expected = [old_to_new.get(id_) for id_ in source.encode(each)]
        assert trimmed.encode(each, add_special_tokens=False).ids == expected
    assert editor.tokenizer.vocab_size < 5000


@pytest.mark.parametrize("words", [["myocardial"], ["government"], ["government", "myocardial"]])
def test_a_trim_with_additions_is_called_that(sized, words):
    source, editor = sized("bpe"), Editor(sized("bpe"))
    assert "Ġgovernment" in editor.trim_to_corpus(sentences("de")[:50]).removed
    editor.add_tokens(words, as_words=True)
    verdict = compare_tokenizers(source, editor.tokenizer).verdict
    assert verdict.kind == "trimmed_and_extended" and "id map" in verdict.embeddings


def test_a_trim_that_is_more_than_doubled_is_still_an_edit(sized):
    source, editor = sized("bpe"), Editor(sized("bpe"))
    editor.trim_to_corpus(sentences("en")[:100], size=1000)
    editor.extend_from_corpus(sentences("de"), 1500)
    assert compare_tokenizers(source, editor.tokenizer).verdict.kind == "trimmed_and_extended"


def test_what_was_added_goes_only_when_it_is_named(small, corpus):
    editor = Editor(small("byte-level"))
    editor.add_tokens(" 心肌")
    assert editor.copy().delete_k_least_frequent_tokens(5).removed
    assert not editor.copy().delete_k_least_frequent_tokens(5).warnings
    assert editor.trim_to_corpus(corpus[:1]).removed
    assert len(editor.tokenizer.encode(" 心肌")) == 1
    assert "an earlier step added (' 心肌'" in editor.delete_tokens([" 心肌"]).warnings[0]
