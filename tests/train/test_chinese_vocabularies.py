"""GPT2-Chinese's five vocabularies, in each mode."""

import pytest
import rjieba
from tokenizers import BertWordPieceTokenizer

from tokcore import load

LINES = {
    "vocab": 21128,
    "vocab_small": 13317,
    "vocab_all": 19020,
    "vocab_seg": 49005,
    "vocab_guwen": 32044,
}


def line_numbers(path):
    lines = path.read_bytes().decode().removesuffix("\n").split("\n")
    return {token: number for number, token in enumerate(lines)}


@pytest.mark.parametrize("mode", [None, "char", "word"])
@pytest.mark.parametrize("name", LINES)
def test_ids_are_line_numbers(vocabularies, name, mode):
    path = vocabularies / f"{name}.txt"
    opened, lines = load(path, mode=mode), line_numbers(path)
    assert opened.vocab_size == LINES[name]
    assert opened.vocabulary.id_of == lines
    assert opened.encode("山，水") == [lines["山"], lines["，"], lines["水"]]
    assert any("Duplicate" in note for note in opened.notes) == (name == "vocab_guwen")


@pytest.mark.parametrize("name", LINES)
def test_no_mode_is_berts_pipeline(vocabularies, chinese, name):
    path = vocabularies / f"{name}.txt"
    reference = BertWordPieceTokenizer(line_numbers(path))
    expected = reference.encode_batch(chinese[:100], add_special_tokens=False)
    assert list(map(load(path).encode, chinese[:100])) == [each.ids for each in expected]


def test_char_mode_cuts_digits_where_bert_does_not(vocabularies):
    path = vocabularies / "vocab.txt"
    lines = line_numbers(path)
    assert load(path).encode("2019年") == [lines["2019"], lines["年"]]
    assert load(f"{path}?mode=char").encode("2019年") == [lines[each] for each in "2019年"]


def test_word_mode_looks_up_the_segmenters_words(vocabularies, chinese, tmp_path):
    path = vocabularies / "vocab_seg.txt"
    lines, opened = line_numbers(path), load(path, mode="word")
    for text in [text for text in chinese if min(text) > "\u2000"][:100]:
        words = [word for word in rjieba.cut(text) if word.strip()]
        assert opened.encode(text) == [lines.get(word, lines["[UNK]"]) for word in words]
    with pytest.warns(UserWarning, match="rjieba"):
        assert load(opened.save(tmp_path / "saved")).encode(chinese[0]) == opened.encode(chinese[0])
    spaced = load(path, mode="word", segmenter="spaces")
    assert spaced.encode("清华大学 比赛") == [lines["清华大学"], lines["比赛"]]


def test_the_wrong_mode_is_noted_on_loading(vocabularies):
    def notes(name, mode):
        return " ".join(load(vocabularies / name, mode=mode).notes)

    assert "holds Chinese characters" in notes("vocab_small.txt", "word")
    assert "holds Chinese words" in notes("vocab_seg.txt", "char")
    assert "holds" not in notes("vocab_seg.txt", "word") + notes("vocab_small.txt", "char")
