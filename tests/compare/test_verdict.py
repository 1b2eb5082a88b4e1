import json

import pytest

from tokcore import TokcoreError, compare_tokenizers, inspect_tokenizer, load
from tokcore.formats import from_spec

KINDS = ["bpe", "wordpiece", "unigram"]


@pytest.fixture
def compare(spec, loaded):
    return lambda kind, other, *arguments: compare_tokenizers(
        loaded(spec(kind), "base"), loaded(other), *arguments
    )


def changed(report):
    return [diff.stage for diff in report.pipeline if diff.status not in ("identical", "absent")]


@pytest.fixture
def assert_proved(spec, reference):
    def check(report, kind, other):
        text = report.proof.text
        ours, theirs = (
            reference(s).encode(text, add_special_tokens=False) for s in (spec(kind), other)
        )
        assert ours.tokens != theirs.tokens
        assert (report.proof.base.ids, report.proof.other.ids) == (ours.ids, theirs.ids)

    return check


@pytest.mark.parametrize("kind", KINDS)
def test_identical(spec, compare, kind):
    report = compare(kind, spec(kind), ["the cat"])
    assert (report.verdict.kind, report.proof, changed(report)) == ("identical", None, [])
    assert report.encoding.identical_rate == report.encoding.length_ratio == 1


def test_other_ways_to_write_the_same_are_no_difference(spec, compare):
    other = spec("bpe")
    other["model"]["merges"] = [" ".join(pair) for pair in other["model"]["merges"]]
    other["model"]["continuing_subword_prefix"] = ""
    del other["model"]["ignore_merges"], other["pre_tokenizer"]["use_regex"]
    other["pre_tokenizer"] = {"type": "Sequence", "pretokenizers": [other["pre_tokenizer"]]}
    assert compare("bpe", other).verdict.kind == "identical"
    old = spec("unigram")
    old["pre_tokenizer"] = {"type": "Metaspace", "replacement": "▁", "add_prefix_space": True}
    assert compare("unigram", old).verdict.kind == "identical"


def _rescore(spec):
    next(piece for piece in spec["model"]["vocab"] if piece[0] == "▁cat")[1] = -99.0


def _replace(old, new):
    return {"type": "Replace", "pattern": {"String": old}, "content": new}


@pytest.mark.parametrize(
    ("kind", "stage", "edit"),
    [
        ("wordpiece", "normalizer", lambda s: s["normalizer"].update(lowercase=False)),
        ("bpe", "normalizer", lambda s: s.update(normalizer=_replace("zzq", "z"))),
        ("bpe", "normalizer", lambda s: s.update(normalizer={"type": "NFC"})),
        ("bpe", "pre_tokenizer", lambda s: s["pre_tokenizer"].update(add_prefix_space=True)),
        ("bpe", "merges", lambda s: s["model"]["merges"].pop()),
        ("bpe", "merges", lambda s: s["model"]["merges"].reverse()),
        ("unigram", "scores", _rescore),
        ("wordpiece", "model", lambda s: s["model"].update(max_input_chars_per_word=3)),
    ],
)
def test_another_pipeline_is_named_and_proved(spec, compare, assert_proved, kind, stage, edit):
    other = spec(kind)
    edit(other)
    report = compare(kind, other)
    assert (report.verdict.kind, changed(report)) == ("same_vocabulary", [stage])
    assert_proved(report, kind, other)


def test_two_merges_that_swap_places_are_proved(spec, loaded, reference):
    base, other = spec("bpe"), spec("bpe")
    for each, merges in ((base, [["Q", "X"], ["X", "Z"]]), (other, [["X", "Z"], ["Q", "X"]])):
        each["model"]["vocab"] |= {"QX": 340, "XZ": 341}
        each["model"]["merges"] += merges
    proof = compare_tokenizers(loaded(base), loaded(other)).proof
    assert reference(base).encode(proof.text).ids != reference(other).encode(proof.text).ids


@pytest.mark.parametrize("stage", ["post_processor", "decoder"])
def test_a_stage_after_the_model_changes_no_split(spec, compare, stage):
    report = compare("wordpiece", spec("wordpiece") | {stage: None})
    assert (report.verdict.kind, changed(report), report.proof) == (
        "same_vocabulary",
        [stage],
        None,
    )


@pytest.mark.parametrize(
    ("ours", "theirs", "state"),
    [
        (None, None, "absent"),
        ("a", "a", "identical"),
        ("a", "b", "changed"),
        ("a", None, "only in base"),
        (None, "a", "only in other"),
    ],
)
def test_chat_template(spec, loaded, ours, theirs, state):
    pair = (loaded(spec("bpe"), config={"chat_template": each}) for each in (ours, theirs))
    report = compare_tokenizers(*pair)
    assert report.components.chat_template == state
    assert (report.verdict.kind == "identical") == (ours == theirs)


def test_extended(spec, compare, assert_proved):
    other = spec("bpe")
    other["model"]["vocab"]["QX"] = 340
    other["model"]["merges"].append(["Q", "X"])
    report = compare("bpe", other)
    assert (report.verdict.kind, report.verdict.cautions) == ("extended", [])
    assert "1 new row must be trained" in report.verdict.embeddings
    assert report.verdict.stored_ids.startswith("Stored ids stay valid")
    assert_proved(report, "bpe", other)


@pytest.mark.parametrize(
    ("kind", "token"), [("bpe", "Ġcat"), ("wordpiece", "cat"), ("unigram", "▁cat")]
)
def test_clean_trim(spec, compare, without, assert_proved, kind, token):
    other = without(spec(kind), {token})
    report = compare(kind, other, ["the cat", "the"])
    assert (report.verdict.kind, report.verdict.problems) == ("trimmed", [])
    assert report.verdict.cautions == []
    assert not report.components.structural_break
    assert (report.encoding.identical, report.encoding.examples) == (1, ["the cat"])
    assert "id map" in report.verdict.embeddings
    assert_proved(report, kind, other)


@pytest.mark.parametrize(
    ("kind", "token", "mend", "problem"),
    [
        ("bpe", "~", True, "1 byte: 0x7E"),
        ("bpe", "<end>", True, "1 special token: <end>"),
        ("bpe", "Ġcat", False, "merges that use a missing token"),
        ("wordpiece", "[SEP]", True, "1 post-processor token: [SEP]"),
        ("wordpiece", "[UNK]", True, "the unknown token [UNK]"),
        ("unigram", "<pad>", False, "the unknown token <unk>; ▁the is used in its place"),
    ],
)
def test_broken(spec, compare, without, kind, token, mend, problem):
    report = compare(kind, without(spec(kind), {token}, mend), ["the cat ☃"])
    assert report.verdict.kind == "broken"
    assert problem in " ".join(report.verdict.problems)
    assert report.components.structural_break


def test_a_post_processor_that_was_not_renumbered_is_broken(spec, compare, without):
    report = compare("wordpiece", without(spec("wordpiece"), {"cat"}, mend=False))
    assert report.verdict.kind == "broken"
    assert len(report.losses.stale_ids) == 2


def test_an_extension_that_lost_a_special_token_is_broken(spec, compare, without):
    other = without(spec("bpe"), {"<end>"})
    other["model"]["vocab"]["QX"] = 339
    assert compare("bpe", other).verdict.kind == "broken"


def test_lost_letters_are_listed_first_and_marks_by_number(spec, compare, without):
    base = spec("unigram")
    base["model"]["vocab"] += [["\u0301", -20.0], ["ж", -20.0]]
    other = without(json.loads(json.dumps(base)), {"\u0301", "ж"})
    assert (
        "(ж and U+0301)"
        in compare_tokenizers(from_spec("base", base), from_spec("other", other)).verdict.cautions[
            0
        ]
    )


def test_new_unknown_tokens_are_not_healthy(spec, compare, without):
    other = without(spec("unigram"), {"ü"})
    unseen = compare("unigram", other, ["the cat ☃"])
    assert (unseen.verdict.kind, unseen.losses.character_examples) == ("trimmed", ["ü"])
    assert "ü" in unseen.verdict.cautions[0]
    seen = compare("unigram", other, ["über"])
    assert (seen.verdict.kind, seen.losses.other_on_texts.unknown_tokens) == ("broken", 1)
    assert seen.components.structural_break


def test_shuffled_ids_are_rebuilt_though_every_split_is_alike(spec, compare):
    other = spec("wordpiece")
    vocab = other["model"]["vocab"]
    vocab["cat"], vocab["the"] = vocab["the"], vocab["cat"]
    report = compare("wordpiece", other, ["the cat"])
    assert (report.verdict.kind, report.proof) == ("rebuilt", None)
    assert (report.ids.moved, report.ids.reassigned, report.encoding.identical) == (2, 2, 1)
    assert not report.vocabulary.order_preserved


def test_bad_arguments_are_refused(spec, compare):
    for arguments, message in [
        (([], ["emoji"]), "not a preset"),
        (([], ["script:Klingon"]), "not a Unicode script"),
        (([], [], -1), "0 or more"),
        (([b"bytes"],), "list of strings"),
    ]:
        with pytest.raises(TokcoreError, match=message):
            compare("bpe", spec("bpe"), *arguments)


@pytest.mark.parametrize("damage", [{"truncation": 7}, {"padding": True}])
def test_malformed_settings_are_refused(spec, compare, loaded, damage):
    with pytest.raises(TokcoreError, match="damaged"):
        compare("bpe", spec("bpe") | damage)
    with pytest.raises(TokcoreError, match="damaged"):
        inspect_tokenizer(loaded(spec("bpe") | damage))


def test_a_sentencepiece_model_is_identical_to_its_exact_conversion(mistral_data, tmp_path):
    model = load(mistral_data / "tokenizer.model.v1")
    converted = load(model.save(tmp_path / "converted"))
    assert "tokenizer.json" in converted.source.files
    assert compare_tokenizers(model, converted).verdict.kind == "identical"
    assert compare_tokenizers(converted, model).verdict.kind == "identical"


def test_an_inexact_conversion_is_not_called_identical(mistral_data):
    model = load(mistral_data / "mistral_instruct_tokenizer_241114.model.v7")
    report = compare_tokenizers(model, from_spec("nearest", model.to_spec(exact=False)))
    assert report.verdict.kind == "same_vocabulary"
    assert "user-defined" in report.render()


def test_a_trim_without_the_space_token_is_broken(spec, compare, without):
    report = compare("unigram", without(spec("unigram"), {"▁"}))
    assert report.verdict.kind == "broken"
    assert "the token for a space (▁)" in report.verdict.headline


def test_another_model_that_started_from_the_same_tokens_is_rebuilt(model_copy):
    assert compare_tokenizers("llama3", model_copy("qwen3")).verdict.kind == "rebuilt"


def test_no_chart_is_flat_or_has_one_bar(spec, compare, without):
    assert not compare("bpe", spec("bpe"), ["the cat"]).figures()
    trimmed = compare("bpe", without(spec("bpe"), {"Ġcat"}))
    assert [title for title in trimmed.figures() if "decile" in title or "script" in title] == []
    words = [token for token in spec("bpe")["model"]["vocab"] if len(token) > 2 and "t" in token]
    trimmed = compare("bpe", without(spec("bpe"), set(words)))
    assert "Latin" in trimmed.figures()["Kept and removed by script"].data[0].y


@pytest.mark.parametrize("name", ["claude-3", "claude-sonnet-4-5"])
def test_claude_is_refused_with_the_reason_on_any_python(cli, name):
    for arguments in (["compare", "llama3", name], ["inspect", name]):
        done = cli(*arguments)
        assert (done.exit_code, "does not publish" in " ".join(done.stderr.split())) == (2, True)
