"""Folders without a tokenizer.json, against `AutoTokenizer` on the same folder."""

import json
import sys
import tempfile
from dataclasses import replace
from inspect import signature

import numpy as np
import pytest
from hypothesis import given
from transformers import AutoTokenizer
from transformers.models.auto.tokenization_auto import (
    TOKENIZER_MAPPING_NAMES,
    tokenizer_class_from_name,
)

from tests.formats.class_folders import class_files, numbered, sentencepiece_model, write_folder
from tests.odd_text import odd_texts
from tokcore import TokcoreError, compare_tokenizers, inspect_tokenizer, load
from tokcore.catalog.hub_address import parse_address
from tokcore.catalog.hub_files import choose_files
from tokcore.corpus.frequencies import FrequencyTable, TokenFrequencies
from tokcore.formats import matches_digest
from tokcore.tokenizer import SourceFiles

pytestmark = pytest.mark.filterwarnings("ignore")

TEXTS = ["Good Morning", "the tide,  is 42 m\nhigh", "  a good wind 山 é Z!", "", "morning. "]
CLASSES = sorted({name for name in TOKENIZER_MAPPING_NAMES.values() if str(name).endswith("izer")})
MARIAN = class_files("MarianTokenizer", ["source.spm", "target.spm", "vocab.json"])
WORDS = class_files("BertTokenizer", ["vocab.txt"])


def assert_as_transformers(folder, texts=TEXTS, markers="text"):
    library, ours = AutoTokenizer.from_pretrained(folder), load(folder)
    for text in texts:
        expected = library(text, add_special_tokens=False).input_ids
        assert ours.encode(text, markers) == ours.split(text, markers).ids.tolist() == expected
    assert ours.encode(texts[0], markers, add_special_tokens=True) == library(texts[0]).input_ids


def plain_ids(library, text):
    if "boxes" in signature(library.__call__).parameters:
        # Layout classes take words with their boxes, and pass the words to this.
        return library.backend_tokenizer.encode(text, add_special_tokens=False).ids
    return list(map(int, library(text, add_special_tokens=False).input_ids))


@pytest.mark.parametrize("name", [name for name in CLASSES if name != "RagTokenizer"])
def test_every_class_gives_transformers_ids_or_does_not_split(tmp_path, name):
    try:
        file_names = list(tokenizer_class_from_name(name).vocab_files_names.values())
    except ImportError:
        file_names = ["vocab.txt"]
    folder = write_folder(tmp_path, class_files(name, file_names), tokenizer_class=name)
    try:
        library = AutoTokenizer.from_pretrained(folder)
        expected = [plain_ids(library, text) for text in TEXTS]
    except Exception:
        with pytest.raises(TokcoreError):
            load(folder).encode_batch(TEXTS)
    else:
        ours = load(folder)
        assert [ours.split(text).ids.tolist() for text in TEXTS] == expected


@pytest.mark.parametrize(
    ("files", "config"),
    [
        ({"spiece.model": sentencepiece_model()}, {"tokenizer_class": "AlbertTokenizer"}),
        ({"spiece.model": sentencepiece_model(), "config.json": '{"model_type": "albert"}'}, {}),
        (MARIAN | {"config.json": '{"model_type": "marian"}'}, {"source_lang": "en"}),
        (WORDS, {"tokenizer_class": "BertTokenizer"}),
        (
            WORDS,
            {"tokenizer_class": "BertJapaneseTokenizer", "subword_tokenizer_type": "character"},
        ),
        ({"vocab.json": numbered("|GOODMRNI")}, {"tokenizer_class": "Wav2Vec2CTCTokenizer"}),
        ({}, {"tokenizer_class": "ByT5Tokenizer"}),
    ],
)
def test_the_configs_settings_apply_and_survive_saving(tmp_path, files, config):
    folder = write_folder(tmp_path / "model", files, **config)
    assert_as_transformers(folder)
    ours = load(folder)
    for again in (load(ours.save(tmp_path / "saved")), load(ours.source)):
        assert list(map(again.encode, TEXTS)) == list(map(ours.encode, TEXTS))


@pytest.mark.parametrize("named", [{}, {"tokenizer_class": "LlamaTokenizer"}])
def test_rstrip_on_added_tokens(tmp_path, named):
    size = load(SourceFiles("m", {"m": sentencepiece_model("bpe")})).vocab_size
    added = {str(size): {"content": "<|user|>", "rstrip": True, "special": True}}
    files = {"tokenizer.model": sentencepiece_model("bpe")}
    ours = load(write_folder(tmp_path, files, added_tokens_decoder=added, **named))
    assert ours.encode("<|user|>\n\t the", "special") == ours.encode("<|user|>the", "special")
    if named:
        assert_as_transformers(tmp_path, ["<|user|>\n\t the"], "special")


def test_a_missing_package_is_named(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "fugashi", None)
    config = {"tokenizer_class": "BertJapaneseTokenizer", "word_tokenizer_type": "mecab"}
    japanese = load(write_folder(tmp_path, WORDS, **config))
    assert "good" in japanese.vocabulary.id_of
    with pytest.raises(TokcoreError, match="needs the package fugashi"):
        japanese.encode("山")


def test_a_missing_file_is_named(tmp_path):
    files = {name: data for name, data in MARIAN.items() if name != "source.spm"}
    with pytest.raises(TokcoreError, match=r"lacks source\.spm"):
        load(write_folder(tmp_path, files, tokenizer_class="MarianTokenizer"))


def test_a_folders_code_is_never_run(tmp_path):
    code = f"open({str(tmp_path / 'ran')!r}, 'w')"
    files = {"tokenizer.model": sentencepiece_model(), "own.py": code}
    config = {"tokenizer_class": "OwnTokenizer", "auto_map": {"AutoTokenizer": ["own.Own", None]}}
    with pytest.raises(TokcoreError, match="own code is never run"):
        load(write_folder(tmp_path, files, **config)).encode("the")
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("config_name", ["tokenizer_config.json", "special_tokens_map.json"])
@pytest.mark.parametrize("setting", ["vocab", "vocab_file"])
def test_a_config_cannot_name_another_file(tmp_path, config_name, setting):
    (other := tmp_path / "other.txt").write_text("[UNK]\nelsewhere\n")
    configs = {"tokenizer_config.json": {"tokenizer_class": "FunnelTokenizer"}}
    configs[config_name] = configs.get(config_name, {}) | {setting: str(other)}
    files = WORDS | {name: json.dumps(config).encode() for name, config in configs.items()}
    vocabulary = load(SourceFiles("upload", files)).vocabulary
    assert "good" in vocabulary.id_of and "elsewhere" not in vocabulary.id_of


@pytest.fixture(scope="module")
def marian():
    config = b'{"tokenizer_class": "MarianTokenizer"}'
    return load(SourceFiles("marian", MARIAN | {"tokenizer_config.json": config}))


def test_an_upload_is_not_left_on_disk(marian, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    assert load(replace(marian.source, name="again")).encode("the") == marian.encode("the")
    assert not list(tmp_path.iterdir())


def test_files_may_be_renamed_and_resaved(tmp_path):
    config = {"tokenizer_class": "BertJapaneseTokenizer"}
    resaved = WORDS["vocab.txt"].decode().replace("\n", " \r\n").encode("utf-16")
    clean = load(write_folder(tmp_path / "a", WORDS, **config))
    other = load(write_folder(tmp_path / "b", {"words.txt": resaved}, **config))
    assert list(map(other.encode, TEXTS)) == list(map(clean.encode, TEXTS))


def test_a_python_class_shows_offsets_loss_and_typed_markers(marian):
    split = marian.split("the 日本 tide")
    unknown = split.ids == marian.vocabulary.id_of["<unk>"]
    assert (split.starts[unknown].tolist(), split.ends[unknown].tolist()) == ([4], [6])
    assert split.loss.unknown_characters == 2
    assert split.starts[1:].tolist() == split.ends[:-1].tolist()
    end = marian.vocabulary.id_of["</s>"]
    assert end not in marian.encode("the</s>") and end in marian.encode("the</s>", "special")


@given(text=odd_texts)
def test_a_python_classes_offsets_are_in_order(marian, text):
    split = marian.split(text)
    assert (np.diff(split.starts) >= 0).all() and (np.diff(split.ends) >= 0).all()
    assert ((split.starts >= 0) & (split.starts <= split.ends) & (split.ends <= len(text))).all()


def test_a_python_class_can_be_inspected_and_compared(marian):
    assert "MarianTokenizer" in inspect_tokenizer(marian).render()
    assert "marian" in compare_tokenizers(marian, SourceFiles("words", WORDS)).render()


def test_digests_from_before_classes_were_read_still_match(tmp_path):
    alone = {"spiece.model": sentencepiece_model()}
    albert = load(write_folder(tmp_path, alone | {"config.json": '{"model_type": "albert"}'}))
    pinned = SourceFiles("albert", alone).digest
    assert albert.digest != pinned and matches_digest(albert.source, pinned)
    assert not matches_digest(albert.source, SourceFiles("words", WORDS).digest)
    table = FrequencyTable(tokenizer="albert", digest=pinned, ids=(3,), counts=(7,))
    assert TokenFrequencies(corpus="c", documents=1, tables=(table,)).counts_for(albert)[3] == 7


@pytest.mark.parametrize(
    ("wanted", "others"),
    [
        (["vocab.json", "source.spm", "target.spm", "config.json"], ["README.md", "model.bin"]),
        (["vocab.txt", "bpe.codes", "config.json"], ["model.safetensors"]),
        (["tokenizer_config.json", "config.json"], ["model.bin"]),
        (["tokenizer.json"], ["config.json", "source.spm"]),
    ],
)
def test_a_repository_gives_the_files_that_its_class_reads(wanted, others):
    assert set(choose_files(parse_address("owner/name"), [*others, *wanted])) == set(wanted)
