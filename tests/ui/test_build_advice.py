"""What Build says and offers after a corpus that is not Chinese."""

import pytest

from tokcore import build_vocab
from tokcore.documents.opener import open_corpus
from tokcore.languages.passage import passage
from tokcore.render.reports.build import summary
from tokcore.train.recipe import Recipe
from tokcore.train.report import build_and_measure
from tokcore.ui.build.trial_text import CHINESE_TRIAL, trial_for


@pytest.mark.parametrize("mode", ["char", "bpe", "wordpiece", "unigram"])
@pytest.mark.parametrize("language", ["hi", "ja", "de"])
def test_the_trial_is_in_the_language_of_the_corpus(language, mode):
    built = build_vocab(list(passage(language)[1:]) * 3, mode, 600)
    assert trial_for(built, CHINESE_TRIAL) == passage(language)[0]
    assert trial_for(built, passage("ko")[0]) == passage(language)[0]
    assert trial_for(built, "my own") == "my own"


def test_a_lossy_character_build_of_hindi_points_to_a_subword_mode():
    words = " ".join(passage("hi")).split()
    corpus = open_corpus([" ".join(words[n : n + 2]) for n in range(0, len(words), 2)])
    _, report = build_and_measure(corpus, Recipe(mode="char"), 3000)
    assert "splits only Chinese into characters" in summary(report)[-1].text
