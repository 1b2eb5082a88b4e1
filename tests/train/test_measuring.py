from typing import get_args

import pytest

from tokcore import TokcoreError, build_vocab
from tokcore.documents import Upload, open_corpus
from tokcore.documents.holdout import hold_out
from tokcore.train import Recipe, fit, measure_fit, measure_sizes
from tokcore.train.example import drawn_sentences
from tokcore.train.guide import Writing, advise
from tokcore.train.report import BuildReport, build_and_measure


def test_the_three_figures():
    found = measure_fit(build_vocab(["山水"], "char", 7), ["山 火", "abc水"])
    assert (found.tokens, found.unknown_rate, found.lossy) == (4, 0.5, True)
    assert found.coverage == pytest.approx(2 / 6)
    assert found.tokens_per_100_chars == pytest.approx(400 / 7)


@pytest.mark.parametrize("mode", ["char", "word"])
def test_each_point_is_a_build_that_never_saw_the_text(chinese, mode):
    training, held_out = hold_out(chinese)
    [curve] = measure_sizes(chinese, [Recipe(mode=mode)], 800).curves
    assert [each.size for each in curve.fits] == [100, 200, 400, 800, 1600]
    assert curve.chosen == measure_fit(build_vocab(training, mode, 800), held_out)
    coverages = [each.coverage for each in curve.fits]
    assert coverages == sorted(set(coverages))


def test_a_lossy_mode_never_wins(chinese, tmp_path):
    built, report = build_and_measure(open_corpus(chinese[:300]), Recipe(), 1000, compare=True)
    assert built.digest == build_vocab(chinese[:300], "char", 1000).digest
    assert len(report.held_out.curves) == 6
    shortest = min(report.held_out.curves, key=lambda curve: curve.chosen.tokens)
    assert (shortest.mode, shortest.chosen.lossy) == ("word (rjieba)", True)
    assert "BPE (bytes) needs the fewest tokens" in report.render()
    assert BuildReport.model_validate_json(report.model_dump_json()) == report
    assert "Coverage by vocabulary size" in report.save(tmp_path / "report.html").read_text()


def test_a_large_corpus_is_sampled_and_that_is_said(chinese, monkeypatch):
    monkeypatch.setattr(fit, "MAX_TRAINING_CHARACTERS", 5000)
    _, report = build_and_measure(open_corpus(chinese), Recipe(), 300)
    assert 4800 < report.held_out.training_characters <= 5000
    assert "a sample of the corpus" in report.render()


def test_a_corpus_too_short_to_measure_is_still_built():
    built, report = build_and_measure(open_corpus(["山水"]), Recipe(), 7)
    assert (built.vocab_size, report.held_out) == (7, None)
    assert "too short to hold out" in report.notes[0]


def test_the_guide():
    for writing in get_args(Writing):
        assert advise("smoke test", writing, True).mode is None
        assert advise("fine-tune", writing, False).mode is None
        assert advise("new model", writing, True).mode == "bpe"
    modes = [advise("new model", writing, False).mode for writing in get_args(Writing)]
    assert modes == ["char", "wordpiece", "unigram"]
    assert advise("new model", "chinese", False, whole_words=True).mode == "word"


@pytest.mark.parametrize(
    ("corpus", "arguments", "message"),
    [
        (["山"], {"mode": "chars"}, "for mode, the value must be 'char', 'word'"),
        (["山"], {"size": 5}, "from 6 to"),
        (["山"], {"size": 10.5}, "whole number"),
        (["山"], {"size": 10**12}, "to 1,000,000"),
        (["山"], {"mode": "bpe", "size": 256}, "from 257"),
        (["山"], {"dictionary": ["山水"]}, "option of word mode"),
        (["山"], {"sise": 9}, "sise is not an option"),
        (["山"], {"mode": "bpe", "pattern": "(a"}, "Training failed"),
        (["\x00 \u200b"], {}, "no text"),
        (["\x00 \u200b"], {"mode": "wordpiece"}, "no text"),
        (None, {}, "Give a corpus"),
        (Upload("c.json", b'["a", "b", 3]'), {}, "item 3"),
        (Upload("c.jsonl", b'{"text": "a"}\n{"text": \n'), {"mode": "bpe"}, "line 2"),
    ],
)
def test_bad_input_is_refused_with_its_cause(corpus, arguments, message):
    with pytest.raises(TokcoreError, match=message):
        build_vocab(corpus, **arguments)


def test_dropped_characters_are_not_blamed_on_the_size():
    texts = [f"می\u200cروم {number}" for number in range(200)]
    _, report = build_and_measure(open_corpus(texts), Recipe(mode="wordpiece"), 100)
    assert "drops control characters and joiners" in " ".join(report.render().split())


def test_a_figure_that_size_does_not_change_gets_a_sentence_and_no_chart():
    _, report = build_and_measure(open_corpus(list(drawn_sentences(300))), Recipe(mode="bpe"), 800)
    assert list(report.figures()) == ["Tokens per 100 characters by vocabulary size"]
    assert "no effect on coverage (100" in " ".join(report.render().split())
    assert report.to_frame().vocab_size.tolist() == [800]
    assert report.to_frame("fits")["size"].max() >= 800
