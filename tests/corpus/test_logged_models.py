import json

import pytest
from genai_prices import Usage, calc_price

from tokcore import count_corpus
from tokcore.corpus import CorpusReport
from tokcore.documents import Texts, Upload, reader

# "Good morning" and "Hello" are 2 tokens and 1; the estimate adds 4 a message.
CHAT = [{"role": "user", "content": "Good morning"}, {"role": "assistant", "content": "Hello"}]
USAGE = Usage(input_tokens=10, output_tokens=1)


def log(*models, **more):
    return [{"model": model, "messages": CHAT, **more} for model in models]


def listed_cost(*models):
    return pytest.approx(sum(float(calc_price(USAGE, model).total_price) for model in models))


def said(report):
    return " ".join(report.render().split())


@pytest.fixture
def openai(tokenizer):
    return [tokenizer("o200k_base"), tokenizer("cl100k_base")]


@pytest.mark.parametrize("shard", [1, 10**6])
def test_each_request_is_priced_on_the_model_that_it_names(openai, monkeypatch, shard):
    monkeypatch.setattr(reader, "SHARD_CHARACTERS", shard)
    web, app = ["gpt-4o-mini-2024-07-18", "gpt-4", "gpt-4o-2024-05-13"], ["gpt-4", "gpt-4o"]
    records = Texts([*log(*web, team="web"), *log(*app, team="app")])
    report = count_corpus(records, openai, by="team")
    assert report.logged_cost == listed_cost(*web, *app)
    dearest = report.logged[0]
    assert (dearest.model, dearest.tokenizer, dearest.documents) == ("gpt-4", "cl100k_base", 2)
    assert (dearest.tokens, dearest.reply_tokens, dearest.window) == (22, 2, 8192)
    assert [row.logged_cost for row in report.groups[::2]] == [listed_cost(*app), listed_cost(*web)]
    assert report.counts[0].cost == listed_cost(*["gpt-4o"] * 5)
    assert "On the models that the log names, the cost is $0.000822." in said(report)
    assert CorpusReport.model_validate_json(report.model_dump_json()).render() == report.render()


def test_an_unknown_cost_stays_unknown_and_says_why(tokenizer):
    records = Texts(log("gpt-4o", "gpt-4", "claude-sonnet-4-5", "house-model", None))
    report = count_corpus(records, tokenizer("o200k_base"), by="file")
    assert report.logged_cost is report.groups[0].logged_cost is None
    assert report.groups[0].least_logged_cost == listed_cost("gpt-4o")
    assert [row.cost for row in report.logged] == [listed_cost("gpt-4o"), *[None] * 4]
    for words in (
        "not counting 4 requests of unknown cost",
        "gpt-4 is unknown: add the tokenizer GPT-4",
        "claude-sonnet-4-5 is unknown: add the tokenizer Claude 3 to 4.6 to count it",
        "house-model is unknown: no price is listed",
    ):
        assert words in said(report)


@pytest.mark.parametrize(
    "record",
    [
        {"body": {"model": "openai/gpt-4o-mini", "messages": CHAT}, "device": {"model": "X1"}},
        {"Model": "gpt-4o-mini", "request": {"messages": CHAT}},
        {"messages": CHAT[:1], "response": {"model": "gpt-4o-mini", "choices": [CHAT[1]]}},
    ],
)
def test_the_model_is_found_beside_the_request_or_in_the_response(openai, record):
    report = count_corpus(Upload("log.jsonl", json.dumps(record).encode()), openai)
    assert report.logged_cost == listed_cost("gpt-4o-mini")


def test_a_request_overflows_the_window_of_its_own_model(openai):
    long = [{"role": "user", "content": " a" * 9000}]
    records = Texts([{"model": model, "messages": long} for model in ("gpt-4", "gpt-4o")])
    assert "1 overflows the window of the model named." in said(count_corpus(records, openai))
    assert "2 overflow the window of 4,096." in said(count_corpus(records, openai, window="4K"))
    assert "named, where that is known." in said(count_corpus(records, "gpt-4o"))
    assert "2 overflow the window of 4,096." in said(count_corpus(records, "gpt-4o", window="4K"))


def test_a_column_of_other_models_is_no_log_and_stays_small(openai):
    reviews = [{"model": f"Roadster {n}", "text": "Good car"} for n in range(300)]
    assert count_corpus(Texts(reviews), openai).logged == ()
    report = count_corpus(Texts(log(*(review["model"] for review in reviews))), openai)
    assert (len(report.logged), sum(row.documents for row in report.logged)) == (201, 300)
