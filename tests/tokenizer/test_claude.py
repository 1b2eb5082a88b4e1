"""Expected counts are ctok's own, and those that Anthropic billed."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import tokcore
from tests.made_up import sentences
from tokcore import TokcoreError, load_counter
from tokcore.documents import Texts
from tokcore.languages.passage import passage
from tokcore.tokenizer import claude as module

NAMES = {"claude-3-5-haiku-20241022": "3.0", "claude-opus-4-7": "4.7", "claude-sonnet-5": "4.8"}
PIECES = [
    *" \n.,，。'\"1语",
    "the",
    " The",
    "NASA",
    "    ",
    "\n\n",
    "ग्रा",
    "n't",
    "```",
    "😀",
    "\r\n",
]


def as_message(text, version="3.0"):
    import ctok

    return ctok.token_count(text, version)


@pytest.mark.parametrize("name", NAMES)
def test_a_text_and_its_frame_are_ctoks_message(claude, name):
    counter, texts = load_counter(name), [*passage("eng_Latn"), *passage("jpn_Jpan")]
    counts = counter.count_batch(texts) + counter.framing_length
    assert counts.tolist() == [as_message(text, NAMES[name]) for text in texts]
    assert counter.count("") == 0


@given(st.lists(st.sampled_from(PIECES), min_size=150, max_size=400), st.sampled_from(list(NAMES)))
def test_the_parts_of_a_text_add_up_to_it(claude, monkeypatch, pieces, name):
    monkeypatch.setattr(module, "PART_CHARACTERS", 20)
    text, counter = "".join(pieces), load_counter(name)
    total = sum(
        sign * module._count_each([part], counter.version)[0] for sign, part in module._terms(text)
    )
    assert total + counter.framing_length == as_message(text, NAMES[name])


def test_a_long_text_is_counted_in_other_processes_with_progress(claude):
    text, seen = "\n".join([*sentences("en"), *sentences("zh")]), []
    counted = claude.examine(text, progress=lambda done, _: seen.append(done))
    assert len(counted) + claude.framing_length == as_message(text)
    assert len(seen) > 2 and seen == sorted(seen) and seen[-1] == 1


def test_plain_requests_come_to_what_was_billed(claude, shared_data):
    lines = (shared_data / "api-exchanges" / "anthropic.jsonl").read_text().splitlines()
    checked = 0
    for exchange in map(json.loads, lines):
        request, usage = exchange["request"], exchange["response"].get("usage")
        (first, *others), plain = request["messages"], {"max_tokens", "messages", "model", "stream"}
        parts = first["content"]
        if (
            usage
            and not others
            and request.keys() <= plain
            and [p["type"] for p in parts] == ["text"]
        ):
            counter = load_counter(request["model"])
            assert counter.count(parts[0]["text"]) + counter.framing_length == usage["input_tokens"]
            checked += 1
    assert checked >= 2


def test_reports_count_price_and_label_it(claude):
    text = " ".join(passage("deu_Latn"))
    tokens = as_message(text) - claude.framing_length
    alone, beside = tokcore.analyze(text, claude.name), tokcore.analyze(text, [claude, "llama3"])
    corpus = tokcore.count_corpus(Texts([text, text]), [claude.name, "llama3"])
    languages = tokcore.measure_languages(claude.name, languages=["de"], sentence=1)
    assert alone.counts[0].tokens == beside.counts[0].tokens == tokens
    assert alone.cost.rows[0].total_cost == pytest.approx(1000 * tokens * 3 / 1e6)
    assert (corpus.counts[0].tokens, corpus.counts[0].vocabulary_used) == (2 * tokens, None)
    assert languages.rows[1].tokens == sum(map(claude.count, passage("deu_Latn")))
    for report in (alone, beside, corpus, languages):
        assert "unofficial reconstruction" in " ".join(report.render().split())


def test_a_mixed_text_has_premiums_only_where_there_is_a_split(claude):
    text = "\n".join([*passage("deu_Latn"), *passage("hin_Deva")])
    report = tokcore.analyze(text, [claude, "llama3"])
    assert [len(count.premiums) for count in report.counts] == [0, 2]
    assert "Whole text" in report.render()


@pytest.mark.parametrize(
    "arguments",
    [
        ["compare", "claude-sonnet-4-5", "llama3"],
        ["inspect", "claude-sonnet-4-5"],
        ["split", "-t", "claude-sonnet-4-5", "--text", "Hi"],
    ],
)
def test_what_needs_a_vocabulary_says_why_not(claude, cli, arguments):
    done = cli(arguments)
    assert (done.exit_code, "can only be counted" in done.stderr) == (2, True)


def test_without_ctok_one_line_says_what_is_needed(monkeypatch):
    monkeypatch.setattr(module, "is_available", lambda: False)
    with pytest.raises(TokcoreError, match=r"needs Python 3\.12"):
        tokcore.analyze("Hi", "claude-sonnet-4-5")
