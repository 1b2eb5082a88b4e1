"""Each description of a class, against what that class really builds."""

import json
from functools import cache

import pytest
import tokenizers
import transformers

from tokcore import Editor, load
from tokcore.tokenizer.spelling import BYTE_ALPHABET
from tokcore.tokenizer.transformers_classes import DEFAULT_ROLES, GENERIC_CLASS
from tokcore.vocabulary.probe_texts import EVERYDAY

WHISPER = ["<|startoftranscript|>", "<|en|>", "<|zh|>", "<|de|>", "<|translate|>"]
WHISPER += ["<|transcribe|>", "<|notimestamps|>"]
TEXTS = [*EVERYDAY, "the The  the", " the <s>the <mask> [MASK] the<|endoftext|> the"]


@cache
def built_by(name, **options):
    """A small tokenizer as its class builds it."""
    specials = list(dict.fromkeys(DEFAULT_ROLES[name].values()))
    merges = [("t", "h"), ("th", "e")]
    if name in ("T5", "XLMRoberta"):
        first = ["<pad>", "</s>", "<unk>"] if name == "T5" else ["<s>", "<pad>", "</s>", "<unk>"]
        pieces = dict.fromkeys([*first, *specials, "▁", "t", "h", "e", "▁the"])
        options["vocab"] = [(piece, -1.0) for piece in pieces]
    elif name in ("Bert", "DistilBert", "Electra", "MPNet"):
        options["vocab"] = {t: n for n, t in enumerate([*specials, "t", "##h", "##e", "the", "T"])}
    else:
        alphabet = "▁Tthe" if name in ("Gemma", "Llama") else BYTE_ALPHABET
        tokens = [*alphabet, "th", "the", *specials, *WHISPER * (name == "Whisper")]
        options |= {"vocab": {token: n for n, token in enumerate(tokens)}, "merges": merges}
    if name == "Whisper":
        options["extra_special_tokens"] = WHISPER
    return getattr(transformers, f"{name}Tokenizer")(**options)


def saved_class(folder):
    """Also checks that `AutoTokenizer` gives the file's ids."""
    auto = transformers.AutoTokenizer.from_pretrained(folder)
    plain = tokenizers.Tokenizer.from_file(str(folder / "tokenizer.json"))
    assert auto.get_vocab() == plain.get_vocab()
    assert auto(TEXTS)["input_ids"] == [each.ids for each in plain.encode_batch(TEXTS)]
    return json.loads((folder / "tokenizer_config.json").read_bytes())["tokenizer_class"], auto


@pytest.mark.parametrize("name", DEFAULT_ROLES)
def test_a_class_is_kept_with_its_roles_and_ids(name, tmp_path):
    source = built_by(name)
    assert DEFAULT_ROLES[name] == source.special_tokens_map
    source.save_pretrained(tmp_path / "source")
    config = {"tokenizer_class": f"{name}Tokenizer"}
    (tmp_path / "source/tokenizer_config.json").write_text(json.dumps(config))
    editor = Editor(tmp_path / "source")
    editor.add_tokens("he", as_words=True)
    for folder in (editor.save_tokenizer(tmp_path / "a"), editor.source.save(tmp_path / "b")):
        written, auto = saved_class(folder)
        assert written == config["tokenizer_class"]
        assert auto.special_tokens_map == source.special_tokens_map
    assert not editor.report().notes and load(tmp_path / "a").digest == editor.tokenizer.digest


@pytest.mark.parametrize("name", DEFAULT_ROLES)
def test_a_class_that_would_change_the_pipeline_gives_way_but_its_roles_stay(name, tmp_path):
    built_by(name).save_pretrained(tmp_path)
    (tmp_path / "tokenizer_config.json").write_text(f'{{"tokenizer_class": "{name}Tokenizer"}}')
    spec = json.loads((tmp_path / "tokenizer.json").read_bytes())
    (tmp_path / "tokenizer.json").write_text(json.dumps(spec | {"normalizer": {"type": "NFKD"}}))
    written, auto = saved_class(load(tmp_path).save(tmp_path / "out"))
    assert written == GENERIC_CLASS
    assert DEFAULT_ROLES[name].items() <= auto.special_tokens_map.items()
    assert f"tokenizer_class from {name}Tokenizer to" in Editor(tmp_path).report().notes[0]


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("Whisper", {"language": "de", "task": "transcribe"}),
        ("Bert", {"do_lower_case": False, "strip_accents": True}),
        ("GPT2", {"add_prefix_space": True}),
        ("Llama", {"legacy": True}),
        ("Llama", {"add_prefix_space": False}),
        ("T5", {"extra_ids": 3}),
    ],
)
def test_an_objects_settings_are_saved(name, options, tmp_path):
    source = built_by(name, **options)
    _, auto = saved_class(Editor(source).save_tokenizer(tmp_path / "out"))
    assert type(auto) is type(source) and auto(TEXTS) == source(TEXTS)
