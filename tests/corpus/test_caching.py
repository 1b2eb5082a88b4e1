"""Parts and prompt caching of a log."""

from itertools import takewhile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tokcore import count_chat, count_corpus, load
from tokcore.corpus.logs import prefixes
from tokcore.documents import Texts

RULES = "".join(f"Rule {n}: a parcel of size {n} goes by road.\n" for n in range(200))
USAGE = {"prompt_tokens": 0, "completion_tokens": 5}


def request(system=RULES, said=("Hello",), model="gpt-4o", **more):
    turns = [{"role": ("user", "assistant")[n % 2], "content": t} for n, t in enumerate(said)]
    record = {"model": model, "messages": [{"role": "system", "content": system}, *turns], **more}
    return record | {"usage": USAGE | {"prompt_tokens": count_chat(record, "llama3").tokens}}


def tool(name):
    function = {"name": name, "description": f"{name} " * 300, "parameters": {"type": "object"}}
    return {"type": "function", "function": function}


def caching(records):
    return count_corpus(Texts(records), "llama3").caching


def shared_tokens(one, other):
    llama = load("llama3")
    texts = [count_chat(each, llama).text for each in (one, other)]
    pairs = zip(*llama.encode_batch(texts, "special"), strict=False)
    return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], pairs))


def test_the_reusable_start_is_cut_to_the_providers_steps_and_priced():
    records = [request(said=[question]) for question in ("Hello", "Goodbye", "Why?")]
    found, each = caching(records), shared_tokens(*records[:2]) // 128 * 128
    assert found.reusable_tokens == 2 * each > 0
    assert found.reusable_share == 2 * each / sum(r["usage"]["prompt_tokens"] for r in records)
    assert found.saving == pytest.approx(2 * each * (2.5 - 1.25) / 1e6)
    assert (found.cached_tokens, found.breaks, found.timed) == (0, (), False)


def test_a_cache_write_for_an_hour_costs_twice_the_input_rate():
    record = request(model="claude-sonnet-4-5", cache_control={"type": "ephemeral", "ttl": "1h"})
    found = caching([record] * 3)
    each = found.reusable_tokens / 2
    assert found.saving == pytest.approx(each * (2 * (3 - 0.3) - (6 - 3)) / 1e6)
    usage = {"input_tokens": 1, "output_tokens": 1, "cache_creation_input_tokens": 1000}
    usage["cache_creation"] = {"ephemeral_1h_input_tokens": 1000}
    assert caching([record | {"usage": usage}]).cached_saving == pytest.approx(-0.003)


def test_claude_pays_for_the_first_write():
    found = caching([request(model="claude-sonnet-4-5")] * 3)
    each = found.reusable_tokens / 2
    assert found.saving == pytest.approx((2 * each * (3 - 0.3) - each * (3.75 - 3)) / 1e6)


@pytest.mark.parametrize(
    "records",
    [
        lambda: [request(RULES[:2000])] * 2,
        lambda: [request(), request(model="gpt-4.1")],
        lambda: [request(model="claude-haiku-4-5")] * 2,
        lambda: [request(timestamp=f"2026-03-01T{hour}:00:00Z") for hour in (10, 12)],
    ],
    ids=["too short", "another model", "too short for this model", "expired"],
)
def test_nothing_is_reused_outside_the_providers_rules(records):
    assert caching(records()).reusable_share == 0


def test_use_keeps_a_prefix_alive_in_any_order_and_a_request_can_ask_for_longer():
    records = [request(timestamp=f"2026-03-01T10:{minute}:00Z") for minute in (18, 10, 14)]
    assert caching(records).reusable_share == pytest.approx(2 / 3, abs=0.04)
    times = (f"2026-03-01T{hour}:00:00Z" for hour in (10, 12))
    assert caching([request(timestamp=t, prompt_cache_retention="24h") for t in times]).saving > 0


def test_a_time_at_the_top_is_named_with_what_moving_it_would_save():
    times = [f"Now: 2026-03-01 10:00:0{n}\n" for n in range(5)]
    found = caching([request(time + RULES) for time in times])
    moved = caching([request(RULES + time) for time in times])
    (cause,) = found.breaks
    assert (found.reusable_share, cause.requests) == (0, 4)
    assert cause.cause == "a date or time in the system prompt"
    assert "10:00:00" in cause.earlier_excerpt and "10:00:01" in cause.later_excerpt
    assert cause.saving == pytest.approx(moved.saving, rel=0.05)


def test_tools_in_changing_order_are_named():
    names = ["alpha", "beta", "gamma", "delta"]
    found = caching([request(tools=list(map(tool, names[n:] + names[:n]))) for n in range(4)])
    assert found.breaks[0].cause == "tools in changing order"
    assert found.breaks[0].later_excerpt.startswith("beta, gamma")


def test_memory_is_bounded_and_the_report_says_so(monkeypatch):
    monkeypatch.setattr(prefixes, "GENERATION_BYTES", 20_000)
    records = [request(f"{name} " * 1500) for name in "abcdefghijklmnopqrstuvwxyz"]
    found = caching([*records, records[0], records[-1]])
    assert not found.complete
    assert found.reusable_share == pytest.approx(1 / 28, rel=0.1)


@settings(max_examples=10)
@given(
    st.lists(
        st.lists(st.sampled_from(["a b " * 150, "c d " * 200]), min_size=1, max_size=4),
        min_size=2,
        max_size=5,
    )
)
def test_the_share_agrees_with_comparing_every_pair_of_requests(chats):
    records = [request(said=[*said, "Go"][: len(said) | 1]) for said in chats]
    longest = [max(shared_tokens(r, e) for e in records[:n]) for n, r in enumerate(records) if n]
    found = caching(records).reusable_tokens
    assert abs(found - sum(tokens // 128 * 128 for tokens in longest)) <= 128


def test_parts_add_up_to_the_tokens_and_to_the_money():
    records = [request(said=["Hi", "Yes?", "Go", "Gone"], tools=[tool("alpha")])] * 2
    report = count_corpus(Texts(records), "llama3")
    parts = {part.name: part for part in report.parts}
    assert {"system prompt", "alpha", "earlier turns", "last message", "reply"} < set(parts)
    assert sum(part.tokens for part in report.parts) == report.counts[0].tokens
    assert sum(part.cost for part in report.parts) == pytest.approx(report.logged_cost)
    assert parts["reply"].cost == pytest.approx(2 * 5 * 10 / 1e6)
    assert report.to_frame("parts")["cost_share"].sum() == pytest.approx(1)
