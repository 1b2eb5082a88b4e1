"""Bad files get a sentence that names them and the cause, and never anything worse."""

import contextlib
import io
import json
import struct
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.formats.class_folders import class_files
from tests.formats.gguf_files import write_substring_bpe
from tokcore import TokcoreError, load
from tokcore.tokenizer import SourceFiles


def upload(name, data):
    return load(SourceFiles(name, {name: data.encode() if isinstance(data, str) else data}))


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "is empty"),
        ('{"version": "1.0", "model": {"vocab": {"a"', "is cut off"),
        ("version https://git-lfs.github.com/spec/v1\noid sha256:ab\nsize 9\n", "Git LFS pointer"),
        ("\n<!DOCTYPE html>\n<html><body>tokenizer.json</body></html>", "saved web page"),
        ("Dear reader,\nthis is a letter, and no more.\n", "is not a tokenizer"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "is not a tokenizer"),
        ("[1, 2, 3]", "is not a tokenizer"),
        ('{"vocab_size": 5, "n_embd": 8}', "config or other JSON"),
        ('{"a": 0, "b": 1, "ab": 2}', "without its merges"),
        ("#version: 0.2\na b\n", "holds only merges"),
        ("<unk>\t0\n▁the\t-3.2\n", "give its .model"),
        ("IQ== 0\nIg== 1\nIw", "line 3"),
        (b"PK\x03\x04 and then nothing", "cut-off zip"),
        (b"GGUF\x03\0\0\0\0\0", "is cut off"),
        (b"GGUF" + struct.pack("<IQQQ6sIIQ", 3, 0, 1, 6, b"tokens", 9, 8, 2_000_001), "limit"),
        ('{"model": {"type": "Magic", "vocab": {"a": 0}}}', "unknown type"),
        ('{"model": {"type": "BPE", "vocab": {"a": -1}, "merges": []}}', "whole number"),
        ('{"model": {"type": "BPE", "vocab": {"a": 4000000000}, "merges": []}}', "limit"),
        (json.dumps({"model": {"vocab": [["a" * 100_000, 0.0]]}}), "limit"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_each_cause_has_its_message(data, cause):
    with pytest.raises(TokcoreError, match=f"^mine.*{cause}"):
        upload("mine", data)


def test_a_folder_with_only_a_config(tmp_path):
    (tmp_path / "config.json").write_text('{"vocab_size": 5}')
    (tmp_path / "model.safetensors").write_bytes(b"\0" * 9)
    with pytest.raises(TokcoreError, match=r"only a config \(config.json\)"):
        load(tmp_path)


def test_a_damaged_tokenizer_json_is_not_passed_over(tmp_path):
    (tmp_path / "tokenizer.json").write_text("version https://git-lfs.github.com/spec/v1\n")
    (tmp_path / "vocab.txt").write_text("[UNK]\na\n")
    with pytest.raises(TokcoreError, match="LFS"):
        load(tmp_path)


@pytest.mark.parametrize("config", [b"{}", b'{"tokenizer_class": "GPT2Tokenizer"}'])
def test_cut_off_merges(config):
    files = class_files("GPT2Tokenizer", ["vocab.json", "merges.txt"])
    files["merges.txt"] = b"\n".join(files["merges.txt"].split(b"\n")[:10])
    with pytest.raises(TokcoreError, match="cut off"):
        load(SourceFiles("gpt2", files | {"tokenizer_config.json": config}))


def test_cut_off_models(mistral_data):
    model = (mistral_data / "tokenizer.model.v1").read_bytes()
    for size in range(200_000, 200_020):
        with pytest.raises(TokcoreError, match=r"cut.off"):
            upload("tokenizer.model", model[:size])


def test_limits_on_tokens_and_zips():
    with pytest.raises(TokcoreError, match="2,000,000 tokens"):
        upload("vocab.txt", b"[UNK]\n" + b"a\n" * 2_000_000)
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for number in range(6):
            archive.writestr(f"{number}.txt", bytes(90 * 2**20))
    with pytest.raises(TokcoreError, match="500 MB unzipped"):
        upload("big.zip", buffer.getvalue())


def changed(small_files, **stages):
    return json.dumps(json.loads(small_files["json"]["tokenizer.json"]) | stages)


def test_a_rust_panic_becomes_a_refusal(small_files):
    broken = changed(
        small_files, normalizer={"type": "Precompiled", "precompiled_charsmap": "AAAA"}
    )
    with pytest.raises(TokcoreError, match="mine"):
        upload("mine", broken).encode("the")


def test_a_pattern_that_never_ends_is_stopped(small_files):
    cut = {"type": "Split", "pattern": {"Regex": r"(\w)\w*\1\d"}, "behavior": "Isolated"}
    slow = upload("mine", changed(small_files, pre_tokenizer=cut | {"invert": False}))
    with pytest.raises(TokcoreError, match="stopped after"):
        slow.encode("a" * 60_000)
    assert slow.encode("the") == [4]


def test_a_normalizer_that_explodes_is_stopped(small_files):
    grow = {"type": "Replace", "pattern": {"String": "a"}, "content": "a" * 1000}
    greedy = changed(small_files, normalizer={"type": "Sequence", "normalizers": [grow] * 4})
    with pytest.raises(TokcoreError, match=r"memory|stopped"):
        upload("mine", greedy).encode("a")


def use(files):
    with contextlib.suppress(TokcoreError):
        loaded = load(SourceFiles("mine", files), pattern="gpt2")
        assert len(loaded.vocabulary.keys) == loaded.vocab_size
        loaded.merges, loaded.scores, loaded.markers_in("<s>")
        assert loaded.split("the cats 山").normalisation is not None
        loaded.export()


@pytest.mark.parametrize("kind", ["json", "txt", "merges", "ranks"])
@given(data=st.data())
def test_damaged_bytes_raise_only_refusals(small_files, kind, data):
    files = {name: text.encode() for name, text in small_files[kind].items()}
    name = data.draw(st.sampled_from(list(files)))
    start = data.draw(st.integers(0, len(files[name])))
    end = start + data.draw(st.sampled_from([0, 1, 5, 10**6]))
    files[name] = files[name][:start] + data.draw(st.binary(max_size=3)) + files[name][end:]
    use(files)


@given(data=st.data())
def test_damaged_gguf_raises_only_refusals(tmp_path, data):
    start = write_substring_bpe(tmp_path / "a.gguf", "gpt-2").read_bytes()[:3000]
    place = data.draw(st.integers(4, 900))
    with pytest.raises(TokcoreError):
        upload("a.gguf", start[:place] + data.draw(st.binary(max_size=8)) + start[place + 1 :])


@given(data=st.data())
def test_wrong_json_values_raise_only_refusals(small_files, data):
    spec = holder = json.loads(small_files["json"]["tokenizer.json"])
    while True:
        key = data.draw(
            st.sampled_from(list(holder if isinstance(holder, dict) else range(len(holder))))
        )
        if not isinstance(holder[key], dict | list) or data.draw(st.booleans()):
            break
        holder = holder[key]
    holder[key] = data.draw(
        st.sampled_from([None, -1, 1.5, "", "x", [], [1], {}, {"type": 1}, True])
    )
    use({"tokenizer.json": json.dumps(spec).encode()})
