"""Files as people bring them: renamed, resaved, zipped, incomplete or open to question."""

import json

import gguf
import pytest
import tokenizers

from tokcore import TokcoreError, load
from tokcore.tokenizer import SourceFiles
from tokcore.tokenizer.saving import zip_files

TEXT = "the cats sat 山"
SAVINGS = {
    "BOM": lambda text: text.encode("utf-8-sig"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "mixed line ends": lambda text: text.replace("\n", "\r\n", 2).encode(),
    "trailing spaces": lambda text: text.replace("\n", " \n").encode(),
    "UTF-16": lambda text: text.encode("utf-16"),
    "empty rows at the end": lambda text: (text + "\n\n").encode(),
    "no last line feed": lambda text: text.rstrip("\n").encode(),
}


def upload(files, save=str.encode, **options):
    stored = {name: save(data) if isinstance(data, str) else data for name, data in files.items()}
    return load(SourceFiles("upload", stored), **options)


@pytest.mark.parametrize("kind", ["json", "txt", "merges", "ranks"])
class TestEveryTextFormat:
    @pytest.mark.parametrize("saving", SAVINGS)
    def test_saved_another_way(self, small_files, kind, saving):
        clean = upload(small_files[kind], pattern="gpt2")
        other = upload(small_files[kind], SAVINGS[saving], pattern="gpt2")
        assert other.vocabulary.spellings == clean.vocabulary.spellings
        assert other.encode(TEXT) == clean.encode(TEXT)

    def test_renamed_and_zipped_in_a_folder(self, small_files, kind):
        files = {f"model/file{n}": t.encode() for n, t in enumerate(small_files[kind].values())}
        files |= {"model/README.md": b"# A model", "__MACOSX/._file0": b"\0", "model/w.bin": b"\0"}
        zipped = upload({"model.zip": zip_files(files)}, pattern="gpt2")
        assert zipped.digest == upload(small_files[kind], pattern="gpt2").digest


def test_another_encoding_is_asked_for(small_files):
    def chinese(text):
        return text.encode("gb18030")

    with pytest.raises(TokcoreError, match=r"vocab\.txt is not UTF-8 text: give its encoding"):
        upload(small_files["txt"], chinese)
    assert upload(small_files["txt"], chinese, encoding="gb18030").encode("山") == [8]


def test_a_resaved_published_rank_file_is_still_known():
    (data,) = load("llama3").source.files.values()
    resaved = upload({"tokenizer.model": data.replace(b"\n", b"\r\n")})
    assert (resaved.vocab_size, resaved.choices) == (128_256, [])


def test_a_typed_marker_is_no_word_of_a_word_level_model(small_files):
    words = upload(small_files["json"])
    assert words.encode("the [CLS]") == [4, 1]
    assert words.encode("the [CLS]", "special") == [4, 2]


@pytest.mark.parametrize("repository", ["openai-community/gpt2", "google-t5/t5-small"])
def test_old_files_without_a_model_type(hub, repository):
    spec = json.loads((hub(repository) / "tokenizer.json").read_bytes())
    expected = tokenizers.Tokenizer.from_str(json.dumps(spec)).encode(
        TEXT, add_special_tokens=False
    )
    spec["model"].pop("type", None)
    assert upload({"t.json": json.dumps(spec)}).encode(TEXT) == expected.ids


def test_added_tokens_have_the_ids_that_tokenizers_gives_them(small_files):
    spec = json.loads(small_files["json"]["tokenizer.json"])
    spec["added_tokens"] += [spec["added_tokens"][0] | {"content": c, "id": 50} for c in "YX"]
    ours, library = (
        upload({"t.json": json.dumps(spec)}),
        tokenizers.Tokenizer.from_str(json.dumps(spec)),
    )
    assert ours.vocabulary.id_of == library.get_vocab()
    assert "do not get the ids" in ours.notes[0]


def test_only_an_unexpected_second_format_gets_a_note(small_files):
    assert upload(small_files["json"] | small_files["txt"]).notes == ()
    assert "ignored vocab.txt" in upload(small_files["merges"] | small_files["txt"]).notes[0]


def test_casing_comes_from_the_user_then_the_config_then_the_content(small_files):
    files = small_files["txt"]
    configured = files | {"tokenizer_config.json": '{"do_lower_case": false}'}
    assert upload(files).encode("The") == [4]
    assert "lower-cased" in upload(files).notes[0]
    assert upload(configured).encode("The") == [1]
    assert upload(configured, lowercase=True).encode("The") == [4]
    assert upload({"vocab.txt": "[UNK]\n山\nが\n"}).encode("山が") == [1, 2]


def test_a_bare_rank_file_is_examined_but_asks_how_to_split(small_files, tmp_path):
    bare = upload(small_files["ranks"])
    assert bare.vocab_size == 258
    with pytest.raises(TokcoreError, match="Choose a split pattern"):
        bare.encode("the")
    with pytest.raises(TokcoreError, match="not a known pattern"):
        load(bare, pattern="cl100")
    with pytest.warns(UserWarning, match="its own format"):
        load(bare, pattern=r"\w+|\W").save(tmp_path)
    assert load(tmp_path).encode("the") == [257]


@pytest.mark.parametrize("suffix", ["</w>", None])
def test_character_level_merges(tmp_path, suffix):
    library = tokenizers.Tokenizer(tokenizers.models.BPE(unk_token="<unk>"))
    library.pre_tokenizer = tokenizers.pre_tokenizers.BertPreTokenizer()
    ending = {"end_of_word_suffix": suffix} if suffix else {}
    trainer = tokenizers.trainers.BpeTrainer(
        special_tokens=["<unk>"], show_progress=False, **ending
    )
    library.train_from_iterator(["the cats sat, on the mat 山水"], trainer)
    library.model.save(str(tmp_path))
    text = "the mats, sat 山 ?"
    assert load(tmp_path).encode(text) == library.encode(text).ids


@pytest.mark.parametrize(
    "companion",
    [
        {"chat_template.jinja": "A"},
        {"tokenizer_config.json": '{"chat_template": "A", "model_max_length": 1' + "0" * 30 + "}"},
        {"tokenizer_config.json": '{"chat_template": [{"name": "default", "template": "A"}]}'},
    ],
)
def test_chat_templates_are_picked_up_and_saved(small_files, companion, tmp_path):
    upload(small_files["json"] | companion).save(tmp_path / "new")
    assert load(tmp_path / "new").chat_templates == {"default": "A"}


def test_only_the_metadata_of_a_gguf_is_read_and_a_strange_one_does_not_split(tmp_path):
    path = tmp_path / "model.gguf"
    writer = gguf.GGUFWriter(path, "llama")
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("from-the-future")
    writer.add_token_list(["a", "b", "ab"])
    writer.add_token_merges(["a b"])
    writer.add_chat_template("A")
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.close()
    with path.open("ab") as stream:
        stream.truncate(2**30)
    strange = load(path)
    assert len(strange.source.files["model.gguf"]) < 1000
    assert (strange.vocab_size, strange.chat_templates) == (3, {"default": "A"})
    with pytest.raises(TokcoreError, match="from-the-future"):
        strange.encode("ab")
    assert load(f"{path}?pattern=gpt2").encode("ab") == [2]


def test_a_replaced_file_is_read_anew(tmp_path):
    path = tmp_path / "vocab.txt"
    path.write_text("[UNK]\ncat\ndog\n")
    before = load(path)
    path.write_text("[UNK]\ndog\ncat\n")
    assert (before.encode("cat"), load(path).encode("cat")) == ([1], [2])


def test_saving_never_writes_over_another_tokenizer(small_files, tmp_path):
    upload(small_files["txt"]).save(tmp_path)
    with pytest.raises(TokcoreError, match="already contains"):
        upload(small_files["json"]).save(tmp_path)
    assert load(tmp_path).pipeline.model_type == "WordPiece"


def test_the_digest_that_links_pin_never_changes():
    assert (
        load("llama3").digest == "dab0da7ef78f3cb9b97128b0cf8c6ed2aa68dc163d63a72cf3891d9ea221426d"
    )
