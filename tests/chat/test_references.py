"""Ids against each framing's own code: Meta's, OpenAI's harmony library and `transformers`."""

import json
import sys
from functools import cache
from importlib import import_module
from itertools import cycle
from types import SimpleNamespace
from unittest import mock

import pytest
from hypothesis import example, given
from hypothesis import strategies as some

from tests.chat.examples import AGENT, SCHEMAS, function, ids_of
from tokcore import count_chat, load

TEXTS = some.text("ab \n{}\"'\\é室.", max_size=12)
ARGUMENTS = some.dictionaries(some.sampled_from(["city", "day"]), TEXTS | some.integers())
CALLS = some.one_of(
    some.tuples(some.just("tide"), ARGUMENTS),
    some.tuples(some.just("brave_search"), some.fixed_dictionaries({"query": TEXTS})),
    some.tuples(some.just("code_interpreter"), some.fixed_dictionaries({"code": TEXTS})),
)
TURNS = some.one_of(
    some.tuples(some.sampled_from(["system", "user", "tool"]), TEXTS, some.just([])),
    some.tuples(some.just("assistant"), TEXTS, some.lists(CALLS, max_size=2)),
)


def as_message(role, text, calls):
    made = [{"function": {"name": name, "arguments": json.dumps(given)}} for name, given in calls]
    return {"role": role, "content": text} | ({"tool_calls": made} if made else {})


@cache
def metas_format(name):
    tokenizer = import_module(f"llama_models.{name}.tokenizer").Tokenizer.get_instance()
    import_module("llama_models.datatypes")
    # Llama 4's module imports these for images only.
    unused = ["torch", "llama_models.llama4.preprocess", "llama_models.llama4.datatypes"]
    stand_ins = {each: mock.MagicMock() for each in unused if each not in sys.modules}
    stand_ins[unused[2]] = mock.MagicMock(LLMInput=SimpleNamespace)
    with mock.patch.dict(sys.modules, stand_ins):
        return import_module(f"llama_models.{name}.chat_format").ChatFormat(tokenizer)


@pytest.mark.parametrize("name", ["llama3", "llama4"])
@given(turns=some.lists(TURNS, min_size=1, max_size=4))
@example(turns=[("assistant", "", [("tide", {"city": "\\é"})]), ("system", "\\", [])])
def test_llama_follows_metas_code(name, turns):
    from llama_models.datatypes import RawMessage, ToolCall

    raw = [
        RawMessage(
            role=role,
            content=text,
            tool_calls=[ToolCall(call_id="c", tool_name=n, arguments=a) for n, a in calls],
        )
        for role, text, calls in turns
    ]
    expected = metas_format(name).encode_dialog_prompt(raw).tokens
    assert ids_of(load(name), [as_message(*turn) for turn in turns], True) == expected


@pytest.mark.parametrize("schema", SCHEMAS)
def test_gpt_oss_follows_the_harmony_library(schema, model_copy, shared_data, monkeypatch):
    harmony = pytest.importorskip("openai_harmony")
    monkeypatch.setenv("TIKTOKEN_ENCODINGS_BASE", str(shared_data / "tiktoken"))
    encoding = harmony.load_harmony_encoding(harmony.HarmonyEncodingName.HARMONY_GPT_OSS)
    said, role = harmony.Message.from_role_and_content, harmony.Role
    developer = harmony.DeveloperContent.new().with_instructions("Be brief.")
    tool = harmony.ToolDescription.new("tide", "The tide.\nIn metres.", schema)
    result = harmony.Author.new(role.TOOL, "functions.tide")
    conversation = [
        said(role.SYSTEM, harmony.SystemContent.new()),
        said(role.DEVELOPER, developer.with_function_tools([tool])),
        said(role.USER, "Hello"),
        said(role.ASSISTANT, "Hi").with_channel("final"),
        said(role.USER, "Tide?"),
        said(role.ASSISTANT, "Look it up.").with_channel("analysis"),
        said(role.ASSISTANT, '{"port":"Hull"}')
        .with_channel("commentary")
        .with_recipient("functions.tide")
        .with_content_type("<|constrain|>json"),
        harmony.Message.from_author_and_content(result, "High.")
        .with_channel("commentary")
        .with_recipient("assistant"),
    ]
    call = {"id": "c1", "function": {"name": "tide", "arguments": '{"port":"Hull"}'}}
    request = {
        "messages": [
            {"role": "developer", "content": "Be brief."},
            {"role": "user", "content": "Hello"},
            {"role": "assistant", "content": "Hi", "reasoning": "A greeting."},
            {"role": "user", "content": "Tide?"},
            {"role": "assistant", "reasoning": "Look it up.", "tool_calls": [call]},
            {"role": "tool", "tool_call_id": "c1", "content": "High."},
        ],
        "tools": [function("tide", "The tide.\nIn metres.", schema)],
    }
    expected = encoding.render_conversation_for_completion(
        harmony.Conversation.from_messages(conversation), role.ASSISTANT
    )
    report = count_chat(request, model_copy("gptoss"), generation_prompt=True)
    assert (report.text, report.tokens) == (encoding.decode(expected), len(expected))


def test_an_agents_chat_has_the_ids_of_transformers(model_copy):
    from transformers import PreTrainedTokenizerFast

    library, ours = (
        PreTrainedTokenizerFast.from_pretrained(model_copy("qwen3")),
        load(model_copy("qwen3")),
    )
    for end in range(2, len(AGENT["messages"]) + 1):
        messages = AGENT["messages"][:end]
        # The template fails on a content of None.
        filled = [each | {"content": each["content"] or ""} for each in messages]
        expected = library.apply_chat_template(filled, AGENT["tools"], add_generation_prompt=True)
        assert ids_of(ours, AGENT | {"messages": messages}, True) == expected["input_ids"]


@pytest.fixture(scope="module", params=["qwen3", "deepseek_v3", "gemma3"])
def pair(request, model_copy):
    from transformers import PreTrainedTokenizerFast

    folder = model_copy(request.param)
    return load(folder), PreTrainedTokenizerFast.from_pretrained(folder)


@given(texts=some.lists(TEXTS | some.sampled_from(["user", "ok\n", " ok", "ok"]), min_size=1))
def test_texts_that_resemble_each_other_stay_exact(pair, texts):
    ours, library = pair
    roles = cycle(["user", "assistant"])
    messages = [{"role": next(roles), "content": text} for text in texts]
    report = count_chat(messages, ours)
    assert report.tokens == len(library.apply_chat_template(messages)["input_ids"])
    assert not report.estimated
