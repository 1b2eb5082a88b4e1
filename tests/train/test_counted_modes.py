"""The char and word modes."""

import subprocess
import sys
from collections import Counter

import pytest
import rjieba
from hypothesis import given
from hypothesis import strategies as st
from tokenizers import normalizers, pre_tokenizers

from tokcore import TokcoreError, build_vocab, load
from tokcore.documents import Texts, Upload
from tokcore.train.dictionary import read_dictionary

SPECIALS = ["[SEP]", "[CLS]", "[MASK]", "[PAD]", "[UNK]"]
AWKWARD = st.text(
    "山水天安门Aaé\u0301İ12²，.[]# \t\n\r\x00\x1f\x85\u3000\u200b\uf900𠀀😀", max_size=40
)


def tokens_of(tokenizer, text, markers="text"):
    return [tokenizer.vocabulary.spellings[row] for row in tokenizer.encode(text, markers)]


def ranked(words):
    counts = Counter(words)
    return SPECIALS + sorted(counts, key=lambda word: (-counts[word], word))


def bert_words(text):
    cutter = pre_tokenizers.Sequence(
        [pre_tokenizers.BertPreTokenizer(), pre_tokenizers.Digits(individual_digits=True)]
    )
    normalised = normalizers.BertNormalizer().normalize_str(text)
    return [word for word, _ in cutter.pre_tokenize_str(normalised)]


def test_char_mode_ranks_characters_digits_and_lower_cased_words():
    built = build_vocab(["山山山水 GPT gpt 2002", "水，山"], size=100)
    assert built.export()["vocab.txt"].decode().split("\n") == [
        *SPECIALS,
        *["山", "0", "2", "gpt", "水", "，", ""],
    ]
    assert built.encode("Gpt20水火") == [8, 7, 6, 9, 4]
    assert built.notes == ("The corpus is too small for 100 tokens: the vocabulary reached 11.",)


@given(st.lists(AWKWARD, min_size=1, max_size=4))
def test_char_counting_agrees_with_the_library_and_covers_its_corpus(texts):
    texts = [*texts, "山"]
    built = build_vocab(Texts(texts), "char", 1000)
    assert built.vocabulary.spellings == ranked(w for text in texts for w in bert_words(text))
    assert built.measure_loss(texts).unknown_tokens == 0


@given(st.lists(AWKWARD, min_size=1, max_size=4), st.sampled_from(["rjieba", "spaces"]))
def test_word_mode_covers_its_corpus_and_places_its_tokens(texts, segmenter):
    built = build_vocab(Texts([*texts, "山"]), "word", 1000, segmenter=segmenter)
    normalise = normalizers.BertNormalizer(handle_chinese_chars=False).normalize_str
    for text in texts:
        split = built.split(text)
        assert split.ids.tolist() == built.encode(text)
        covered = [
            normalise(text[start:end]) for start, end in zip(split.starts, split.ends, strict=True)
        ]
        assert covered == tokens_of(built, text)


def test_size_is_the_total_and_the_order_of_the_corpus_does_not_matter(chinese):
    built = build_vocab(chinese, "char", 500)
    assert built.vocab_size == 500
    assert built.notes == ()
    assert build_vocab(chinese[::-1], "char", 500).export() == built.export()


def test_word_mode_counts_what_rjieba_cuts(chinese):
    texts = [text for text in chinese if all(c > "\u2000" for c in text)]
    built = build_vocab(texts, "word", 2000)
    words = [word for text in texts for word in rjieba.cut(text) if word.strip()]
    assert built.vocabulary.spellings == ranked(words)[:2000]


def test_keeping_case():
    built = build_vocab(["Été [UNK] été"], "word", 20, segmenter="spaces", lowercase=False)
    assert built.vocabulary.spellings == [*SPECIALS, "Été", "été"]


def test_a_dictionary_is_saved_and_reaches_no_other_tokenizer(tmp_path):
    text = "大语言模型很有用"
    own = build_vocab([text], "word", 50, dictionary=["大语言模型"])
    assert tokens_of(load(own.save(tmp_path / "own")), text)[0] == "大语言模型"
    assert "大语言模型" not in build_vocab([text], "word", 50).vocabulary.spellings


def test_a_marker_is_text_unless_asked_for():
    built = build_vocab(["我们[SEP]你们"], "word", 50)
    assert tokens_of(built, "我们[SEP]你们") == ["我们", "[", "sep", "]", "你们"]
    assert tokens_of(built, "我们[SEP]你们", "special") == ["我们", "[SEP]", "你们"]
    split = built.split("我们[SEP]你们", "special")
    assert (split.starts.tolist(), split.ends.tolist()) == ([0, 2, 7], [2, 7, 9])


def test_thulac_cuts_as_it_does_with_a_dictionary_file(chinese, tmp_path, capsys):
    thulac = pytest.importorskip("thulac")
    words = tmp_path / "words.txt"
    words.write_text("斯坦福大学医学院\n诊断工具\n", encoding="utf-8")
    texts = [*chinese[:20], "斯坦福大学医学院买了两台诊断工具。"]
    built = build_vocab(texts, "word", 5000, segmenter="thulac", dictionary=words)
    assert capsys.readouterr().out == ""
    reference = thulac.thulac(user_dict=str(words), seg_only=True)
    saved = load(built.save(tmp_path / "saved"))
    for text in [*texts, "我们  在\u3000\u3000这里\n\n 工作"]:
        split = saved.split(text)
        found = [text[start:end] for start, end in zip(split.starts, split.ends, strict=True)]
        assert found == reference.cut(text, text=True).split()
    assert "诊断工具" in saved.vocabulary.spellings


def test_a_missing_thulac_says_how_to_get_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "thulac", None)
    with pytest.raises(TokcoreError, match="pip install thulac"):
        build_vocab(["山水"], "word", 50, segmenter="thulac", dictionary=["别的词"])


def test_no_segmenter_is_loaded_until_words_are_needed():
    program = (
        "import sys, tokcore; tokcore.build_vocab(['山 水'], 'char', 9).encode('山');"
        "assert not {'rjieba', 'thulac', 'sentencepiece', 'transformers'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0


@pytest.mark.parametrize(
    "data",
    [
        "云计算 5 n\n\n大模型\n".encode(),
        "\ufeff云计算\t5\r\n大模型 nz\r\n".encode(),
        "云计算;5;n\n;;\n大模型;;\n".encode("utf-16"),
        '"云计算","5"\n"大模型",""\n'.encode(),
    ],
)
def test_dictionaries_as_people_save_them(data):
    assert read_dictionary(Upload("words.txt", data)) == (("云计算", 5), ("大模型", None))


def test_a_bad_dictionary_is_refused_with_its_line():
    with pytest.raises(TokcoreError, match=r"words\.txt, line 2"):
        read_dictionary(Upload("words.txt", "云计算\n两个 词语\n".encode()))
    with pytest.raises(TokcoreError, match="Entry 2"):
        read_dictionary(["云计算", 7])
