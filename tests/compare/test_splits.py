from hypothesis import given
from hypothesis import strategies as st

from tests.small_specs import texts
from tokcore import compare_tokenizers, count_corpus
from tokcore.compare.alignment import Alignment
from tokcore.compare.token_lists import tokens_with_fate
from tokcore.compare.token_pairs import match


@given(st.lists(texts, min_size=1, max_size=8))
def test_encoding_equals_a_plain_count(spec, loaded, reference, without, samples):
    pair = spec("bpe"), without(spec("bpe"), {"Ġcat", "the"})
    libraries = list(map(reference, pair))
    splits = [[library.encode(text).tokens for library in libraries] for text in samples]
    differing = [
        (len(b) - len(a), t[:60]) for t, (a, b) in zip(samples, splits, strict=True) if a != b
    ]
    assert compare_tokenizers(*map(loaded, pair), samples).encoding.model_dump() == {
        "checked": len(samples),
        "identical": len(samples) - len(differing),
        "base_tokens": sum(len(ours) for ours, _ in splits),
        "other_tokens": sum(len(theirs) for _, theirs in splits),
        "examples": [text for _, text in sorted(differing, reverse=True)[:5]],
    }


def aligned(base, other, text):
    return Alignment(base, other, (base.split(text), other.split(text)))


def test_alignment_marks_only_what_differs(spec, loaded, without):
    base, other = loaded(spec("wordpiece")), loaded(without(spec("wordpiece"), {"cat"}))
    alignment = aligned(base, other, "the cat sat, the cat")
    assert alignment.spans == [(3, 7), (16, 20)]
    assert alignment.differences(5) == [(("cat",), ("c", "##a", "##t"), 2)]


def test_word_marks_of_other_families_are_no_difference(spec, loaded):
    assert not aligned(loaded(spec("bpe")), loaded(spec("wordpiece")), "the cat sat").spans


@given(texts)
def test_alignment_finds_a_difference_exactly_where_there_is_one(spec, loaded, without, text):
    base, other = loaded(spec("bpe")), loaded(without(spec("bpe"), {"Ġcat", "~"}))
    report = compare_tokenizers(base, other, [text])
    assert bool(aligned(base, other, text).spans) == (not report.encoding.identical)


def test_a_sample_proves_what_no_probe_finds(spec, loaded):
    other = spec("wordpiece")
    other["model"]["max_input_chars_per_word"] = 30
    sample = "the cat sat " * 50 + "t" * 35 + " on the mat" * 50
    proof = compare_tokenizers(loaded(spec("wordpiece")), loaded(other), [sample]).proof
    assert "t" * 31 in proof.text
    assert len(proof.text) < 150


def test_survival_is_weighted_by_texts_a_corpus_or_saved_counts(spec, loaded, without, tmp_path):
    base, other = loaded(spec("wordpiece"), "base"), loaded(without(spec("wordpiece"), {"кошка"}))
    lines = ["the cat кошка", "кошка кошка я"]
    corpus = tmp_path / "corpus.txt"
    corpus.write_text("\n".join(lines), "utf-8")
    saved = count_corpus(corpus, [base]).frequencies.save(tmp_path / "counts.json")
    for given_as in ({"texts": lines}, {"frequencies": corpus}, {"frequencies": saved}):
        usage = compare_tokenizers(base, other, **given_as).usage
        assert (usage.overall.base_tokens, usage.overall.kept) == (6, 3)
        assert {g.name: g.kept_fraction for g in usage.scripts} == {"CYRILLIC": 0, "LATIN": 1}


def test_each_bar_lists_as_many_tokens_as_it_shows(spec, loaded):
    base, other = loaded(spec("bpe")), loaded(spec("unigram"))
    report, matching = compare_tokenizers(base, other), match(base, other)

    def listed(fate, group):
        return len(tokens_with_fate(matching, fate, group)[1])

    profile = report.profile
    families = {
        "script": profile.scripts,
        "category": profile.categories,
        "preset": profile.presets,
    }
    for family, groups in families.items():
        for group in groups:
            assert listed("kept", f"{family} {group.name}") == group.kept
            assert listed("removed", f"{family} {group.name}") == group.removed
    assert [listed("removed", f"decile {n}") for n in range(1, 11)] == profile.removed_by_decile
    for group in report.introduced_by_script:
        assert listed("introduced", f"script {group.name}") == group.tokens


def test_a_token_that_is_stored_twice_is_matched_once(spec, loaded):
    twice = spec("unigram")
    twice["model"]["vocab"].append(["▁cat", -9.0])
    one_way = compare_tokenizers(loaded(twice), loaded(spec("unigram"))).vocabulary
    assert (one_way.removed, one_way.introduced) == (1, 0)
    assert compare_tokenizers(loaded(twice), loaded(twice)).verdict.kind == "identical"
