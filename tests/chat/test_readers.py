"""Logs and data sets in the shapes that their tools write, in each file format."""

import csv
import json

import pyarrow
import pyarrow.parquet
import pytest

from tests.chat.examples import PORT, function
from tokcore import count_corpus
from tokcore.chat.readers.records import read_record
from tokcore.documents import open_corpus

ASKED = [{"role": "user", "content": "Tide?"}]
ANSWER = {"role": "assistant", "content": "High."}
WRONG = {"role": "assistant", "content": "Low."}
TOOL = function("tide", "The tides.", PORT)
COMPLETION = {"object": "chat.completion", "choices": [{"message": ANSWER}]}
BLOCKS = {"role": "assistant", "content": [{"type": "text", "text": "High."}], "stop_reason": "end"}
ANSWERED = {
    "pair": {"request": {"model": "gpt-4o", "messages": ASKED}, "response": COMPLETION},
    "responses": {
        "request": {"model": "gpt-4o", "input": "Tide?"},
        "response": {"object": "response", "output": [{"type": "message", **ANSWER}]},
    },
    "anthropic": {"request": {"model": "claude", "messages": ASKED}, "response": BLOCKS},
    "gemini": {
        "request": {"contents": [{"parts": [{"text": "Tide?"}]}]},
        "response": {"candidates": [{"content": {"parts": [{"text": "High."}]}}]},
    },
    "bedrock": {
        "modelId": "amazon.nova-pro-v1:0",
        "input": {
            "inputBodyJson": {"messages": [{"role": "user", "content": [{"text": "Tide?"}]}]}
        },
        "output": {"outputBodyJson": {"output": {"message": {"content": [{"text": "High."}]}}}},
    },
    "litellm": {"call_type": "acompletion", "messages": ASKED, "response": COMPLETION},
    "litellm spend": {
        "call_type": "acompletion",
        "proxy_server_request": {"messages": ASKED},
        "response": COMPLETION,
    },
    "langfuse": {"traceId": "t", "type": "GENERATION", "input": ASKED, "output": ANSWER},
    "langchain": {
        "messages": [{"type": "human", "content": "Tide?"}, {"type": "ai", "content": "High."}]
    },
    "sharegpt": {
        "conversations": [{"from": "human", "value": "Tide?"}, {"from": "gpt", "value": "High."}]
    },
    "alpaca": {"instruction": "Tide?", "input": "", "output": "High."},
    "prompt and completion": {"prompt": ASKED, "completion": [ANSWER]},
}
PREFERRED = {
    "texts": {"question": "Tide?", "chosen": "High.", "rejected": "Low."},
    "chats": {"prompt": "Tide?", "chosen": [*ASKED, ANSWER], "rejected": [*ASKED, WRONG]},
    "openai": {
        "input": {"messages": ASKED},
        "preferred_output": [ANSWER],
        "non_preferred_output": [WRONG],
    },
    "transcripts": {
        "chosen": "\n\nHuman: Tide?\n\nAssistant: High.",
        "rejected": "\n\nHuman: Tide?\n\nAssistant: Low.",
    },
}


def saved(records, path):
    if path.suffix == ".parquet":
        pyarrow.parquet.write_table(pyarrow.Table.from_pylist(records), path)
    elif path.suffix == ".jsonl":
        path.write_text("".join(f"{json.dumps(record)}\n" for record in records))
    else:
        with path.open("w", newline="") as file:
            rows = (
                [v if isinstance(v, str) else json.dumps(v) for v in r.values()] for r in records
            )
            csv.writer(file).writerows([records[0], *rows])
    return path


def texts(messages):
    return [text for message in messages for text in message.all_texts()]


@pytest.mark.parametrize("suffix", ["jsonl", "csv", "parquet"])
@pytest.mark.parametrize("shape", [*ANSWERED, *PREFERRED])
def test_a_known_shape_needs_no_field(shape, suffix, tmp_path):
    path = saved([(ANSWERED | PREFERRED)[shape]] * 2, tmp_path / f"rows.{suffix}")
    request = next(iter(open_corpus(path).shards())).documents[0]
    assert (texts(request.messages), texts(request.reply)) == (["Tide?"], ["High."])
    assert texts(request.other_replies) == ["Low."] * (shape in PREFERRED)
    assert not request.uncounted


def test_parquets_null_padding_is_not_counted(tmp_path):
    def record(key):
        schema = {"type": "object", "properties": {key: {"type": "array", "items": {key: "a"}}}}
        call = {"function": {"name": "tide", "arguments": {key: 1}}}
        calling = {"role": "assistant", "content": None, "tool_calls": [call]}
        return {"messages": [*ASKED, calling], "tools": [function("tide", "Tides.", schema)]}

    paths = (tmp_path / "a.parquet", tmp_path / "a.jsonl")
    padded, plain = (
        count_corpus(saved([record("port"), record("day")], p), "llama3") for p in paths
    )
    assert padded.counts[0].tokens == plain.counts[0].tokens


def test_a_langfuse_span_is_named_and_not_counted_as_a_call():
    request = read_record({"traceId": "t", "type": "SPAN", "input": ASKED, "output": ANSWER})
    assert (request.texts(), request.uncounted[0].part) == ([], "Langfuse SPAN")


def test_a_structured_output_that_is_logged_as_data_is_the_reply():
    request = read_record(ANSWERED["langfuse"] | {"output": {"tide": "high"}})
    assert texts(request.reply) == ['{"tide": "high"}']


def chunk(**delta):
    return {"choices": [{"index": 0, "delta": delta}]}


def event(kind, index, **more):
    return {"type": f"content_block_{kind}", "index": index, **more}


STREAMS = {
    "chat": [
        chunk(role="assistant", content="Hi"),
        chunk(content="gh."),
        chunk(tool_calls=[{"index": 0, "id": "c", "function": {"name": "log", "arguments": "{"}}]),
        chunk(tool_calls=[{"index": 0, "function": {"arguments": "}"}}]),
        {"choices": [], "usage": {"prompt_tokens": 9}},
    ],
    "anthropic": [
        {"type": "message_start", "message": {"role": "assistant", "usage": {"input_tokens": 9}}},
        event("start", 0, content_block={"type": "text", "text": "Hi"}),
        event("delta", 0, delta={"type": "text_delta", "text": "gh."}),
        event("start", 1, content_block={"type": "tool_use", "name": "log", "input": {}}),
        event("delta", 1, delta={"type": "input_json_delta", "partial_json": "{}"}),
        {"type": "message_delta", "usage": {"output_tokens": 2}},
    ],
    "gemini": [
        {"candidates": [{"content": {"parts": [{"text": "Hi"}]}}]},
        {
            "candidates": [
                {"content": {"parts": [{"text": "gh."}, {"functionCall": {"name": "log"}}]}}
            ],
            "usageMetadata": {"promptTokenCount": 9},
        },
    ],
    "responses": [
        {"type": "response.output_text.delta", "delta": "Hi"},
        {
            "type": "response.completed",
            "response": {
                "output": [ANSWER, {"type": "function_call", "name": "log", "arguments": "{}"}],
                "usage": {"input_tokens": 9},
            },
        },
    ],
}


@pytest.mark.parametrize("api", STREAMS)
def test_a_streamed_response_is_joined(api):
    events = "".join(f"data: {json.dumps(each)}\r\n\r\n" for each in STREAMS[api]) + "data: [DONE]"
    for response in (STREAMS[api], events):
        request = read_record({"request": {"messages": ASKED}, "response": response})
        assert (texts(request.reply), request.response_api) == (["High.", "log", "{}"], api)
        assert 9 in request.usage.values()
