import io
import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.made_up import sentences
from tests.stand_ins import save_stand_in
from tokcore import TokcoreError, build_vocab, inspect_tokenizer, load
from tokcore.inspection import explain_split
from tokcore.inspection.reachability import unreachable_tokens
from tokcore.inspection.tracer import Tracer
from tokcore.languages.passage import passage
from tokcore.tokenizer import SourceFiles

KINDS = ["bpe", "wordpiece", "unigram"]


def health(tokenizer, text=None):
    return {check.name: check for check in inspect_tokenizer(tokenizer, text).health}


def test_a_sound_tokenizer(spec, loaded):
    report = inspect_tokenizer(loaded(spec("bpe"), config={"eos_token": "<end>"}), "the cat")
    assert {check.status for check in report.health} == {"ok"}
    assert [(t.id, t.token, t.roles) for t in report.added_tokens] == [(0, "<end>", ["eos_token"])]
    assert sum(group.tokens for group in report.scripts) == report.vocab_size == 340
    assert report.merges == len(spec("bpe")["model"]["merges"])


def test_faults_are_found_with_examples(spec, loaded, without):
    damaged = without(spec("bpe"), {"~", "Ġcat"}, mend=False)
    damaged["model"]["vocab"] |= {"QX": 5, "XZ": 400}
    damaged["truncation"] = {"max_length": 128, "strategy": "LongestFirst", "stride": 0}
    checks = health(loaded(damaged))
    assert (checks["missing_bytes"].status, checks["missing_bytes"].examples) == (
        "failed",
        ["0x7E"],
    )
    assert checks["duplicate_ids"].examples == ["5 is both % and QX"]
    assert checks["id_gaps"].examples == ["338 to 399"]
    assert [e.replace(" + ", "") for e in checks["dangling_merges"].examples] == ["␣cat"]
    assert "max_length=128" in checks["stored_limits"].examples[0]
    assert (checks["encodes"].status, checks["round_trips"].status) == ("failed", "skipped")


def test_stale_ids_and_a_missing_unknown_token(spec, loaded, without):
    checks = health(loaded(without(spec("wordpiece"), {"[UNK]"}, mend=False)))
    assert (checks["encodes"].examples, checks["stale_ids"].count) == (["[UNK]"], 2)


def test_round_trips_quote_the_change(spec, loaded):
    check = health(loaded(spec("wordpiece")), "The cat")["round_trips"]
    assert (check.status, check.examples[0]) == ("warning", '"The cat" → "the cat"')


def test_renyi_efficiency(spec, loaded):
    tokenizer = loaded(spec("wordpiece"))
    entropy = math.log(0.75**2.5 + 0.25**2.5) / (1 - 2.5)
    value = health(tokenizer, "cat cat the cat")["renyi_efficiency"].value
    assert value == pytest.approx(entropy / math.log(tokenizer.vocab_size))
    assert health(tokenizer)["renyi_efficiency"].status == "skipped"


@pytest.mark.parametrize(
    ("kind", "causes"),
    [
        ("bpe", {"QX": "no merges", "aĠb": "pre-tokenizer", "ÿÿ": "no text"}),
        ("wordpiece", {"Cat": "normalizer", "a.b": "pre-tokenizer", "##中": "pre-tokenizer"}),
        ("unigram", {"ﬁ": "normalizer", "a▁b": "pre-tokenizer", "at": "scores better"}),
    ],
)
def test_unreachable_tokens_have_their_cause(spec, loaded, kind, causes):
    described = spec(kind)
    known = unreachable_tokens(loaded(described))
    vocab = described["model"]["vocab"]
    for token in causes:
        vocab.append([token, -90.0]) if kind == "unigram" else vocab.update({token: len(vocab)})
    tokenizer = loaded(described)
    found = {
        tokenizer.vocabulary.spellings[row]: cause
        for row, cause in unreachable_tokens(tokenizer).items()
        if row not in known
    }
    assert found.keys() == causes.keys()
    assert all(causes[token] in found[token] for token in causes)


@pytest.mark.parametrize("name", ["o200k_base", "wordpiece", "unigram"])
def test_real_text_reaches_no_unreachable_token(tokenizer, tmp_path, name):
    real = load(save_stand_in(name, tmp_path)) if name in KINDS else tokenizer(name)
    lines = [line for code in ("eng_Latn", "fra_Latn", "zho_Hans") for line in passage(code)]
    used = set(real.vocabulary.rows_of(real.encode_batch([*lines, "so I'm here"]).ids).tolist())
    found = unreachable_tokens(real)
    assert used.isdisjoint(found)
    assert bool(found) == (name == "wordpiece")


@pytest.mark.parametrize("kind", KINDS)
@given(st.text("the catsmoring Ük☃.кошка\n", max_size=16))
def test_explanations_end_in_the_reference_split(spec, loaded, reference, kind, text):
    explanation = explain_split(loaded(spec(kind)), text)
    assert explanation.verified
    assert (
        explanation.result.ids == reference(spec(kind)).encode(text, add_special_tokens=False).ids
    )


def test_a_word_piece_explanation(spec, loaded):
    steps = explain_split(loaded(spec("wordpiece")), "These!").steps
    assert [(step.stage, step.pieces) for step in steps] == [
        ("normalizer", ["these!"]),
        ("pre-tokenizer", ["these", "!"]),
        ("model", ["the"]),
        ("model", ["the", "##se"]),
        ("model", ["!"]),
    ]


def test_added_tokens_are_matched_before_the_model(spec, loaded, reference):
    library = reference(spec("bpe"))
    library.add_tokens(["ats"])
    tokenizer = load(SourceFiles("added", {"tokenizer.json": library.to_str().encode()}))
    explanation = explain_split(tokenizer, "the cats sat")
    assert explanation.verified
    assert [step.pieces for step in explanation.steps if step.stage == "added token"] == [["ats"]]


@pytest.mark.parametrize("model_type", ["bpe", "unigram"])
def test_sentencepiece_models_are_explained_and_checked(model_type):
    import sentencepiece

    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(sentences("en")[:200]),
        model_writer=model,
        vocab_size=600,
        model_type=model_type,
        byte_fallback=True,
        minloglevel=2,
    )
    tokenizer = load(SourceFiles("pieces", {"tokenizer.model": model.getvalue()}))
    tracer = Tracer(tokenizer)
    assert all(explain_split(tokenizer, t[:60], tracer).verified for t in passage("de"))
    assert inspect_tokenizer(tokenizer).ok


def test_rank_files_are_explained(tokenizer):
    llama = tokenizer("llama3")
    tracer = Tracer(llama)
    lines = [line[:80] for code in ("vie_Latn", "hin_Deva", "eng_Latn") for line in passage(code)]
    assert all(explain_split(llama, line, tracer).verified for line in lines)
    with pytest.raises(TokcoreError, match="at most 200"):
        explain_split(llama, "a" * 201)


def test_a_segmenters_words_are_explained():
    built = build_vocab(["我们喜欢北京", "北京欢迎我们"] * 3, "word", 50)
    explanation = explain_split(built, "我们喜欢北京")
    assert explanation.verified
    assert explanation.steps[0].pieces == ["我们", "喜欢", "北京"]


def test_a_rank_file_without_a_pattern_is_not_called_faultless():
    (ranks,) = load("llama3").source.files.values()
    lines = ranks.splitlines(True)
    report = inspect_tokenizer(SourceFiles("bare", {"bare.tiktoken": b"".join(lines[:6000])}))
    assert "only its files were checked" in report.headline
    assert report.render().count("Choose a split pattern") == 1


def test_an_explanation_shows_bytes_as_text(spec, loaded):
    text = explain_split(loaded(spec("bpe")), "é кошка").render()
    assert r"\xc3 │ \xa9" in text
    assert not {"Ã", "Ð", "Ġ"} & set(text)


@given(st.dictionaries(st.text("ab▁ﬁ", min_size=2, max_size=5), st.floats(-12, -1), max_size=12))
def test_unreachable_pieces_are_those_that_the_reference_never_gives(
    spec, loaded, reference, pieces
):
    described = spec("unigram")
    # Uneven scores, so that no two splits tie.
    scores = {"a": -2.013, "b": -3.107, "▁": -1.511, "#": -4.0}
    scores |= {piece: round(score, 1) - 0.0007 for piece, score in pieces.items()}
    described["model"]["vocab"][2:] = [list(entry) for entry in scores.items()]
    library, tokenizer = reference(described), loaded(described)
    probes = {piece: "#" + piece.replace("▁", " ") for piece in pieces}
    expected = {piece for piece, text in probes.items() if piece not in library.encode(text).tokens}
    assert {
        tokenizer.vocabulary.spellings[row] for row in unreachable_tokens(tokenizer)
    } == expected
