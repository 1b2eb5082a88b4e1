import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.small_specs import texts
from tokcore.tokenizer import Pipeline
from tokcore.tokenizer.occurrence import OccurrenceFilter
from tokcore.vocabulary.subsets import SubsetEncoding, release_parsed_file


@pytest.mark.parametrize("kind", ["bpe", "wordpiece", "unigram"])
@given(st.lists(texts, min_size=1, max_size=3))
def test_a_subset_gives_the_whole_ones_ids_and_loss(spec, loaded, without, kind, samples):
    described = without(spec(kind), {"~"})
    fresh, whole = loaded(described, "fresh"), loaded(described, "whole")
    subset, batch = SubsetEncoding(fresh, samples), whole.encode_batch(samples)
    assert "engine" not in vars(fresh.contents)
    assert [ids.tolist() for ids in subset.batch] == [ids.tolist() for ids in batch]
    assert subset.loss() == whole.measure_loss(samples, batch)


@pytest.mark.parametrize("kind", ["bpe", "wordpiece", "unigram"])
def test_a_released_tokenizer_reads_its_file_again(spec, loaded, reference, kind):
    described = spec(kind)
    released = release_parsed_file(release_parsed_file(loaded(described, "released")))
    expected = reference(described).encode("the cat ☃", add_special_tokens=False).ids
    assert released.encode("the cat ☃") == expected
    assert released.to_spec() == described


@given(st.lists(st.text("ab#𝔸", max_size=8)), st.lists(st.text("ab#𝔸", max_size=6)))
def test_the_filter_keeps_every_substring_and_no_token_with_another_letter(words, tokens):
    pipeline = Pipeline({"type": "WordPiece", "continuing_subword_prefix": "##"})
    occurring = OccurrenceFilter(pipeline, words)
    for token, kept in zip(tokens, occurring.may_occur(tokens), strict=True):
        assert kept or not any(token.removeprefix("##") in word for word in words)
    assert not occurring.may_occur([token + "z" for token in tokens]).any()
