import base64
import hashlib
import io
import json
from dataclasses import replace
from pathlib import Path

import pytest

from tests.catalog.conftest import COMMIT
from tokcore import TokcoreError, count_chat, load
from tokcore.catalog import load_public, offered_names
from tokcore.catalog.default_configs import companions_of
from tokcore.catalog.families import FAMILIES, family_named, family_of_model
from tokcore.catalog.hub_address import parse_address
from tokcore.catalog.prices import price_for, price_of_model
from tokcore.errors import UnreachableError

VOCAB = b"[UNK]\ncat\ndog\n"
TEXT = "In 2026 the Straßenbahn 过桥了.\n\n    x = 1;"


@pytest.mark.parametrize("family", FAMILIES.values(), ids=list(FAMILIES))
def test_a_family_has_one_source_and_a_listed_default_of_its_own(family):
    sources = [family.hub, family.url, family.ranks, family.package, family.ctok]
    assert sum(source is not None for source in sources) == 1
    assert bool(family.url) == bool(family.sha256)
    assert family_named(family.name.upper()) is family
    if family.default:
        assert family_of_model(family.default) is family
        assert price_of_model(family.default).key == family.default
        assert price_of_model(family.default).input_price > 0


@pytest.mark.parametrize("name", [name for name, family in FAMILIES.items() if family.hub])
def test_a_family_is_downloaded_once_from_its_repository(site, name):
    address = parse_address(FAMILIES[name].hub)
    site.publish(address.repository, {address.path or "vocab.txt": VOCAB})
    if FAMILIES[name].models:
        assert family_of_model(address.repository) is FAMILIES[name]
    origin = load(name).source.origin
    site.requests.clear()
    assert (origin.name, origin.revision) == (name, COMMIT)
    assert load_public(origin.name, origin.revision).encode("dog") == [2]
    assert site.requests == []


@pytest.mark.parametrize(
    ("copy", "name", "model"),
    [
        ("qwen3", "qwen3", "groq/qwen/qwen3-32b"),
        ("deepseek_v3", "deepseek-v3", "deepseek-chat"),
    ],
)
def test_todays_models_give_the_ids_of_tokenizers(site, model_copy, copy, name, model):
    from tokenizers import Tokenizer

    folder = model_copy(copy)
    site.publish(FAMILIES[name].hub, {path.name: path.read_bytes() for path in folder.iterdir()})
    reference = Tokenizer.from_file(str(folder / "tokenizer.json"))
    assert load(model).encode(TEXT) == reference.encode(TEXT, add_special_tokens=False).ids
    assert load(model).digest == load(name).digest
    assert price_for(load(model)).input_price > 0


def test_gpt_oss_is_tiktokens_o200k_harmony(tokenizer, shared_data, monkeypatch):
    import tiktoken
    from tiktoken_ext import openai_public

    lines = (shared_data / "tiktoken" / "o200k_base.tiktoken").read_bytes().splitlines()
    ranks = {base64.b64decode(token): int(rank) for token, rank in map(bytes.split, lines)}
    monkeypatch.setattr(openai_public, "load_tiktoken_bpe", lambda *_, **__: ranks)
    spec = openai_public.o200k_harmony()
    # tiktoken gives this id a second name.
    del spec["special_tokens"]["<|reserved_200018|>"]
    text = TEXT + "".join(spec["special_tokens"])
    expected = tiktoken.Encoding(**spec).encode(text, allowed_special="all")
    assert tokenizer("gpt-oss-120b").encode(text, markers="special") == expected


@pytest.fixture
def small_gemma(site, monkeypatch):
    """A SentencePiece model with Gemma's kinds of pieces, served in place of Google's."""
    import sentencepiece

    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(["the user asks the model", "good morning"] * 20),
        model_writer=model,
        model_type="bpe",
        vocab_size=300,
        byte_fallback=True,
        add_dummy_prefix=False,
        remove_extra_whitespaces=False,
        normalization_rule_name="identity",
        bos_piece="<bos>",
        eos_piece="<eos>",
        user_defined_symbols=["<start_of_turn>", "<end_of_turn>", "\n", "\n\n"],
        minloglevel=2,
    )
    data = model.getvalue()
    family = replace(FAMILIES["gemma3"], sha256=hashlib.sha256(data).hexdigest())
    monkeypatch.setitem(FAMILIES, "gemma3", family)
    site.routes["/gemma3.model"] = 200, {}, data
    yield sentencepiece.SentencePieceProcessor(model_proto=data)
    family_of_model.cache_clear()


def test_gemini_is_counted_with_googles_file(small_gemma):
    family_of_model.cache_clear()
    gemini = load("vertex_ai/gemini-2.5-flash")
    assert gemini.encode(TEXT) == small_gemma.encode(TEXT)
    assert price_for(gemini).key == "google/gemini-2.5-flash"


def test_gemmas_chat_is_framed_in_turns(small_gemma):
    messages = [{"role": "system", "content": "good"}, {"role": "user", "content": "morning"}]
    turns = "<start_of_turn>user\ngood\n\nmorning<end_of_turn>\n"
    assert count_chat(messages, "gemma3").tokens == 1 + len(small_gemma.encode(turns))


@pytest.mark.parametrize("prompt", [False, True])
@pytest.mark.parametrize("roles", [["user"], ["system", "user", "assistant", "user"]])
def test_gemmas_turns_are_those_of_googles_template(model_copy, roles, prompt):
    from jinja2 import Template

    def rendered(config):
        template = Template(json.loads(config)["chat_template"], trim_blocks=True)
        messages = [{"role": role, "content": f" {role} text\n"} for role in roles]
        return template.render(messages=messages, add_generation_prompt=prompt, bos_token="<bos>")

    googles = (model_copy("gemma3") / "tokenizer_config.json").read_bytes()
    assert rendered(*companions_of("gemma3").values()) == rendered(googles)


def test_googles_file_must_have_its_published_hash(site):
    with pytest.raises(UnreachableError, match=r"put gemma3\.model in a folder"):
        load("gemini-2.5-pro")
    site.routes["/gemma3.model"] = 200, {}, b"<html>Sign in</html>"
    with pytest.raises(TokcoreError, match="published checksum"):
        load("gemma3")


@pytest.mark.parametrize("folder", ["deepseek-v3", "deepseek_v3", "DeepSeek-V3"])
def test_an_operators_folder_supplies_a_family_with_its_prices(site, tmp_path, monkeypatch, folder):
    (tmp_path / "ours" / folder).mkdir(parents=True)
    (tmp_path / "ours" / folder / "vocab.txt").write_bytes(VOCAB)
    before = offered_names()
    monkeypatch.setenv("TOKCORE_TOKENIZERS", str(tmp_path / "ours"))
    assert offered_names() == before
    assert load_public("deepseek-v3").encode("dog") == [2]
    assert price_for(load_public("deepseek/deepseek-reasoner")).model == "deepseek-reasoner"
    assert site.requests == []


def test_the_files_that_links_pin_do_not_change():
    pinned = {"gpt-oss": "b6fb6ee8e0a76b70", "gemma3": "f6b24f2ce1cc0b32"}
    for family, start in pinned.items():
        (config,) = companions_of(family).values()
        assert hashlib.sha256(config).hexdigest().startswith(start)


def test_the_manual_lists_every_family_with_its_repository():
    manual = (Path(__file__).parents[2] / "docs" / "models.md").read_text("utf-8")
    for name, family in FAMILIES.items():
        assert f"`{name}`" in manual
        assert not (family.hub and family.models) or f"`{family.hub}`" in manual
