import json
from threading import Event

import pytest

from tokcore import TokcoreError, compare_models, count_chat, load_counter
from tokcore.analysis.model_comparison import count_models, price_models
from tokcore.analysis.needs import Needs
from tokcore.catalog.current_models import current_models
from tokcore.errors import UnreachableError

MODELS = ["llama3", "llama4", "gpt-6-luna"]
TEXT = "Die Straßenbahn fährt über die Brücke."
MESSAGES = [{"role": "system", "content": "Be brief."}, {"role": "user", "content": TEXT}]


def by_tokenizer(report):
    return {row.tokenizer: row for row in report.rows}


def test_each_model_is_counted_by_its_own_tokenizer_and_priced(tokenizer):
    report = compare_models(TEXT, MODELS, requests=10, reply_tokens=5)
    for name in "llama3", "llama4":
        row, tokens = by_tokenizer(report)[name], len(tokenizer(name).encode(TEXT))
        assert (row.tokens, row.accuracy) == (tokens, "exact")
        assert row.cost == pytest.approx((tokens * row.input_price + 5 * row.output_price) / 1e5)
        # Llama adds one token to a text.
        assert row.window_share == (tokens + 1 + 5) / row.window
    assert report.rows[0].cost < report.rows[1].cost
    assert list(report.to_frame()["model"]) == [row.model for row in report.rows]


def test_an_unknown_tokenizer_is_never_guessed():
    report = compare_models(TEXT, MODELS)
    row = report.rows[-1]
    assert (row.model, row.tokens, row.cost, row.accuracy) == ("gpt-6-luna", None, None, "unknown")
    assert "gpt-6-luna" in report.notes[0]


def test_generated_text_pays_the_output_price():
    (row,) = compare_models(TEXT, "llama3", use_case="generation").rows
    assert row.cost == pytest.approx(row.tokens * row.output_price / 1e6)


def test_a_request_is_framed_for_each_model():
    rows = by_tokenizer(compare_models({"messages": MESSAGES}, MODELS))
    for name in "llama3", "llama4":
        assert rows[name].tokens == count_chat(MESSAGES, name).tokens


def test_an_incomplete_count_is_not_called_the_cheapest():
    audio = {"type": "input_audio", "input_audio": {"data": "AAAA", "format": "wav"}}
    report = compare_models([{"role": "user", "content": [audio]}], "llama3")
    assert report.rows[0].accuracy == "incomplete"
    assert "No model has a full count" in report.render()


def test_claude_is_an_estimate(claude):
    (row,) = compare_models(TEXT, "claude-sonnet-4-5").rows
    assert (row.tokens, row.accuracy) == (claude.count(TEXT), "estimate")


def test_the_table_fills_in_and_a_failed_download_costs_only_its_own_rows():
    models, arrived = current_models(), Event()

    def load(name):
        if name == "llama4":
            return load_counter(name)
        arrived.wait(60)
        raise UnreachableError("offline")

    counting = count_models(TEXT, models, load=load)
    outcomes = next(counting)
    arrived.set()
    early = price_models(TEXT, models, outcomes, Needs())
    assert {row.accuracy for row in early.rows} == {"exact", "pending", "unknown"}
    for more in counting:
        outcomes |= more
    late = price_models(TEXT, models, outcomes, Needs())
    assert {row.tokenizer for row in late.rows if row.tokens} == {"llama4"}
    assert len(late.rows) == len(models)
    assert sum("Could not download" in note for note in late.notes) == 1


@pytest.mark.parametrize(
    ("given", "options"),
    [
        (None, {}),
        (b"bytes", {}),
        (["a", "b"], {}),
        (TEXT, {"requests": 0}),
        (TEXT, {"use_case": "training"}),
        (TEXT, {"models": ["no-such-model"]}),
        (MESSAGES, {"use_case": "generation"}),
    ],
)
def test_bad_input_is_refused(given, options):
    with pytest.raises(TokcoreError):
        compare_models(given, **{"models": MODELS} | options)


def test_a_number_of_requests_may_have_commas(cli):
    def run(requests):
        return cli("models", "--text", "Hi", "-m", "llama3", "--json", "--requests", requests)

    assert json.loads(run("100,000").stdout)["rows"] == json.loads(run("100000").stdout)["rows"]
    assert run("1,5").exit_code == 2


def test_the_command_tells_a_request_from_a_text(cli, tmp_path, tokenizer):
    def report(*options):
        return json.loads(cli("models", path, "-m", "llama3", "--json", *options).stdout)

    path = tmp_path / "request.json"
    path.write_text(json.dumps(MESSAGES), encoding="utf-16")
    assert report()["rows"][0]["tokens"] == count_chat(MESSAGES, "llama3").tokens
    as_text = report("--as", "text")["rows"][0]["tokens"]
    assert as_text == len(tokenizer("llama3").encode(json.dumps(MESSAGES)))
    assert cli("models", "--text", "hello", "--as", "request").exit_code == 2
    assert "--all-models" in cli("models", stdin=f"{json.dumps(MESSAGES)}\n" * 2).stderr


def test_a_mistyped_model_gets_a_suggestion(cli):
    assert "Did you mean llama3?" in cli("models", "--text", "Hi", "-m", "lama3").stderr


def test_the_headline_says_how_many_models_were_not_counted():
    report = compare_models("Hi", ["llama3", "gpt-6-luna"])
    assert "There is no count for 1 other model." in report.render()
