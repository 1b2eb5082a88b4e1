"""What gateways, tracers and clouds write beside the plain successful call."""

import json
from datetime import UTC, datetime

import pandas as pd
import pytest

from tests.chat.test_readers import ANSWER, ASKED, BLOCKS, COMPLETION, saved, texts
from tests.corpus.log_examples import (
    GEMINI,
    GENERATED,
    ON_BEDROCK,
    ON_GEMINI,
    ON_GPT,
    SENT,
    counted,
)
from tokcore import TokcoreError, count_corpus
from tokcore.chat.readers.records import read_record
from tokcore.chat.readers.values import as_time
from tokcore.documents import Texts
from tokcore.render.reports.corpus import document

CLAUDE = "us.anthropic.claude-sonnet-4-5-20250929-v1:0"
COUNTS = {"inputTokens": 1000, "outputTokens": 100}
CONVERSE = {"messages": [{"role": "user", "content": [{"text": "Tide?"}]}]}
GENERATION = {"traceId": "t", "type": "GENERATION", "model": "gpt-4o"}
USED = {"usageDetails": {"input": 1000, "output": 100}}
SPEND = {"call_type": "acompletion", "model": "gpt-4o", "messages": "{}", "response": "{}"}
SPEND |= {"prompt_tokens": 1000, "completion_tokens": 100}


def invocation(sent=None, received=None, model=CLAUDE):
    return {
        "schemaType": "ModelInvocationLog",
        "timestamp": "2026-03-01T10:00:00Z",
        "modelId": model,
        "input": {"inputBodyJson": sent, "inputTokenCount": 1000},
        "output": {"outputBodyJson": received, "outputTokenCount": 100},
    }


def parts(role, text):
    return [{"role": role, "parts": [{"type": "text", "content": text}]}]


CALLS = {
    "invoke model": (
        invocation({"messages": ASKED}, BLOCKS | {"model": "claude-sonnet-4-5"}),
        ON_BEDROCK,
    ),
    "invoke llama": (
        invocation({"prompt": "Tide?"}, {"generation": "High."}, "meta.llama3-3-70b-instruct-v1:0"),
        1100 * 0.72 / 1e6,
    ),
    "converse stream": (
        {
            "request": CONVERSE | {"modelId": CLAUDE},
            "response": [
                {"messageStart": {"role": "assistant"}},
                {"contentBlockDelta": {"contentBlockIndex": 0, "delta": {"text": "Hi"}}},
                {"contentBlockDelta": {"contentBlockIndex": 0, "delta": {"text": "gh."}}},
                {"metadata": {"usage": COUNTS}},
            ],
        },
        ON_BEDROCK,
    ),
    "vertex batch": (
        {"status": "", "processed_time": "2026-03-01", "request": GEMINI, "response": GENERATED},
        ON_GEMINI / 2,
    ),
    "interactions": (
        {
            "request": {"model": "gemini-2.5-flash", "input": "Tide?"},
            "response": {
                "steps": [{"type": "model_output", "content": [{"type": "text", "text": "High."}]}],
                "usage": {
                    "total_input_tokens": 1000,
                    "total_output_tokens": 60,
                    "total_thought_tokens": 40,
                    "total_tokens": 1100,
                },
            },
        },
        ON_GEMINI,
    ),
    "opentelemetry": (
        GENERATION
        | USED
        | {"input": parts("user", "Tide?"), "output": parts("assistant", "High.")},
        ON_GPT,
    ),
    "observed function": (
        GENERATION
        | USED
        | {"input": {"args": [], "kwargs": {"messages": ASKED}}, "output": ANSWER},
        ON_GPT,
    ),
    "langfuse table": (
        GENERATION | {"input": ASKED, "output": ANSWER, "inputUsage": 1000, "outputUsage": 100},
        ON_GPT,
    ),
}

USAGE = {"prompt_tokens": 1000, "completion_tokens": 100}
WHOLE = {"choices": [{"message": ANSWER}], "usage": USAGE}
CHUNKS = [{"choices": [{"delta": {"content": piece}}]} for piece in ("Hi", "gh.")]
STREAM = [*CHUNKS, {"choices": [], "usage": USAGE}]
EVENTS = "".join(f"data: {json.dumps(chunk)}\r\n\r\n" for chunk in STREAM)
TOKENS = {"input_tokens": 1000, "output_tokens": 100}
RESPONSES = {
    "events after a comment": ": OPENROUTER PROCESSING\n\n" + EVENTS,
    "a chunk a line": "\n".join(map(json.dumps, STREAM)),
    "groq stream": [*CHUNKS, {"choices": [], "x_groq": {"usage": USAGE}}],
    "legacy stream": [{"choices": [{"text": "Hi"}]}, {"choices": [{"text": "gh."}]}, STREAM[-1]],
    "no error": {"error": False, "data": WHOLE},
    "padded body": "\n   \n" + json.dumps(WHOLE),
    "axios": {"status": 200, "data": WHOLE},
    "requests": {"status_code": 200, "text": json.dumps(WHOLE)},
    "langchain": {"type": "ai", "content": "High.", "usage_metadata": TOKENS},
}
CALLS |= {name: ({"request": SENT, "response": each}, ON_GPT) for name, each in RESPONSES.items()}
CALLS |= {
    "beside a flat request": (SENT | {"raw_response": WHOLE}, ON_GPT),
    "beside its text": ({"request": SENT, "response": "High.", "raw": WHOLE}, ON_GPT),
    "camel case": ({"requestBody": SENT, "responseBody": WHOLE}, ON_GPT),
    "envelope": ({"payload": {"request": SENT, "response": WHOLE}}, ON_GPT),
    "token usage": (SENT | {"response": "High.", "token_usage": USAGE}, ON_GPT),
}


@pytest.mark.parametrize("suffix", ["jsonl", "csv", "parquet"])
@pytest.mark.parametrize("shape", CALLS)
def test_a_call_is_read_and_billed(shape, suffix, tmp_path):
    record, dollars = CALLS[shape]
    request = read_record(record)
    assert (request.texts(), request.uncounted) == (["Tide?", "High."], ())
    report = count_corpus(saved([record], tmp_path / f"log.{suffix}"), "llama3")
    assert (report.logged_cost, report.logged[0].billed_documents) == (pytest.approx(dollars), 1)


@pytest.mark.parametrize(("record", "dollars"), [(invocation(), ON_BEDROCK), (SPEND, ON_GPT)])
def test_a_log_that_keeps_no_text_is_billed_and_has_no_empty_tables(record, dollars):
    report = counted(record)
    assert (report.logged_cost, report.counts[0].tokens) == (pytest.approx(dollars), 0)
    assert "Length and overflow" not in str(document(report))


def test_a_log_with_no_text_is_not_priced_at_zero_on_other_models():
    report = count_corpus(Texts([SPEND, SPEND | {"model": "ours"}]), "llama3", all_models=True)
    assert (report.models, report.billed_tokens) == ((), 2200)
    assert "cannot be priced on other models" in str(document(report))


@pytest.mark.parametrize(
    "record",
    [
        {"schemaType": "ModelInvocationLog", "modelId": CLAUDE, "errorCode": "ThrottlingException"},
        {
            "request": {"model": "gpt-4o", "messages": ASKED},
            "response": {"status": 429, "body": "No"},
        },
        {
            "processed_time": "2026-03-01",
            "status": "Bad Request",
            "request": GEMINI,
            "response": {},
        },
        SPEND | {"prompt_tokens": 0, "completion_tokens": 0, "status": "failure"},
        {"request": SENT, "response": '{"error": {"message": "Rate limit reached"}}'},
        {"request": GEMINI, "response": [{"error": {"code": 429, "message": "Out of quota"}}]},
        {"request": CONVERSE, "response": {"Error": {"Code": "Throttling", "Message": "Too many"}}},
        {"request_body": SENT, "response_status": 429},
        {"request": SENT, "exception": "RateLimitError"},
        {"request": SENT, "status": "error"},
        {"request": SENT, "response": 'data: {"error": {"message": "Rate limit reached"}}'},
    ],
)
def test_an_error_costs_nothing_and_is_listed_last(record):
    report = counted(record, record, CALLS["vertex batch"][0])
    assert report.logged_cost == pytest.approx(ON_GEMINI / 2)
    assert report.logged[-1].failed_documents == 2


def test_langfuses_spans_are_not_requests():
    call = CALLS["langfuse table"][0]
    span = {"traceId": "t", "type": "SPAN", "input": ASKED, "output": ANSWER}
    report = counted(span, call, span)
    assert (report.documents, report.trace_steps, report.unpriced_documents) == (1, 2, 0)
    assert report.counts[0].tokens == counted(call).counts[0].tokens
    assert "2 Langfuse spans" in str(document(report))
    with pytest.raises(TokcoreError, match="export its generations"):
        counted(span)


@pytest.mark.parametrize(
    ("text", "part"),
    [
        ("redacted-by-litellm", "message text"),
        ("Tide... (litellm_truncated skipped 9 chars) ...?", "part of a long message"),
    ],
)
def test_text_that_litellm_left_out_is_named(text, part):
    record = SPEND | {"messages": [{"role": "user", "content": text}], "response": COMPLETION}
    assert [(each.part, each.missing) for each in read_record(record).uncounted] == [(part, True)]


def test_a_request_in_an_unknown_form_is_named():
    request = read_record(invocation({"textToImageParams": {"text": "A high tide"}}))
    assert [each.part for each in request.uncounted] == ["request"]


def test_tool_parts_of_a_trace_are_calls_and_results():
    call = {"type": "tool-call", "toolCallId": "c", "toolName": "tide", "input": {}}
    result = {
        "type": "tool-result",
        "toolCallId": "c",
        "output": {"type": "text", "value": "High."},
    }
    said = [{"role": "assistant", "content": [call]}, {"role": "tool", "content": [result]}]
    assert texts(read_record(said).messages) == ["tide", "{}", "High."]


def test_a_wrapped_message_keeps_its_tool_calls():
    message = ANSWER | {"tool_calls": [{"function": {"name": "log", "arguments": {}}}]}
    request = read_record({"request": {"messages": ASKED}, "response": {"message": message}})
    assert texts(request.reply) == ["High.", "log", "{}"]


@pytest.mark.parametrize(
    "written",
    [
        "2026-03-01 09:00:00",
        "2026-03-01 09:00:00.000 UTC",
        "2026/3/1 9:00",
        "2026-03-01 10:00:00 +0100",
        "Sun, 01 Mar 2026 09:00:00 GMT",
        *(1772355600 * 1000**n for n in range(4)),
    ],
)
def test_a_time_is_read_in_its_usual_forms(written):
    assert as_time(written) == datetime(2026, 3, 1, 9, tzinfo=UTC)


def test_an_ambiguous_date_is_not_guessed():
    report = counted(SPEND | {"startTime": "3/1/2026 10:00"})
    assert not report.days
    assert "no cost by day" in str(document(report))


@pytest.mark.parametrize(("sent", "received"), [("inputs", "outputs"), ("req", "upstream")])
def test_a_response_under_another_name_is_counted_and_billed(sent, received):
    report = counted({sent: SENT, received: WHOLE})
    usual = counted({"request": SENT, "response": WHOLE})
    assert report.counts[0].reply_tokens == usual.counts[0].reply_tokens > 0
    assert report.logged_cost == pytest.approx(ON_GPT)


def test_cohere_is_billed_by_its_billed_units():
    usage = {"billed_units": {"input_tokens": 1000, "output_tokens": 100}}
    usage |= {"tokens": {"input_tokens": 1500, "output_tokens": 102}}
    request = {"model": "command-a-03-2025", "messages": ASKED}
    report = counted({"request": request, "response": {"message": ANSWER, "usage": usage}})
    # Command A is listed at $2.50 and $10 a million.
    assert report.logged_cost == pytest.approx(0.0035)


@pytest.mark.parametrize(
    "usage",
    [
        {"inputTokens": 1000, "outputTokens": 100, "cachedInputTokens": 800},
        {"inputTokens": 1000, "outputTokens": 100, "inputTokenDetails": {"cacheReadTokens": 800}},
        TOKENS | {"cache_read_tokens": 800},
        TOKENS | {"input_cached_tokens": 800},
        USAGE | {"prompt_tokens_details": {"cached_tokens": 800}},
    ],
)
def test_cached_tokens_are_priced_under_their_other_names(usage, tmp_path):
    record = {"model": "gpt-4o", "usage": usage}
    pd.json_normalize([record]).to_csv(tmp_path / "flat.csv", index=False)
    dollars = pytest.approx((200 * 2.5 + 800 * 1.25 + 100 * 10) / 1e6)
    assert counted(record).logged_cost == dollars
    assert count_corpus(tmp_path / "flat.csv", "llama3").logged_cost == dollars


def test_a_billed_reply_that_looks_like_an_error_is_a_reply():
    said = '{"error": {"message": "No such harbour"}}'
    assert texts(read_record(SENT | {"response": said, "usage": USAGE}).reply) == [said]


@pytest.mark.parametrize("key", ["text", "message", "status", "summary"])
def test_a_structured_reply_is_counted_whole(key):
    output = {key: "It is high.", "reason": "The moon is full."}
    request = read_record(GENERATION | {"input": ASKED, "output": output})
    assert texts(request.reply) == [json.dumps(output)]


def test_a_text_beside_the_request_is_named_unless_it_is_a_copy():
    record = {"request": SENT, "prompt": "Tide?", "answer": "It is high.", "agent": "curl 8"}
    assert [each.part for each in read_record(record).uncounted] == ["answer"]


@pytest.mark.parametrize("suffix", ["jsonl", "csv", "parquet"])
def test_a_trace_is_priced_by_its_generations(suffix, tmp_path):
    call = GENERATION | USED | {"input": ASKED, "output": ANSWER}
    trace = {"timestamp": "2026-03-01", "tags": ["a"], "userId": "ann", "input": "Tide?"}
    trace["observations"] = [call, call | {"type": "SPAN", "model": None}, call]
    report = count_corpus(saved([trace], tmp_path / f"log.{suffix}"), "llama3", by="userId")
    assert (report.documents, report.trace_steps, report.groups[0].group) == (2, 1, "ann")
    assert report.logged_cost == pytest.approx(2 * ON_GPT)
