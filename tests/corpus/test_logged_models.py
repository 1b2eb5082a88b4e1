"""The bill of a log. Expected costs come from `genai-prices`' own functions."""

import csv
import json
from datetime import UTC, datetime

import pytest
from genai_prices import Usage, calc_price, extract_usage

from tokcore import count_corpus
from tokcore.corpus import CorpusReport
from tokcore.documents import Texts, Upload, reader

ASKED = [{"role": "user", "content": "Good morning"}]
SAID = {"role": "assistant", "content": "Hello"}
GROQ = "groq/llama-3.1-8b-instant"
OPENAI = {"prompt_tokens": 2000, "completion_tokens": 500}


def exchange(model, usage=OPENAI, **more):
    response = {"model": model, "choices": [{"message": SAID}], "usage": usage}
    return {"request": {"model": model, "messages": ASKED}, "response": response, **more}


def listed(model, when=None, provider=None, **usage):
    usage = Usage(**(usage or {"input_tokens": 2000, "output_tokens": 500}))
    price = calc_price(usage, model, provider_id=provider, genai_request_timestamp=when)
    return float(price.total_price)


def count(records, **options):
    return count_corpus(Texts(records), "llama3", **options)


def said(report):
    return " ".join(report.render().split())


@pytest.mark.parametrize(
    ("name", "flavor"),
    [
        ("openai-chat", "chat"),
        ("openai-responses", "responses"),
        ("anthropic", "default"),
        ("gemini", "default"),
    ],
)
def test_real_exchanges_cost_what_they_were_billed(shared_data, name, flavor):
    path, total = shared_data / "api-exchanges" / f"{name}.jsonl", 0
    for record in map(json.loads, path.read_bytes().splitlines()):
        response = record["response"]
        usage = extract_usage(response, provider_api_url=record["url"], api_flavor=flavor)
        seconds = response.get("created") or response.get("created_at")
        when = seconds and datetime.fromtimestamp(seconds, UTC)
        total += float(usage.calc_price(genai_request_timestamp=when).total_price)
    report = count_corpus(path, "llama3")
    assert report.logged_cost == pytest.approx(total)
    assert sum(row.billed_documents for row in report.logged) == report.documents
    assert sum(part.cost for part in report.parts) == pytest.approx(total)
    assert sum(part.tokens for part in report.parts) == report.counts[0].tokens


@pytest.mark.parametrize("shard", [1, 10**6])
def test_each_request_is_priced_from_its_usage_on_its_model(monkeypatch, shard):
    monkeypatch.setattr(reader, "SHARD_CHARACTERS", shard)
    web, app = ["gpt-4o-mini-2024-07-18", "gpt-4"], ["gpt-4", "gpt-4o"]
    records = [*(exchange(m, team="web") for m in web), *(exchange(m, team="app") for m in app)]
    report = count(records, by="team")
    costs = [sum(map(listed, app)), sum(map(listed, web))]
    assert [row.logged_cost for row in report.groups] == pytest.approx(costs)
    assert report.logged_cost == pytest.approx(sum(costs))
    first = report.logged[0]
    assert (first.model, first.billed_documents, first.tokens) == ("gpt-4", 2, 5000)
    assert f"4 requests cost ${sum(costs):.3f} as billed." in said(report)
    assert CorpusReport.model_validate_json(report.to_json()).render() == report.render()
    assert [row.group for row in count(records, by="model").groups] == sorted({*web, *app})


CACHED = {"input_tokens": 2000, "cache_read_tokens": 1500, "output_tokens": 500}


@pytest.mark.parametrize(
    ("model", "usage", "expected"),
    [
        ("gpt-4o", OPENAI | {"prompt_tokens_details": {"cached_tokens": 1500}}, CACHED),
        ("gpt-4o", {"input": 500, "input_cached_tokens": 1500, "output": 500}, CACHED),
        ("gpt-4o", {"prompt_tokens": "2000", "completion_tokens": 500.0}, {}),
        (
            "claude-sonnet-4-5",
            {"input_tokens": 400, "output_tokens": 500}
            | {"cache_read_input_tokens": 1500, "cache_creation_input_tokens": 100},
            CACHED | {"cache_write_tokens": 100},
        ),
        (
            "gemini-2.5-flash",
            {"promptTokenCount": 2000, "candidatesTokenCount": 100, "thoughtsTokenCount": 400},
            {},
        ),
    ],
)
def test_usage_is_read_in_each_providers_form(model, usage, expected):
    report = count([{"model": model, "messages": ASKED, "usage": usage}])
    assert report.logged_cost == pytest.approx(listed(model, **expected))


def test_a_request_has_the_rates_of_its_date_and_days_are_totalled():
    times = [datetime(2025, 5, 1, 23, tzinfo=UTC), datetime(2025, 7, 1, tzinfo=UTC)]
    report = count([exchange("o3", timestamp=time.isoformat()) for time in times])
    costs = [listed("o3", time) for time in times]
    assert costs[0] > 2 * costs[1]
    assert [row.cost for row in report.days] == pytest.approx(costs)
    assert [row.day for row in report.days] == [time.date() for time in times]


def test_a_models_tokenizer_is_loaded_without_being_chosen(english_bert):
    records = Texts([{"model": GROQ, "messages": [*ASKED, SAID]}])
    own = count_corpus(records, "llama3").counts[0]
    (row,) = count_corpus(records, english_bert).logged
    assert (row.tokenizer, row.tokens, row.estimated_documents) == ("llama3", own.tokens, 1)
    usage = {"input_tokens": own.tokens - own.reply_tokens, "output_tokens": own.reply_tokens}
    assert row.cost == pytest.approx(listed("llama-3.1-8b-instant", provider="groq", **usage))


def test_an_unpriced_model_does_not_hide_the_rest():
    unbilled = [{"model": model, "messages": ASKED} for model in (GROQ, "house-model", None)]
    report = count([exchange("gpt-4o"), *unbilled], by="file")
    assert report.logged_cost == pytest.approx(listed("gpt-4o"), rel=0.01)
    assert (report.unpriced_documents, report.groups[0].logged_cost) == (2, None)
    assert "(1 billed, 1 estimated), not counting 2 of unknown cost" in said(report)
    assert "1 request to house-model is unknown: no price is listed" in said(report)


def test_the_estimate_for_a_reasoning_model_is_a_lower_bound(tokenizer):
    records = Texts(
        [{"model": model, "messages": [*ASKED, SAID]} for model in ("o3-mini", "gpt-4o")]
    )
    report = count_corpus(records, tokenizer("o200k_base"))
    assert {row.model: row.at_least for row in report.logged} == {"o3-mini": True, "gpt-4o": False}
    assert "2 requests cost at least $" in said(report)


def test_a_request_that_failed_costs_nothing():
    error = {"error": {"message": "Overloaded"}}
    report = count([exchange("gpt-4o"), exchange("gpt-4o") | {"response": error}])
    assert report.logged_cost == pytest.approx(listed("gpt-4o"))
    assert "1 billed, 1 failed" in said(report)


@pytest.mark.parametrize(
    "record",
    [
        {"body": {"model": GROQ, "messages": ASKED}, "device": {"model": "X1"}},
        {"Model": GROQ, "request": {"messages": ASKED}},
        {"messages": ASKED, "response": {"model": GROQ, "choices": [{"message": SAID}]}},
        {"model": "our-alias", "messages": ASKED, "response": exchange(GROQ)["response"]},
    ],
)
def test_the_model_is_found_beside_the_request_or_in_the_response(record):
    (row,) = count_corpus(Upload("log.jsonl", json.dumps(record).encode()), "llama3").logged
    assert row.price.key == GROQ


def test_overflow_is_of_each_models_window_and_is_priced_and_exported(tmp_path):
    usage = {"prompt_tokens": 9000, "completion_tokens": 0}
    records = [exchange(model, usage) for model in ("gpt-4", "gpt-4o")]
    report = count(records, export=tmp_path / "each.csv")
    assert "1 overflows its model's window, at a cost of $0.27." in said(report)
    assert [(each.place, each.model) for each in report.overflowing] == [
        ("the texts, item 1", "gpt-4")
    ]
    assert "2 overflow the window of 4,096" in said(count(records, window="4K"))
    rows = csv.DictReader((tmp_path / "each.csv").read_text("utf-8-sig").splitlines())
    assert [(r["model"], r["cost"], r["cost_basis"], r["overflow"]) for r in rows] == [
        ("gpt-4", "0.27", "billed", "True"),
        ("gpt-4o", "0.0225", "billed", "False"),
    ]


def test_a_column_of_other_models_is_no_log_and_stays_small():
    reviews = [{"model": f"Roadster {n}", "text": "Good car"} for n in range(300)]
    assert count(reviews).logged == ()
    report = count([{"model": review["model"], "messages": ASKED} for review in reviews])
    assert (len(report.logged), sum(row.documents for row in report.logged)) == (201, 300)


def test_a_log_is_priced_on_all_current_models(monkeypatch, cli, tmp_path):
    monkeypatch.setenv("TOKCORE_MODELS", f"{GROQ},llama4")
    records = [exchange("gpt-4o")] * 3
    (path := tmp_path / "log.jsonl").write_text("\n".join(map(json.dumps, records)))
    found = json.loads(cli("count", path, "-t", "llama3", "--all-models", "--json").stdout)
    own = count_corpus(path, ["llama3", "llama4"], models={"llama3": GROQ}).counts
    assert {row["tokenizer"]: (row["tokens"], row["cost"]) for row in found["models"]} == {
        each.tokenizer: (each.tokens, pytest.approx(each.cost)) for each in own
    }
    piped = cli("count", "-t", "llama3", "--all-models", stdin=path.read_text())
    assert "Save it to a file" in piped.stderr


def test_claude_is_counted_and_priced_without_usage(claude):
    records = Texts([{"model": "claude-sonnet-4-5", "messages": [*ASKED, SAID]}])
    own = count_corpus(records, claude).counts[0]
    (row,) = count_corpus(records, "llama3").logged
    assert (row.tokens, row.cost) == (own.tokens, pytest.approx(own.cost))
    assert own.tokens > claude.count("Good morning") + claude.count("Hello")


@pytest.mark.parametrize(
    "data",
    [
        "time,model,prompt_tokens,completion_tokens\n2026-01-01 10:00,gpt-4o,2000,500",
        "model,input_tokens,output_tokens,team\ngpt-4o,2E+03,500.0,Data Science",
        'model,input_tokens,output_tokens\ngpt-4o,"2,000",500\ngpt-4o,n/a,500',
        "model,text,prompt_tokens,completion_tokens\ngpt-4o,Hi there,2000,500",
        "model,prompt,response,prompt_tokens,completion_tokens\ngpt-4o,Hi there,Hello,2000,500",
    ],
)
def test_a_table_of_usage_is_a_log(data):
    report = count_corpus(Upload("usage.csv", data.encode()), "llama3")
    assert report.logged_cost == pytest.approx(listed("gpt-4o"))


def test_a_gateways_cache_hit_is_free():
    record = {
        "call_type": "completion",
        "messages": ASKED,
        "response": exchange("gpt-4o")["response"],
    }
    report = count([record | {"cache_hit": hit} for hit in (False, True)])
    assert report.logged_cost == pytest.approx(listed("gpt-4o"))


def test_placeholder_times_and_half_surrogates_do_not_stop_a_count():
    record = {
        "model": "gpt-4o",
        "messages": [{"role": "user", "content": "a\ud800"}],
        "usage": OPENAI,
    }
    report = count([record | {"time": "0001-01-01T00:00:00+10:00", "\ud800": "a stray key"}])
    assert (report.logged_cost, report.days) == (pytest.approx(listed("gpt-4o")), ())
    assert "\ufffd" in report.to_json().decode()
