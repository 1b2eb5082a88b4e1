import pytest

from tokcore import TokcoreError, load
from tokcore.catalog import load_all, load_public, offered_names
from tokcore.catalog.prices import price_for
from tokcore.errors import UnreachableError

VOCAB = b"[UNK]\ncat\ndog\n"


def test_openai_files_are_downloaded_once_and_checked(site, shared_data):
    data = (shared_data / "tiktoken" / "r50k_base.tiktoken").read_bytes()
    with pytest.raises(UnreachableError, match=r"tokcore fetch.*TOKCORE_TOKENIZERS"):
        load("r50k_base")
    site.routes["/r50k_base.tiktoken"] = 200, {}, data[:-100]
    with pytest.raises(TokcoreError, match="published checksum"):
        load("r50k_base")
    site.routes["/r50k_base.tiktoken"] = 200, {}, data
    assert load("r50k_base").vocab_size == 50_257
    site.routes.clear()
    assert load("r50k_base").vocab_size == 50_257


def test_fetch_prepares_for_offline_use(site, shared_data, cli):
    data = (shared_data / "tiktoken" / "p50k_base.tiktoken").read_bytes()
    site.routes["/p50k_base.tiktoken"] = 200, {}, data
    site.publish("google-bert/bert-base-uncased", {"vocab.txt": VOCAB})
    result = cli("fetch", "p50k_base", "bert", "o200k_base")
    assert (result.exit_code, result.stdout.count("is ready")) == (2, 2)
    assert "o200k_base" in result.stderr
    site.requests.clear()
    assert [each.vocab_size for each in load_all(["p50k_base", "bert"])] == [50_281, 3]
    assert site.requests == []


def test_llama_needs_no_network_and_the_default_lineup_goes_on_without_the_rest(site, cli):
    site.routes["/api/models/google-bert/bert-base-uncased"] = 503, {}, b""
    result = cli("split", "--ids", "--text", "hello world")
    assert (result.exit_code, result.stdout) == (0, "15339 1917\n")
    assert len(result.stderr.splitlines()) == 3


def test_the_operators_folders_come_first(site, tmp_path, monkeypatch):
    (tmp_path / "ours.txt").write_bytes(VOCAB)
    (tmp_path / "cl100k_base.tiktoken").write_bytes(b"IQ== 0\n")
    monkeypatch.setenv("TOKCORE_TOKENIZERS", str(tmp_path))
    assert "ours" in offered_names()
    assert load_public("ours").encode("dog") == [2]
    with pytest.raises(TokcoreError, match="not the published one"):
        load("gpt-4")
    assert site.requests == []


@pytest.mark.parametrize(
    ("model", "name"),
    [
        ("gpt-4o", "o200k_base"),
        ("GPT-4o-mini", "o200k_base"),
        ("gpt-3.5-turbo", "cl100k_base"),
        ("Llama-3.1-8B-Instruct", "llama3"),
    ],
)
def test_a_models_name_gives_its_tokenizer(tokenizer, model, name):
    assert tokenizer(model).digest == tokenizer(name).digest
    assert tokenizer(model).source.origin.name == name


def test_a_model_is_priced_as_itself_or_not_at_all(tokenizer):
    assert price_for(tokenizer("gpt-4o-mini")).model == "gpt-4o-mini"
    assert price_for(tokenizer("GPT-4")).model == "gpt-4"
    assert price_for(tokenizer("gpt-4o-of-the-future")).model is None
    assert price_for(tokenizer("llama-3")).model == price_for(tokenizer("llama3")).model


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("mistral-large-latest", "is an alias"),
        ("grok-4", "not public, so it cannot be counted"),
        ("lama3", "did you mean llama3"),
        ("./missing.json", "no such file"),
        ("x" * 5000, "not a known tokenizer"),
        ([], "A source is"),
        (None, "A source is"),
    ],
    ids=lambda value: str(value)[:16],
)
def test_what_is_no_source(source, message):
    with pytest.raises(TokcoreError, match=message):
        load(source)
