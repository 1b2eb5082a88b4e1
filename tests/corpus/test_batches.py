import json

import pytest

from tokcore import count_corpus
from tokcore.documents import Upload, batches

USAGE = {"prompt_tokens": 1000, "completion_tokens": 100}
HALF_PRICE = (1000 * 2.5 + 100 * 10) / 2e6


def asked(n):
    body = {"model": "gpt-4o", "messages": [{"role": "user", "content": " a" * (n + 1)}]}
    return {"custom_id": f"r{n}", "method": "POST", "url": "/v1/chat/completions", "body": body}


def answered(n):
    choices = [{"message": {"role": "assistant", "content": " b" * (n + 1)}}]
    body = {"object": "chat.completion", "model": "gpt-4o", "choices": choices, "usage": USAGE}
    return {"id": "x", "custom_id": f"r{n}", "response": {"status_code": 200, "body": body}}


def lines(name, records):
    return Upload(name, "\n".join(map(json.dumps, records)).encode())


@pytest.mark.parametrize("order", [1, -1])
def test_inputs_and_results_are_joined_in_any_order(tmp_path, monkeypatch, order):
    monkeypatch.setattr(batches, "HELD_BYTES", 1)
    files = [
        lines("in.jsonl", map(asked, range(5))),
        lines("out.jsonl", map(answered, [3, 0, 4, 2, 1])),
    ]
    for file in files:
        (tmp_path / file.name).write_bytes(file.data)
    report = count_corpus([tmp_path / file.name for file in files[::order]], "llama3")
    pairs = [{"request": asked(n)["body"], "response": answered(n)["response"]} for n in range(5)]
    expected = count_corpus(lines("pairs.jsonl", pairs), "llama3").counts[0]
    assert (report.documents, report.counts[0].histogram) == (5, expected.histogram)
    assert report.logged_cost == pytest.approx(5 * HALF_PRICE)
    longest = report.counts[0].longest[0]
    assert (longest.id, longest.place) == ("r4", f"{tmp_path / 'in.jsonl'}, line 5")


def test_no_line_is_lost_for_want_of_its_other_half():
    failed = {"custom_id": "r1", "response": None, "error": {"code": "batch_expired"}}
    records = [asked(0), asked(0), asked(1), answered(0), answered(0), answered(0), failed]
    report = count_corpus(lines("all.jsonl", records), "llama3")
    (row,) = report.logged
    assert (row.documents, row.billed_documents, row.failed_documents) == (4, 3, 1)


def test_anthropics_batches_are_joined_too():
    params = asked(0)["body"] | {"model": "claude-sonnet-4-5", "max_tokens": 9}
    message = {"role": "assistant", "model": "claude-sonnet-4-5", "stop_reason": "end_turn"}
    message |= {"content": [{"type": "text", "text": "b"}]}
    message |= {"usage": {"input_tokens": 1000, "output_tokens": 100}}
    result = {"custom_id": "r", "result": {"type": "succeeded", "message": message}}
    files = [
        lines("in.jsonl", [{"custom_id": "r", "params": params}]),
        lines("out.jsonl", [result]),
    ]
    report = count_corpus(files, "llama3")
    assert (report.documents, report.counts[0].reply_tokens) == (1, 1)
    assert report.logged_cost == pytest.approx((1000 * 3 + 100 * 15) / 2e6)
