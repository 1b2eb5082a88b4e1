"""Lower-casing keeps a script's own marks."""

import json
import unicodedata

import pytest
import tokenizers
from hypothesis import given
from hypothesis import strategies as st

from tokcore import build_vocab, load
from tokcore.tokenizer import SourceFiles

PAIRS = [
    *(("कुल", "कल"), ("क्ष", "कष"), ("பல்", "பல"), ("ไม้", "ไม"), ("がき", "かき"), ("パン", "ハン")),
    *(("мой", "мои"), ("їж", "іж"), ("آب", "اب"), ("בָּר", "בר"), ("ကို", "က"), ("≠", "=")),
]
WORDS = [*(word for pair in PAIRS for word in pair), "Café", "Ἀθῆναι", "한국어", "İş", "❤️"]
KINDS = {
    "char": ("char", {}),
    "word": ("word", {}),
    "spaces": ("word", {"segmenter": "spaces"}),
    "wordpiece": ("wordpiece", {}),
    "bpe": ("bpe", {"byte_level": False}),
    "unigram": ("unigram", {}),
}


def built(kind):
    mode, options = KINDS[kind]
    return build_vocab([" ".join(WORDS)] * 20, mode, 300, **options)


@pytest.fixture(scope="module")
def wordpiece():
    return built("wordpiece")


@pytest.mark.parametrize("kind", KINDS)
def test_words_that_differ_by_a_mark_get_different_ids(kind):
    tokenizer = built(kind)
    assert [pair for pair in PAIRS if tokenizer.encode(pair[0]) == tokenizer.encode(pair[1])] == []
    assert not tokenizer.measure(WORDS)[1].lossy


@pytest.mark.parametrize("kind", ["char", "spaces", "wordpiece"])
def test_transformers_and_the_list_with_its_record_give_the_same_ids(kind, tmp_path):
    from transformers import AutoTokenizer

    tokenizer = built(kind)
    folder = tokenizer.save(tmp_path / "saved")
    texts = [*WORDS, unicodedata.normalize("NFD", " ".join(WORDS)), " ".join(WORDS * 200)]
    expected = AutoTokenizer.from_pretrained(folder)(texts, add_special_tokens=False)["input_ids"]
    for each in tokenizer, load(folder), load([folder / "vocab.txt", folder / "tokcore.json"]):
        assert list(map(each.encode, texts)) == expected


def test_latin_and_greek_accents_are_still_stripped(wordpiece):
    assert wordpiece.decode(wordpiece.encode("CAFÉ Ἀθῆναι İş 한국어")) == "cafe αθηναι is 한국어"


@given(st.text("".join(WORDS) + " "))
def test_composed_and_decomposed_text_get_the_same_ids(wordpiece, text):
    assert wordpiece.encode(unicodedata.normalize("NFD", text)) == wordpiece.encode(text)


@pytest.mark.parametrize("mode", ["char", "word", "wordpiece"])
def test_a_vocabulary_of_the_first_version_keeps_berts_ids(mode):
    tokens = ["[SEP]", "[CLS]", "[MASK]", "[PAD]", "[UNK]", "कल", "か", "мои"]
    record = {"version": 1, "mode": mode, "lowercase": True, "segmenter": "spaces"}
    files = {"vocab.txt": "\n".join(tokens).encode(), "tokcore.json": json.dumps(record).encode()}
    bert = tokenizers.BertWordPieceTokenizer({token: n for n, token in enumerate(tokens)})
    text = "कुल が Мой"
    expected = bert.encode(text, add_special_tokens=False).ids
    assert load(SourceFiles("old", files)).encode(text) == expected == [5, 6, 7]


@pytest.mark.parametrize(
    ("text", "segmenter", "warned"),
    [
        ("मेरा ऑर्डर कहाँ है", "rjieba", True),
        ("где мой заказ", "rjieba", True),
        ("где мой заказ", "spaces", False),
        ("山不在高 where is my order", "rjieba", False),
    ],
)
def test_word_mode_says_when_it_found_letters_instead_of_words(text, segmenter, warned):
    notes = build_vocab([text], "word", 100, segmenter=segmenter).notes
    assert any("into letters" in note for note in notes) == warned
