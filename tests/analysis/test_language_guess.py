import numpy as np
import py3langid
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tokcore.analysis.language_detection import find_languages
from tokcore.analysis.language_guess import identify, name_of
from tokcore.analysis.language_model import language_model
from tokcore.analysis.text_arrays import TextArrays
from tokcore.languages.names import language_name
from tokcore.languages.passage import passage, passage_languages


def letters_by_language(text):
    arrays = TextArrays(text)
    return find_languages(arrays, arrays.letters).sizes()


@pytest.mark.parametrize("code", ["en", "de", "hi", "ja"])
def test_scores_are_py3langids_own(code):
    """We use its arrays and its automaton, which a release may change."""
    sentence = passage(code)[0]
    scores, _ = language_model().score(sentence.encode())
    best = language_model().codes[scores.argmax()], pytest.approx(scores.max(), rel=1e-4)
    assert py3langid.classify(sentence) == best


def test_the_cache_holds_the_same_model_and_is_not_needed(tmp_path, monkeypatch):
    monkeypatch.setenv("TOKCORE_HOME", str(tmp_path))
    fresh, cached = language_model.__wrapped__(), language_model.__wrapped__()
    (weights,) = tmp_path.rglob("weights.npy")
    assert isinstance(cached.weights.base, np.memmap)
    expected = fresh.score(b"some words")[0].tolist()
    assert cached.score(b"some words")[0].tolist() == expected
    del cached
    weights.write_bytes(b"damaged")
    assert language_model.__wrapped__().score(b"some words")[0].tolist() == expected


def test_the_built_in_passage_is_identified_in_every_language():
    found = {
        language_name(code).partition(" (")[0]: name_of(
            next(iter(letters_by_language("\n".join(passage(code)))))
        ).partition(" (")[0]
        for code in passage_languages()
    }
    assert {name: given for name, given in found.items() if given != name} == {}


def test_every_answer_has_a_name():
    answers = {"zxx", "ext", "gcf", "gcr", "guw", "pcm", "uzs", "bcl", "hbo", "wuu", "sdh"}
    codes = set(language_model().codes.tolist()) - answers
    assert [code for code in codes if name_of(code) == code] == []


@pytest.mark.parametrize("period", [2, 3, 10])
def test_sampling_a_long_text_finds_a_second_language(period):
    lines = [passage("de" if n % period == 1 else "en")[n % 12] for n in range(512)]
    found = letters_by_language("\n".join(lines))
    german = sum(map(str.isalpha, "".join(lines[1::period])))
    assert found.keys() == {"en", "de"}
    assert found["de"] == pytest.approx(german, rel=0.05)


@given(st.text())
def test_any_text_gets_an_answer_with_a_name(text):
    assert name_of(identify(text)) != identify(text)
