import json
import shutil

import pytest
import tokenizers
from transformers import AutoTokenizer

from tokcore import Editor, TokcoreError, load

T5 = "google-t5/t5-small"
TEXT = "Hello, the myocardial Straßenbahn costs 4.50 €."
CHAT = [{"role": "user", "content": TEXT}]


@pytest.fixture
def source_folder(hub, folder_of):
    return lambda name: hub(name) if "/" in name else folder_of(name)


def edit(source):
    editor = Editor(source)
    editor.delete_k_least_frequent_tokens(500, characters="all")
    editor.add_tokens(" myocardial")
    return editor


@pytest.mark.parametrize("name", ["bpe", "wordpiece", "unigram", "FacebookAI/roberta-base", T5])
def test_the_folder_loads_everywhere_with_our_ids(source_folder, tmp_path, name):
    editor = edit(source_folder(name))
    folder = editor.save_tokenizer(tmp_path / "out")
    ours = editor.updated_tokenizer().encode(TEXT, add_special_tokens=True)
    auto = AutoTokenizer.from_pretrained(folder)
    assert auto(TEXT)["input_ids"] == ours == load(folder).encode(TEXT, add_special_tokens=True)
    assert tokenizers.Tokenizer.from_file(str(folder / "tokenizer.json")).encode(TEXT).ids == ours
    assert auto.get_vocab() == editor.tokenizer.vocabulary.id_of
    if name == "bpe":
        assert "<|im_start|>user" in auto.apply_chat_template(CHAT, tokenize=False)
    assert auto([TEXT, "a"], padding=True)["input_ids"][1][-1] == auto.pad_token_id


@pytest.mark.parametrize("name", ["bpe", "wordpiece", T5])
def test_a_transformers_object_comes_back_in_kind(source_folder, tmp_path, name):
    source = AutoTokenizer.from_pretrained(source_folder(name))
    before = source(TEXT)["input_ids"]
    editor = edit(source)
    if name == "wordpiece":
        editor.delete_unwanted_tokens("[unused")
    edited = editor.updated_tokenizer()
    ours = editor.tokenizer.encode(TEXT, add_special_tokens=True)
    assert type(edited) is type(source) and edited.chat_template == source.chat_template
    assert edited(TEXT)["input_ids"] == ours and source(TEXT)["input_ids"] == before
    assert edited.convert_ids_to_tokens(edited.all_special_ids) == source.all_special_tokens
    edited.save_pretrained(tmp_path / "theirs")
    for folder in (tmp_path / "theirs", editor.save_tokenizer(tmp_path / "ours")):
        again = AutoTokenizer.from_pretrained(folder)
        assert again(TEXT) == edited(TEXT) and len(again) == len(edited)
        assert again.pad_token_id == edited.pad_token_id


def test_a_tokenizers_wrapper_comes_back_in_kind(corpus):
    source = tokenizers.ByteLevelBPETokenizer()
    source.train_from_iterator(corpus, 300, show_progress=False)
    editor = Editor(source)
    editor.add_tokens(" zebra")
    edited = editor.updated_tokenizer()
    assert type(edited) is type(source) and edited.encode(" zebra").tokens == ["Ġzebra"]


def test_ids_in_the_config_follow(small, tmp_path):
    source = small("byte-level")
    source.save(str(tmp_path / "tokenizer.json"))
    config = {"pad_token_id": source.token_to_id("Ġcat"), "eos_token": "</s>"}
    (tmp_path / "tokenizer_config.json").write_text(json.dumps(config))
    editor = Editor(tmp_path)
    assert editor.delete_tokens([" cat", " the"]).kept_structural == ("Ġcat",)
    written = json.loads(editor.export()["tokenizer_config.json"])
    assert written["pad_token_id"] == editor.tokenizer.vocabulary.id_of["Ġcat"]


def test_the_default_folder_and_never_the_source(folder_of, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "words").mkdir()
    (tmp_path / "words/vocab.txt").write_text("[PAD]\n[UNK]\n[CLS]\n[SEP]\n[MASK]\na\n##a\nan\n")
    shutil.copytree(folder_of("wordpiece"), tmp_path / "bert")
    for folder in ("words", "bert"):
        held = {path: path.read_bytes() for path in (tmp_path / folder).iterdir()}
        editor = Editor(tmp_path / folder)
        editor.delete_tokens("an")
        with pytest.raises(TokcoreError, match="holds the source"):
            editor.save_tokenizer(folder)
        assert {path: path.read_bytes() for path in (tmp_path / folder).iterdir()} == held
    editor.save_tokenizer()
    assert load("./updated_tokenizer").vocab_size == load("./bert").vocab_size - 1
