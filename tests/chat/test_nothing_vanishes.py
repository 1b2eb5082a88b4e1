"""Lengthening any text of a request makes the count grow, or names the part as not counted."""

import json
import re
from copy import deepcopy
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as some

from tests.chat.examples import framed_as, function, with_template
from tokcore import TokcoreError, count_chat, load

T = "«text»"
"""Marks each text that is lengthened in turn."""
ARGUMENTS = json.dumps({"note": T}, ensure_ascii=False)
FIELD = {"type": "string", "description": T}
SCHEMA = {
    "type": "object",
    "description": T,
    "properties": {
        "plain": FIELD,
        "chosen": {"type": "string", "enum": [T], "default": T},
        "listed": {"type": "array", "items": {"type": "object", "properties": {"a": FIELD}}},
        "either": {"anyOf": [FIELD, {"type": "null"}]},
        "named": {"$ref": "#/$defs/Named"},
    },
    "$defs": {"Named": {"type": "object", "properties": {"b": FIELD}}},
}
USER = {"role": "user", "content": T}
CALLING = {
    "role": "assistant",
    "content": T,
    "reasoning_content": T,
    "tool_calls": [{"id": "c1", "function": {"name": "log", "arguments": ARGUMENTS}}],
}
REQUESTS = {
    "chat": {
        "messages": [
            {"role": "system", "content": T},
            {"role": "developer", "content": T},
            {"role": "user", "name": T, "content": [{"type": "text", "text": T}] * 2},
            CALLING,
            {"role": "tool", "tool_call_id": "c1", "content": T},
            {"role": "assistant", "content": None, "refusal": T},
            {"role": "system", "content": T},
            {"role": "narrator", "content": T, "aside": T},
            USER,
        ],
        "tools": [function("log", T, SCHEMA)],
        "response_format": {"json_schema": {"name": "a", "description": T, "schema": FIELD}},
        "documents": [{"title": T, "text": T}],
        "future_field": T,
    },
    "responses": {
        "instructions": T,
        "input": [
            {"role": "user", "content": [{"type": "input_text", "text": T}]},
            {"type": "reasoning", "summary": [{"type": "summary_text", "text": T}]},
            {"type": "function_call", "call_id": "c1", "name": "log", "arguments": ARGUMENTS},
            {"type": "function_call_output", "call_id": "c1", "output": T},
        ],
        "tools": [{"type": "function", "name": "log", "description": T, "parameters": FIELD}],
        "text": {"format": {"type": "json_schema", "name": "a", "schema": FIELD}},
    },
    "anthropic": {
        "system": [{"type": "text", "text": T}],
        "messages": [
            USER,
            {
                "role": "assistant",
                "content": [
                    {"type": "thinking", "thinking": T, "signature": "s"},
                    {"type": "tool_use", "id": "c1", "name": "log", "input": {"note": [T]}},
                ],
            },
            {
                "role": "user",
                "content": [
                    {"type": "tool_result", "tool_use_id": "c1", "content": T},
                    {"type": "document", "title": T, "source": {"type": "text", "data": T}},
                ],
            },
        ],
        "tools": [{"name": "log", "description": T, "input_schema": FIELD}],
    },
    "gemini": {
        "systemInstruction": {"parts": [{"text": T}]},
        "contents": [
            {"role": "user", "parts": [{"text": T}]},
            {"role": "model", "parts": [{"functionCall": {"name": "log", "args": {"note": T}}}]},
            {"parts": [{"functionResponse": {"name": "log", "response": {"result": T}}}]},
        ],
        "tools": [{"functionDeclarations": [{"name": "log", "parameters": FIELD}]}],
        "generationConfig": {"responseSchema": FIELD},
    },
    "bedrock": {
        "system": [{"text": T}],
        "messages": [
            {"role": "user", "content": [{"text": T}]},
            {"role": "assistant", "content": [{"toolUse": {"name": "log", "input": {"a": T}}}]},
            {"role": "user", "content": [{"toolResult": {"content": [{"json": {"a": T}}]}}]},
        ],
        "toolConfig": {"tools": [{"toolSpec": {"name": "log", "inputSchema": {"json": FIELD}}}]},
    },
    "logged": {
        "request": {"messages": [USER]},
        "response": {"choices": [{"message": CALLING}] * 2},
    },
    "alpaca": {"system": T, "instruction": T, "input": T, "output": T},
    "preference": {"prompt": T, "chosen": T, "rejected": T},
    "sharegpt": {
        "conversations": [
            {"from": "human", "value": T},
            {"from": "function_call", "value": f'{{"name": "log", "arguments": {ARGUMENTS}}}'},
            {"from": "observation", "value": T},
            {"from": "gpt", "value": T},
        ]
    },
}
TEMPLATES = {
    "users only": "{% for m in messages if m.role == 'user' %}{{ m.content }};{% endfor %}",
    "last only": "{{ messages[-1].content }}",
    "parts": "{% for m in messages %}{% for p in m.content %}{{ p.text }}{% endfor %};{% endfor %}",
    "truncating": "{% for m in messages %}{{ (m.content or '')[:20] }};{% endfor %}",
    "tool names": "{% for t in tools or [] %}{{ t.function.name }} {% endfor %}"
    "{% for m in messages %}{{ m.content }}"
    "{% for c in m.tool_calls or [] %}{{ c.function.name }}{% endfor %};{% endfor %}",
}
COPIES = ["qwen3", "deepseek_v3", "gemma3", "gptoss"]
WORDS = some.lists(
    some.sampled_from(["quay", "Ebbe", "潮", "low\nwater"]), min_size=30, max_size=40
)


@pytest.fixture(scope="module")
def framings(tokenizer, model_copy):
    @cache
    def loaded(name):
        if name in TEMPLATES:
            return with_template(TEMPLATES[name])
        if name.startswith(("gemini", "gpt-")):
            return framed_as(name)
        return load(model_copy(name)) if name in COPIES else tokenizer(name)

    return loaded


def lengthened(request, longer):
    """The request as it is, and then with each of its texts lengthened."""
    pieces = json.dumps(deepcopy(request), ensure_ascii=False).split(T)
    for chosen in range(-1, len(pieces) - 1):
        texts = [f"Entry {n}." + longer * (n == chosen) for n in range(len(pieces) - 1)]
        # A text inside arguments is escaped twice.
        escaped = [
            json.dumps(text)[1:-1].replace("\\", "\\\\" if before.endswith('\\"') else "\\")
            for before, text in zip(pieces, texts, strict=False)
        ]
        yield json.loads("".join(a + b for a, b in zip(pieces, [*escaped, ""], strict=True)))


def assert_nothing_vanishes(request, counter, words):
    short, *longer = lengthened(request, " " + " ".join(words))
    before = count_chat(short, counter)
    for number, each in enumerate(longer):
        after = count_chat(each, counter)
        assert sum(part.tokens for part in after.parts) == after.tokens
        assert after.overhead_tokens >= 0
        if after.tokens < before.tokens + len(words) // 2:
            assert _names_the_part(each, number, after), (number, after.uncounted)


def _names_the_part(request, number, report):
    """Whether an entry of `uncounted` is about the key that holds the long text."""
    path = next(_paths(request, f"Entry {number}. "))
    about = {"reasoning": "reasoning thinking", "schema of": "tools toolConfig", "name": "name"}
    about |= {"response format": "responseSchema response_format format"}
    return any(
        each.part in path
        or any(
            word in each.part and key in step
            for word, keys in about.items()
            for key in keys.split()
            for step in path
        )
        for each in report.uncounted
    )


def _paths(value, text, path=()):
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _paths(item, text, (*path, key, str(value.get("type"))))
    elif isinstance(value, list):
        for item in value:
            yield from _paths(item, text, path)
    elif text in str(value):
        yield path


@pytest.mark.parametrize("shape", REQUESTS)
@pytest.mark.parametrize(
    "name", ["llama3", "gpt-4o", "gemini-2.0-flash", "gemini-2.5-pro", *COPIES, *TEMPLATES]
)
@settings(max_examples=2)
@given(words=WORDS)
def test_each_text_is_counted_or_named(name, shape, framings, words):
    assert_nothing_vanishes(REQUESTS[shape], framings(name), words)


@pytest.mark.parametrize("shape", REQUESTS)
def test_each_text_is_counted_or_named_for_claude(shape, claude):
    assert_nothing_vanishes(REQUESTS[shape], claude, ["quay"] * 30)


ODD_VALUES = [None, "", "\ud83d", "<|eot_id|>", 0, 1.5, True, [], [None], [[1]], {}, {"type": []}]


def _places(value):
    for key, item in value.items() if isinstance(value, dict) else enumerate(value):
        yield value, key
        if isinstance(item, dict | list):
            yield from _places(item)


@pytest.mark.parametrize("name", ["llama3", "gpt-4o", "gemini-2.5-pro", "gptoss"])
@given(shape=some.sampled_from([*REQUESTS]), odd=some.sampled_from(ODD_VALUES), data=some.data())
def test_a_malformed_request_is_counted_or_refused_plainly(name, framings, shape, odd, data):
    request = json.loads(json.dumps(REQUESTS[shape]))
    places = list(_places(request))
    holder, key = places[data.draw(some.integers(0, len(places) - 1))]
    holder[key] = odd
    try:
        report = count_chat(request, framings(name))
    except TokcoreError as error:
        assert not re.search(r"object|hashable|\w+Error|codec", str(error).replace("objects", ""))
    else:
        assert report.to_json()
