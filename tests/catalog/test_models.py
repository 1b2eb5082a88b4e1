import json
from datetime import UTC, datetime

import pytest
from genai_prices import Usage, calc_price
from genai_prices.data import providers
from hypothesis import given
from hypothesis import strategies as st
from tiktoken.model import MODEL_PREFIX_TO_ENCODING, MODEL_TO_ENCODING

from tokcore import TokcoreError, load
from tokcore.catalog.families import family_of_model
from tokcore.catalog.models import resolve_model
from tokcore.catalog.named_sources import hub_address_of
from tokcore.catalog.price_list import price_list
from tokcore.catalog.price_lookup import matches
from tokcore.catalog.price_options import parse_choices
from tokcore.catalog.prices import ModelChoice, price_for

ARN = "arn:aws:bedrock:us-east-1:123456789012:inference-profile/"
VERTEX = "projects/p/locations/us-central1/publishers/google/models/"
NAMES = f"""
gpt-4o-2024-08-06                                 o200k_base   openai/gpt-4o
ft:gpt-4o-2024-08-06:acme::a1                     o200k_base   openai/ft:gpt-4o
gpt-4o-mini-2024-07-18.ft-0e2                     o200k_base   openai/gpt-4o-mini-2024-07-18.ft-
o3-deep-research                                  o200k_base   openai/o3-deep-research
openai:gpt-5-mini                                 o200k_base   openai/gpt-5-mini
azure/gpt-4o                                      o200k_base   azure/gpt-4o
litellm_proxy/azure/eu/gpt-4.1-2025-04-14         o200k_base   azure/gpt-4.1
azure/gpt-35-turbo                                cl100k_base  azure/gpt-3.5-turbo
text-embedding-3-small                            cl100k_base  openai/text-embedding-3-small
us.meta.llama3-3-70b-instruct-v1:0                llama3       aws/meta.llama3-3-70b-instruct-v1:0
bedrock/eu-west-1/meta.llama3-8b-instruct-v1:0    llama3       aws/meta.llama3-8b-instruct-v1:0
{ARN}us.deepseek.r1-v1:0                          deepseek-v3  aws/deepseek.r1-v1:0
openai.gpt-oss-120b-1:0                           gpt-oss      aws/openai.gpt-oss-120b-1:0
claude-sonnet-4-5-20250929                        claude-3     anthropic/claude-sonnet-4-5
claude-sonnet-4@20250514                          claude-3     google/claude-4-sonnet
openrouter/anthropic/claude-opus-4.7              claude-4.7   openrouter/anthropic/claude-opus-4.7
claude-opus-4-7[1m]                               claude-4.7   anthropic/claude-opus-4-7
gpt-35-turbo-0125                                 cl100k_base  openai/gpt-3.5-turbo
qwen2.5vl:7b                                      qwen2.5      -
qwq:latest                                        qwen3        -
claude-sonnet-5                                   claude-4.8   anthropic/claude-sonnet-5
{VERTEX}gemini-2.5-pro:generateContent            gemma3       google/gemini-2.5-pro
models/gemini-3.1-flash-lite                      gemma4       google/gemini-3.1-flash-lite
gemini/gemini-1.5-flash                           gemma2       google/gemini-1.5-flash
groq/qwen/qwen3-32b                               qwen3        groq/qwen/qwen3-32b
groq/qwen/qwen3.8-27b                             qwen3.8      groq/qwen/qwen3.8-27b
llama-3.3-70b-versatile                           llama3       groq/llama-3.3-70b-versatile
accounts/fireworks/models/glm-4p7                 glm-4.5      fireworks/glm-4p7
deepseek/deepseek-chat                            deepseek-v3  deepseek/deepseek-chat
kimi-k2.6                                         kimi-k2      moonshotai/kimi-k2.6
mistral/mistral-small-latest                      mistral      mistral/mistral-small-latest
ollama/llama3.1:8b-instruct-q4_K_M                llama3       -
qwen3:0.6b                                        qwen3        -
qwen3:8b                                          qwen3        -
qwen2.5-coder:1.5b                                qwen2.5      -
phi4-mini:latest                                  phi-4-mini   -
deepseek-r1:70b                                   deepseek-r1-llama -
deepinfra/meta-llama/Llama-3.3-70B-Instruct       llama3       -
"""


@pytest.mark.parametrize(("name", "family", "key"), list(map(str.split, NAMES.strip().split("\n"))))
def test_a_name_gives_its_tokenizer_and_its_hosts_price(name, family, key):
    model = resolve_model(name)
    assert (model.family.name, model.price.key or "-") == (family, key)


@pytest.mark.parametrize(
    "name",
    [
        *(
            "gpt-6-sol",
            "gpt-4.2",
            "gemini-3.6-flash",
            "gemini-flash-latest",
            "claude-2.1",
            "grok-4",
        ),
        *("llama-2-7b", "llama-3.9", "qwen2-7b", "qwen3.9-27b", "qwen-plus", "glm-4-9b", "phi-3"),
        *("mistral", "codestral:latest", "qwq-32b-preview"),
        *("mistral:7b", "ollama/mistral", "mistral-large-2411", "mixtral-8x7b", "codestral-2405"),
        *("deepseek-r1:8b", "ollama/deepseek-r1", "deepseek-r1-0528-qwen3-8b", "deepseek-coder"),
        *("someone/llama-3-8b-korean", "Xenova/gpt-4o", "azure/my-deployment", "o30", "adam", ""),
    ],
)
def test_a_tokenizer_is_never_guessed(name):
    assert resolve_model(name).family is None


def test_openais_models_agree_with_tiktoken():
    known = MODEL_TO_ENCODING | {
        f"{prefix}0613": encoding
        for prefix, encoding in MODEL_PREFIX_TO_ENCODING.items()
        if prefix.endswith("-")
    }
    expected = {name: encoding for name, encoding in known.items() if encoding != "p50k_edit"}
    found = {name: resolve_model(name).family.name for name in expected}
    assert found == expected | {"gpt-oss-0613": "gpt-oss"}


@pytest.mark.parametrize(
    ("provider", "name"),
    [
        ("mistral", "codestral-latest"),
        ("mistral", "codestral-2501"),
        ("mistral", "mistral/voxtral-small-latest"),
        ("google", "gemini-pro-latest"),
        ("openai", "codex-mini-latest"),
        ("openai", "text-embedding-ada-002-v2"),
        ("cohere", "cohere/command-a-03-2025"),
    ],
)
def test_a_name_that_the_maker_lists_as_an_alias_has_the_makers_price(provider, name):
    listed = calc_price(Usage(input_tokens=1), name.rpartition("/")[2], provider_id=provider)
    assert resolve_model(name).price.key == f"{provider}/{listed.model.id}"


def test_a_fine_tuned_model_has_its_bases_window_but_never_its_price():
    base, tuned = map(resolve_model, ["gpt-4.1-mini", "ft:gpt-4.1-mini-2025-04-14:acme::a1"])
    assert (tuned.family, tuned.window) == (base.family, base.window)
    assert tuned.price.input_price != base.price.input_price


def test_the_stored_clauses_match_as_those_of_genai_prices():
    names = [model.id.lower() for provider in providers for model in provider.models][::40]
    for provider in providers:
        rows = price_list()["providers"][provider.id]["rows"]
        for model, row in zip(provider.models, rows, strict=True):
            for name in (*names, model.id.lower(), f"{model.id.lower()}-2026-01-01"):
                assert matches(row["match"], name) == model.is_match(name)


def test_recorded_exchanges_are_billed_as_genai_prices_bills_them(shared_data):
    exchanges = [
        json.loads(line)
        for path in (shared_data / "api-exchanges").glob("*.jsonl")
        for line in path.read_bytes().splitlines()
    ]
    named = {(each["response"].get("model"), each["url"]) for each in exchanges}
    usage, checked = Usage(input_tokens=1000, output_tokens=100), 0
    when = {"genai_request_timestamp": datetime(2026, 1, 1, tzinfo=UTC)}
    for name, url in named - {(None, url) for _, url in named}:
        try:
            expected = calc_price(usage, name, provider_api_url=url, **when)
        except LookupError:
            continue
        provider, model = resolve_model(name, url).listing()
        assert model.calc_price(usage, provider, **when).total_price == expected.total_price, name
        checked += 1
    assert checked > 40


def test_cache_prices_are_the_listed_ones():
    model = resolve_model("us.anthropic.claude-sonnet-4-6")
    listed = model.listing()[1].get_prices(datetime.now(UTC))
    assert model.price.cache_read_rates[0][1] == float(listed.cache_read_mtok)
    assert model.price.cache_write_rates[0][1] == float(listed.cache_write_mtok)


@pytest.mark.parametrize(
    ("name", "is_repository"),
    [
        *((name, True) for name in ("Qwen/Qwen3-8B", "openai/gpt-oss-20b", "Xenova/gpt-4o")),
        *((name, True) for name in ("Groq/Llama-3-Groq-8B-Tool-Use", "openai/whisper-tiny")),
        *((name, False) for name in ("azure/gpt-4o", "openai/gpt-4o", "google/gemini-2.5-pro")),
        *((name, False) for name in ("ollama/qwen3:8b", "qwen/qwen3-32b:free", "z-ai/glm-4.6")),
    ],
)
def test_a_hosted_name_is_told_from_a_hub_id(name, is_repository):
    assert (hub_address_of(name) is not None) == is_repository


def test_a_hosted_name_works_as_a_tokenizer_and_as_a_model(site):
    name = "bedrock/us.meta.llama3-1-8b-instruct-v1:0"
    llama, key = load("llama3"), "aws/meta.llama3-1-8b-instruct-v1:0"
    assert (load(name).digest, price_for(load(name)).key) == (llama.digest, key)
    assert parse_choices([llama, load("llama4")], [name]) == {"llama3": ModelChoice(model=name)}
    assert price_for(llama, ModelChoice(model=name)).key == key
    with pytest.raises(TokcoreError, match="not public"):
        load("google/gemini-4-neon")
    assert site.requests == []


PARTS = [
    "/",
    ":",
    "@",
    ".",
    "-",
    "ft:",
    "azure",
    "us.",
    "meta.",
    "llama3",
    "gpt-4o",
    "v1",
    "8b",
    " ",
]


@given(st.lists(st.sampled_from(PARTS) | st.text(max_size=3), max_size=8).map("".join))
def test_any_name_resolves_and_case_does_not_matter(name):
    model = resolve_model(name)
    assert model.name == name
    assert family_of_model(name) is family_of_model(f" {name.lower()} ")
