import re

import pytest

from tokcore import TokcoreError, analyze
from tokcore.catalog.prices import ModelChoice
from tokcore.languages.passage import passage

CODE = "class Tree:\n" + "".join(f"    def Get{n}(self):\n        return None\n" for n in "ABC")


@pytest.fixture
def lineup(tokenizer, english_bert):
    return [tokenizer("llama4"), english_bert, tokenizer("llama3")]


@pytest.fixture
def hindi():
    return " ".join(passage("hin_Deva")[:4])


def statuses(report, constraint):
    return {
        candidate.tokenizer: check.status
        for candidate in report.recommendation.candidates
        for check in candidate.checks
        if check.constraint == constraint
    }


@pytest.mark.parametrize("use_case", ["inference", "generation", "training"])
def test_bert_does_not_win_on_shan(tokenizer, flores, use_case):
    lineup = [tokenizer(name) for name in ("cl100k_base", "o200k_base", "bert", "llama3")]
    report = analyze("\n".join(flores("shn_Mymr")[:40]), lineup, use_case)
    assert min(report.counts, key=lambda row: row.tokens).tokenizer == "bert"
    assert report.recommendation.tokenizer == "o200k_base"
    assert report.cost.rows[2].relative_cost is None


def test_bert_does_not_win_for_generating_code(tokenizer):
    pair = [tokenizer("bert"), tokenizer("gpt2")]
    reading = analyze(CODE, pair).recommendation
    assert reading.tokenizer == "bert"
    assert "changes case and white space" in reading.summary
    writing = analyze(CODE, pair, "generation").recommendation
    assert writing.tokenizer == "gpt2"
    assert "it changes case and white space" in writing.caveats[0]


def test_none_fits_when_all_lose_the_text(english_bert, hindi):
    advice = analyze(hindi, [english_bert]).recommendation
    assert advice.tokenizer is None
    assert advice.summary.startswith("None fits")


def test_a_tie_is_called_one(lineup):
    advice = analyze("the cat sat", lineup).recommendation
    assert advice.tied == ["llama4", "english-bert", "llama3"]
    assert "tied at 3 tokens" in advice.summary


def test_a_budget_ranks_by_money(lineup, hindi):
    prices = {"llama4": ModelChoice(input_price=10), "llama3": ModelChoice(input_price=1)}
    assert analyze(hindi, lineup, models=prices).recommendation.tokenizer == "llama4"
    report = analyze(hindi, lineup, models=prices, budget=1000, requests=2000)
    assert (report.recommendation.tokenizer, report.recommendation.ranked_by) == ("llama3", "money")
    assert report.cost.rows[2].total_cost == pytest.approx(report.counts[2].tokens * 2000 / 1e6)


def test_an_unpriced_model_never_meets_a_budget(english_bert):
    report = analyze("the cat sat", [english_bert], budget=1e9)
    assert report.recommendation.tokenizer is None
    assert statuses(report, "budget") == {"english-bert": "unknown"}


def test_a_cost_that_equals_the_budget_meets_it(tokenizer):
    own = {"llama3": ModelChoice(input_price=0.1)}
    report = analyze("the cat sat", [tokenizer("llama3")], models=own, requests=10**6, budget=0.3)
    assert statuses(report, "budget") == {"llama3": "met"}


def test_other_models_that_fit_are_offered_and_do_fit(lineup, hindi):
    budget = 0.9 * min(row.total_cost for row in analyze(hindi, lineup).cost.rows if row.total_cost)
    advice = analyze(hindi, lineup, budget=budget).recommendation
    assert advice.tokenizer is None
    assert "Another model would fit" in advice.summary
    for other in advice.alternatives:
        again = analyze(hindi, lineup, budget=budget, models={other.tokenizer: other.price.key})
        assert again.recommendation.tokenizer == other.tokenizer


def test_context_and_latency_count_the_reply(lineup, hindi):
    tokens = len(lineup[0].encode(hindi))
    # The context also holds the token that the model adds.
    limits = {"context": tokens + 51, "latency": (tokens + 50) / 10, "tokens_per_second": 10}
    report = analyze(hindi, lineup, reply_tokens=50, **limits)
    for constraint in ("context", "latency"):
        found = statuses(report, constraint)
        assert (found["llama4"], found["llama3"]) == ("met", "missed")
    late = analyze(hindi, lineup, reply_tokens=51, **limits).recommendation
    assert late.summary == (
        "None fits. The closest is Llama 4, which is over the context limit and latency limit."
    )


def test_latency_without_a_speed_is_unknown(lineup):
    assert set(statuses(analyze("a", lineup, latency=5), "latency").values()) == {"unknown"}


def test_a_model_that_cannot_hold_the_text_does_not_win_a_budget(lineup, hindi):
    small = {"llama3": ModelChoice(input_price=0, window=10)}
    report = analyze(hindi, lineup, budget=100, models=small)
    assert statuses(report, "model window")["llama3"] == "missed"
    assert report.recommendation.tokenizer == "llama4"


def test_each_use_case_pays_its_own_price(tokenizer):
    def total(use_case, choice):
        options = {"requests": 10**6, "reply_tokens": 10, "models": {"llama3": choice}}
        report = analyze("the cat sat", [tokenizer("llama3")], use_case, **options)
        return report.cost.rows[0].total_cost

    own = ModelChoice(input_price=2, output_price=5)
    assert [total(use, own) for use in ("inference", "generation", "training")] == [56, 15, 6]
    assert total("training", ModelChoice()) is None


@pytest.mark.parametrize(
    "bad", [{"budget": -1}, {"context": 0}, {"latency": float("nan")}, {"use_case": "fun"}]
)
def test_bad_needs_are_refused(lineup, bad):
    with pytest.raises(TokcoreError, match="An option is invalid: for "):
        analyze("a", lineup, **bad)


def test_the_money_shown_beside_a_total_adds_up_to_it(tokenizer):
    prices = {"llama3": ModelChoice(input_price=1, output_price=4)}
    options = {"models": prices, "requests": 10**6}
    shown = analyze("hello world", [tokenizer("llama3")], reply_tokens=10, **options).render()
    assert re.search(r"\$2\.00\W+\$40\.00\W+\$42\.00", shown)
    assert "Total" not in analyze("hello world", [tokenizer("llama3")], **options).render()


def test_the_advice_names_a_cheaper_model_than_the_chosen_ones(lineup, hindi):
    advice = analyze(hindi, lineup, budget=100).recommendation
    assert f"costs less: {advice.alternatives[0].price.label}" in advice.summary


@pytest.mark.parametrize(
    ("words", "reply", "advice"),
    [
        (88, 5000, r"A reply of 5,000 tokens does not fit .*: ask for at most 912,"),
        (88, 950, r"A reply of 950 tokens does not fit .*: ask for at most 912,"),
        (1200, 10, r"The text does not fit .*: cut it,"),
        (900, 150, r"The text and the reply together .*: shorten them by 50 tokens,"),
        (1200, 1200, r"Neither the text nor the reply fits .*: shorten both,"),
    ],
)
def test_advice_on_an_overflow_names_the_part_that_is_too_long(words, reply, advice):
    # Llama 3 adds one token to the text.
    models = {"llama3": ModelChoice(window=1000)}
    report = analyze(" the" * (words - 1), ["llama3"], reply_tokens=reply, models=models)
    assert re.match(advice, report.recommendation.caveats[0])


def test_one_candidate_is_described_and_not_recommended():
    summary = analyze("the cat sat", ["llama3"]).recommendation.summary
    assert summary == "Llama 3 needs 3 tokens. Add another tokenizer to compare it with."


def test_only_whoever_trains_the_model_is_told_to_change_the_vocabulary():
    text = "".join(f" {word} ACME_WIDGET_FACTORY" for word in ("one", "red", "old", "big", "new"))
    for use_case in "inference", "generation", "training":
        shown = analyze(text, ["llama3", "llama4"], use_case).render()
        assert ("vocabulary" in shown) == (use_case == "training")
        assert ("Shorten repeated" in shown) != (use_case == "training")


def test_a_model_that_cannot_hold_the_text_is_passed_over(hindi):
    lineup = ["llama3", "llama4"]
    assert analyze(hindi, lineup).recommendation.tokenizer == "llama4"
    advice = analyze(hindi, lineup, models={"llama4": ModelChoice(window=8)}).recommendation
    assert advice.tokenizer == "llama3"
    assert "does not fit the window" in advice.caveats[0]


def test_the_command_takes_a_context_such_as_8k(cli):
    options = "analyze", "-t", "llama3", "--text", "word " * 1500, "--context"
    assert (cli(*options, "2K").exit_code, cli(*options, "1K").exit_code) == (0, 1)
