"""A logged stream's events, joined into one reply with its usage."""

import pytest

from tests.chat.test_readers import texts
from tests.corpus.log_examples import (
    GEMINI,
    GENERATED,
    ON_GEMINI,
    SENT,
    counted,
)
from tokcore.chat.readers.records import read_record


def test_a_ping_or_a_zero_in_claudes_stream_changes_nothing():
    events = [
        {"type": "ping"},
        {"type": "message_start", "message": {"role": "assistant", "usage": {"input_tokens": 9}}},
        {"type": "content_block_start", "index": 0, "content_block": {"type": "text", "text": ""}},
        {"type": "content_block_delta", "index": 0, "delta": {"text": "High."}},
        {"type": "message_delta", "usage": {"input_tokens": 0, "output_tokens": 2}},
    ]
    request = read_record({"request": SENT, "response": events})
    assert texts(request.reply) == ["High."]
    assert request.usage == {"input_tokens": 9, "output_tokens": 2}


@pytest.mark.parametrize(
    ("deltas", "said"),
    [
        (
            [{"tool_calls": [{"id": n, "function": {"name": n, "arguments": "{}"}}]} for n in "ab"],
            ["a", "{}", "b", "{}"],
        ),
        (
            [{"content": [{"type": "thinking", "thinking": "Hm."}]}, {"content": "High."}],
            ["Hm.", "High."],
        ),
    ],
)
def test_a_stream_keeps_calls_without_an_index_and_blocks_of_content(deltas, said):
    chunks = [{"choices": [{"delta": delta}]} for delta in deltas]
    assert texts(read_record({"request": SENT, "response": chunks}).reply) == said


def test_geminis_stream_may_have_its_usage_in_any_chunk():
    chunks = [{"usageMetadata": {}}, GENERATED, {"candidates": [{"finishReason": "STOP"}]}]
    assert counted({"request": GEMINI, "response": chunks}).logged_cost == pytest.approx(ON_GEMINI)


def test_a_responses_stream_that_broke_off_keeps_its_text():
    events = [
        {"type": "response.created", "response": {"object": "response", "output": []}},
        {"type": "response.output_text.delta", "delta": "High."},
    ]
    assert texts(read_record({"request": SENT, "response": events}).reply) == ["High."]
