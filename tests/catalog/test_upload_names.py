import json

import pytest

from tests.small_specs import spec  # noqa: F401
from tokcore import load
from tokcore.catalog.upload_names import distinct_name, upload_name
from tokcore.tokenizer import SourceFiles
from tokcore.tokenizer.saving import zip_files

SPEC, CONFIG = "tokenizer.json", "tokenizer_config.json"
SNAPSHOT = "/home/me/hub/models--acme--Small-1B/snapshots/" + "a1" * 20


@pytest.mark.parametrize(
    ("archive", "files", "name"),
    [
        (None, {SPEC: None}, SPEC),
        (None, {"mine.json": None, CONFIG: {"name_or_path": "acme/Big"}}, "mine.json"),
        (None, {SPEC: None, CONFIG: {"name_or_path": "acme/Big-7B"}}, "Big-7B"),
        (None, {"tokenizer (1).json": None, CONFIG: {"name_or_path": "C:\\me\\run-4\\"}}, "run-4"),
        (None, {SPEC: None, CONFIG: {"name_or_path": SNAPSHOT}}, "Small-1B"),
        (None, {SPEC: None, CONFIG: {"name_or_path": "/home/me/tokenizer"}}, SPEC),
        (None, {SPEC: None, CONFIG: {"name_or_path": 7}}, SPEC),
        (None, {SPEC: None, "config.json": {"_name_or_path": "acme/Tiny"}}, "Tiny"),
        (
            None,
            {SPEC: None, CONFIG: {"tokenizer_class": "GPT2Tokenizer"}},
            "GPT2Tokenizer (340 tokens)",
        ),
        (None, {f"german/{SPEC}": None}, "german"),
        ("legal-v2.zip", {f"out/{SPEC}": None}, "legal-v2"),
        ("Archive (2).zip", {f"german/tokenizer/{SPEC}": None}, "german"),
        ("tokenizer.zip", {SPEC: None, CONFIG: {"name_or_path": "acme/Big"}}, "Big"),
    ],
)
def test_an_upload_is_named_after_what_tells_most(spec, archive, files, name):  # noqa: F811
    files = {path: json.dumps(content or spec("bpe")).encode() for path, content in files.items()}
    files = {archive: zip_files(files)} if archive else files
    assert upload_name(files, load(SourceFiles("upload", files))) == name


def test_a_second_upload_is_named_by_its_size_only_if_that_differs():
    llama3 = load("llama3")
    assert distinct_name("a.json", load("llama4"), llama3) == "a.json (202,048 tokens)"
    assert distinct_name("a.json", llama3, llama3) == "a.json (later upload)"
