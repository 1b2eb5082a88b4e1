"""What is built opens again, here and elsewhere, with the same ids."""

import json
import shutil
from pathlib import Path

import pytest
import tokenizers

from tests.made_up import sentences
from tokcore import TokcoreError, build_vocab, load
from tokcore.tokenizer import SourceFiles
from tokcore.tokenizer.saving import zip_files

RELEASED = Path(__file__).parent / "fixtures" / "word-v1"
PORTABLE = {
    "char": ("char", {}),
    "cased": ("char", {"lowercase": False}),
    "segmented": ("word", {"segmenter": "spaces"}),
    "bytes": ("bpe", {}),
    "characters": ("bpe", {"byte_level": False}),
    "wordpiece": ("wordpiece", {}),
    "unigram": ("unigram", {}),
}
EVERY = PORTABLE | {"word": ("word", {"dictionary": [("诊断工具", 900)]})}


@pytest.fixture(scope="module")
def unseen():
    return [*sentences("zh")[-30:], *sentences("en")[-30:], " 2026年 Été  😀\n诊断工具"]


@pytest.mark.parametrize("kind", EVERY)
def test_the_same_input_gives_the_same_files_and_they_load(kind, mixed, unseen, tmp_path):
    mode, options = EVERY[kind]
    built = build_vocab(mixed, mode, 2000, **options)
    assert built.vocab_size == 2000
    assert build_vocab(mixed, mode, 2000, **options).export() == built.export()
    files = built.export()
    assert json.loads(files["tokcore.json"])["mode"] == mode
    assert ("vocab.txt" in files) == (mode in ("char", "word", "wordpiece"))
    zipped = SourceFiles("download", {"download.zip": zip_files(files)})
    for loaded in (load(built.save(tmp_path / "saved")), load(zipped)):
        assert loaded.digest == built.digest
        assert list(map(loaded.encode, unseen)) == list(map(built.encode, unseen))


@pytest.mark.parametrize("kind", PORTABLE)
def test_other_libraries_give_the_same_ids(kind, mixed, unseen, tmp_path):
    from transformers import AutoTokenizer

    mode, options = PORTABLE[kind]
    built = build_vocab(mixed, mode, 2000, **options)
    folder = built.save(tmp_path / "saved")
    ours = list(map(built.encode, unseen))
    library = tokenizers.Tokenizer.from_file(str(folder / "tokenizer.json"))
    assert [each.ids for each in library.encode_batch(unseen, add_special_tokens=False)] == ours
    auto = AutoTokenizer.from_pretrained(folder)
    assert auto(unseen, add_special_tokens=False)["input_ids"] == ours
    assert len(auto) == 2000


@pytest.mark.parametrize("mode", ["char", "wordpiece"])
def test_the_list_and_the_record_are_enough(mode, mixed, unseen, tmp_path):
    built = build_vocab(mixed, mode, 2000)
    folder = built.save(tmp_path / "saved")
    loaded = load([folder / "vocab.txt", folder / "tokcore.json"])
    assert list(map(loaded.encode, unseen)) == list(map(built.encode, unseen))


def test_gpt2_style_files_come_only_with_gpt2s_pattern(mixed, unseen, tmp_path):
    assert "merges.txt" not in build_vocab(mixed, "bpe", 600).export()
    built = build_vocab(mixed, "bpe", 600, pattern="gpt2")
    folder = built.save(tmp_path / "saved")
    pair = tokenizers.ByteLevelBPETokenizer(str(folder / "vocab.json"), str(folder / "merges.txt"))
    assert [pair.encode(text).ids for text in unseen] == list(map(built.encode, unseen))


def test_the_first_stored_format_still_opens():
    assert load(RELEASED).encode("我们训练大语言模型和GPT。云计算") == [5, 7, 6, 4, 8, 9, 10]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 3}, "newer tokcore"),
        ({"mode": "phrase"}, "damaged"),
        ({"segmenter": "mecab"}, "rjieba, thulac, spaces"),
        ({"dictionary": [["词", -1]]}, "Entry 1"),
        ({"dictionary": 5}, "damaged"),
    ],
)
def test_a_record_that_cannot_be_followed_is_refused(change, message, tmp_path):
    with pytest.raises(TokcoreError, match=message):
        load(_changed(tmp_path, change))


def test_another_release_of_the_segmenter_is_noted(tmp_path):
    assert "rjieba 0.0.1" in load(_changed(tmp_path, {"segmenter_version": "0.0.1"})).notes[0]


def _changed(tmp_path, change):
    folder = shutil.copytree(RELEASED, tmp_path / "changed")
    record = json.loads((folder / "tokcore.json").read_bytes())
    (folder / "tokcore.json").write_text(json.dumps(record | change))
    return folder
