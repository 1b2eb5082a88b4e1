import json
from collections import Counter

import psutil
import pytest
import sentencepiece
import tokenizers
from hypothesis import given
from hypothesis import strategies as st

from tests.made_up import sentences
from tokcore import TokcoreError, build_vocab
from tokcore.documents import Texts
from tokcore.train import Recipe, train_sizes
from tokcore.util import worker


def pieces(tokenizer, text):
    split = tokenizer.split(text)
    return [text[start:end] for start, end in zip(split.starts, split.ends, strict=True)]


def test_byte_level_bpe_is_what_the_library_trains(mixed):
    reference = tokenizers.ByteLevelBPETokenizer()
    reference.train_from_iterator(
        mixed, 900, min_frequency=0, special_tokens=["<|endoftext|>"], show_progress=False
    )
    built = build_vocab(mixed, "bpe", 900, pattern="gpt2")
    assert built.vocabulary.id_of == reference.get_vocab()
    assert [list(pair) for pair in built.merges] == json.loads(reference.to_str())["model"][
        "merges"
    ]


@pytest.mark.parametrize(
    "recipe",
    [Recipe(mode="bpe"), Recipe(mode="bpe", byte_level=False), Recipe(mode="wordpiece")],
    ids=lambda r: r.label,
)
def test_cutting_one_training_equals_training_at_each_size(mixed, recipe):
    sizes = [300, 1900, 2500]
    together = train_sizes(mixed, recipe, sizes)
    assert [each.vocab_size for each in together] == sizes
    assert [each.digest for each in together] == [
        train_sizes(mixed, recipe, [size])[0].digest for size in sizes
    ]


@pytest.mark.parametrize(
    ("mode", "options"), [("bpe", {"byte_level": False}), ("wordpiece", {}), ("unigram", {})]
)
def test_a_size_below_the_alphabet_keeps_the_commonest_characters(chinese, mode, options):
    built = build_vocab(chinese, mode, 100, **options)
    assert built.vocab_size == 100
    assert built.split("的是在一有").loss.unknown_tokens == 0


@pytest.mark.parametrize(
    ("mode", "options"), [("bpe", {}), ("bpe", {"byte_level": False}), ("unigram", {})]
)
@given(text=st.text("ab 1\n\t\r山，é<>", min_size=1, max_size=60).filter(str.strip))
def test_modes_for_generation_give_their_corpus_back(mode, options, text):
    built = build_vocab(Texts([text]), mode, 300, **options)
    assert built.decode(built.encode(f"{text}\n {text}")) == f"{text}\n {text}"


def test_wordpiece_on_chinese_knows_every_character_and_merges_the_rest(chinese):
    built = build_vocab([*chinese, *["用Tokenizer分词"] * 9], "wordpiece", 2600)
    assert built.measure_loss(chinese).unknown_tokens == 0
    assert built.vocabulary.spellings[5:8] == [
        each for each, _ in Counter("".join(chinese)).most_common(3)
    ]
    assert pieces(built, "用Tokenizer分词") == ["用", "Tokenizer", "分", "词"]


def test_unigram_learns_from_documents_of_any_length(chinese):
    built = build_vocab(["▅" + "".join(chinese)], "unigram", 3000)
    assert built.vocab_size == 3000
    assert built.measure_loss(chinese).share == 0
    reference = sentencepiece.SentencePieceProcessor(model_proto=built.export()["tokenizer.model"])
    assert built.vocabulary.spellings[:4] == ["<unk>", "<s>", "</s>", "<pad>"]
    assert [built.encode(text) for text in chinese[:5]] == reference.encode(chinese[:5])


def test_rules_for_digits_spaces_and_marks():
    corpus = ["in 2026    भारत"] * 5
    assert pieces(build_vocab(corpus, "bpe", 999), corpus[0]) == [
        "in",
        " ",
        "202",
        "6",
        "   ",
        " भारत",
    ]
    apart = build_vocab(corpus, "bpe", 999, split_digits=True, join_spaces=False)
    assert pieces(apart, corpus[0]) == ["in", *" 2026    ", "भारत"]


@pytest.mark.parametrize("mode", ["bpe", "wordpiece"])
def test_a_long_run_of_one_letter_does_not_spoil_the_build(mode):
    built = build_vocab(["a" * 9000, "a b"], mode, 400)
    assert built.decode(built.encode("a b")) == "a b"


def test_stopping_ends_the_trainer():
    class Stop(Exception):
        pass

    before = set(psutil.Process().children())
    started = set()

    def progress(fraction, message):
        started.update(set(psutil.Process().children()) - before)
        if started:
            raise Stop

    texts = [line for code in ("en", "de", "hi", "ru") for line in sentences(code)]
    with pytest.raises(Stop):
        build_vocab(texts, "unigram", 4000, progress=progress)
    assert not any(process.is_running() for process in started)


def test_progress_rises_and_does_not_change_the_result():
    texts, seen = sentences("en") + sentences("de"), []
    built = build_vocab(texts, "bpe", 1000, progress=lambda done, message: seen.append(done))
    assert built.digest == build_vocab(texts, "bpe", 1000).digest
    assert seen == sorted(seen)
    assert seen[-1] == 1


def test_merging_reports_the_share_that_the_trainer_tells(flores, monkeypatch):
    monkeypatch.setattr(worker, "_POLL_SECONDS", 0.002)
    texts, seen = flores("zho_Hans") + flores("tha_Thai") + flores("jpn_Jpan"), []
    build_vocab(texts, "bpe", 20_000, progress=lambda *step: seen.append(step))
    shares = [done for done, message in seen if message == f"merging, {done:.0%}"]
    assert shares == sorted(shares)
    assert any(0 < share < 1 for share in shares)


def test_an_existing_encoder_and_merges_are_opened(hub):
    folder = hub("openai-community/gpt2")
    opened = build_vocab(mode="bpe", encoder=folder / "vocab.json", merges=folder / "merges.txt")
    assert opened.encode("#### Notes") == [4242, 11822]
    with pytest.raises(TokcoreError, match="merges are missing"):
        build_vocab(mode="bpe", encoder=folder / "vocab.json")
    with pytest.raises(TokcoreError, match="encoder is missing"):
        build_vocab(mode="bpe", merges=folder / "merges.txt")
    with pytest.raises(TokcoreError, match=r"nowhere\.bpe cannot be read"):
        build_vocab(mode="bpe", encoder=folder / "vocab.json", merges="nowhere.bpe")
