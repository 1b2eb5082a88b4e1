from datetime import UTC, datetime, time

import numpy as np
import pytest
from genai_prices import Usage, calc_price

from tokcore import TokcoreError, load
from tokcore.catalog import price_list
from tokcore.catalog.price_options import parse_choices
from tokcore.catalog.prices import ModelChoice, format_money, offers, price_for, prices_for
from tokcore.tokenizer import SourceFiles


def published(price, input_tokens, output_tokens):
    noon = datetime.combine(datetime.now(UTC), time(12), UTC)
    usage = Usage(input_tokens=input_tokens, output_tokens=output_tokens)
    found = calc_price(usage, price.model, provider_id=price.provider, genai_request_timestamp=noon)
    return float(found.total_price)


@pytest.mark.parametrize("name", ["cl100k_base", "o200k_base", "llama3", "llama4"])
def test_the_default_model_has_the_published_price_with_a_date(tokenizer, name):
    price = price_for(tokenizer(name))
    assert price.cost(1234, 56) == pytest.approx(published(price, 1234, 56))
    assert price.window >= 128_000
    assert "last checked 20" in price.source


def test_each_request_pays_the_tier_of_its_own_length(tokenizer):
    price = price_for(tokenizer("o200k_base"), ModelChoice(model="gpt-5.4"))
    threshold = price.input_rates[1][0]
    lengths = np.array([10, threshold, threshold + 1])
    expected = sum(published(price, int(length), 100) for length in lengths)
    assert price.cost(lengths, 100) == pytest.approx(expected)


@pytest.mark.parametrize("name", ["cl100k_base", "o200k_base"])
def test_offers_agree_with_tiktoken_on_which_models_use_an_encoding(tokenizer, name):
    from tiktoken.model import MODEL_TO_ENCODING

    offered = [price.model for price in offers(tokenizer(name))]
    assert {MODEL_TO_ENCODING[model] for model in offered if model in MODEL_TO_ENCODING} == {name}


def test_unknown_stays_unknown(tokenizer):
    bert = price_for(tokenizer("bert"))
    assert (bert.cost(100), bert.cost(0), bert.window) == (None, None, 512)
    embedding = price_for(tokenizer("cl100k_base"), ModelChoice(model="text-embedding-3-small"))
    assert embedding.cost(100) > 0
    assert embedding.cost(100, 1) is None


def test_an_upload_gets_no_price_from_its_name_but_may_be_given_a_model():
    upload = load(SourceFiles("gpt-4o", {"vocab.txt": b"[UNK]\n[CLS]\n[SEP]\na\n##b\n"}))
    assert price_for(upload).cost(100) is None
    assert price_for(upload, ModelChoice(model="openai/gpt-4o")).cost(100) > 0


def test_an_own_price_replaces_only_the_listed_one_of_its_kind():
    llama = load("llama3")
    listed = price_for(llama)
    price = price_for(llama, ModelChoice(input_price=2))
    assert (price.cost(500_000), price.model) == (1, listed.model)
    assert price.output_price == listed.output_price > 0
    assert price.source == f"your own price for input, and {listed.source} for output"
    price = price_for(llama, ModelChoice(output_price=9))
    assert (price.input_price, price.output_price) == (listed.input_price, 9)
    price = price_for(llama, ModelChoice(input_price=2, output_price=9))
    assert (price.model, price.source, price.window) == (None, "your own price", listed.window)


def test_an_own_price_may_be_zero(english_bert):
    assert price_for(english_bert, ModelChoice(input_price=0)).cost(5) == 0


def test_a_model_of_another_tokenizer_is_refused(tokenizer):
    with pytest.raises(TokcoreError, match="known to use Llama 3"):
        price_for(tokenizer("llama3"), ModelChoice(model="gpt-4o"))
    with pytest.raises(TokcoreError, match="the tokenizers are llama3"):
        prices_for([tokenizer("llama3")], {"lama": "gpt-4o"})


def test_typed_options_find_their_tokenizer(tokenizer):
    both = [tokenizer("llama3"), tokenizer("o200k_base")]
    assert parse_choices(both, ["gpt-4o-mini"], ["llama3=$0.5/1.5"]) == {
        "o200k_base": ModelChoice(model="gpt-4o-mini"),
        "llama3": ModelChoice(input_price=0.5, output_price=1.5),
    }


@pytest.mark.parametrize("typed", ["cheap", "-1", "nan", "1,5", ""])
def test_a_bad_price_is_refused(tokenizer, typed):
    with pytest.raises(TokcoreError, match="is not a price"):
        parse_choices([tokenizer("llama3")], [], [typed])


def test_a_damaged_cache_is_made_anew(tmp_path, monkeypatch):
    monkeypatch.setenv("TOKCORE_HOME", str(tmp_path))
    price_list._price_list_on.cache_clear()
    source = price_list.price_list()["source"]
    (kept,) = (tmp_path / "cache").iterdir()
    kept.write_text('{"day": ')
    price_list._price_list_on.cache_clear()
    assert price_list.price_list()["source"] == source


def test_small_sums_keep_their_digits():
    sums = [None, 0, 0.5, 0.00001234, 1234.5]
    assert list(map(format_money, sums)) == ["unknown", "$0.00", "$0.50", "$0.0000123", "$1,234.50"]
