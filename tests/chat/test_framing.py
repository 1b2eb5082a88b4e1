import json

import pytest

from tests.chat.examples import ids_of, with_template
from tokcore import TokcoreError, count_chat
from tokcore.chat.readers.pasted import read_chat, read_value

MORNING = [{"role": "user", "content": "Good morning"}]
WEATHER = {
    "type": "function",
    "function": {
        "name": "weather",
        "description": "The weather in a town.",
        "parameters": {"type": "object", "properties": {"town": {"type": "string"}}},
    },
}


def test_smollm2_counts_as_transformers_does(tokenizer, hub):
    from transformers import PreTrainedTokenizerFast

    report = count_chat(MORNING, tokenizer("smollm2"))
    assert (report.tokens, report.content_tokens, report.overhead_tokens) == (28, 2, 26)
    assert not report.estimated
    library = PreTrainedTokenizerFast.from_pretrained(hub("HuggingFaceTB/SmolLM2-135M-Instruct"))
    expected = library.apply_chat_template(MORNING, add_generation_prompt=True)["input_ids"]
    assert ids_of(tokenizer("smollm2"), MORNING, True) == expected


def test_openai_is_an_estimate(tokenizer):
    report = count_chat(MORNING, tokenizer("o200k_base"), generation_prompt=True)
    assert (report.tokens, report.estimated) == (3 + 1 + 2 + 3, True)
    assert "estimate" in report.render()
    assert count_chat(MORNING, tokenizer("o200k_base"), [WEATHER]).tokens > report.tokens + 20


def test_tools_go_through_their_template_or_are_said_not_to():
    tooled = with_template("plain", tool_use="{{ tools | tojson }}")
    assert "The weather in a town." in count_chat(MORNING, tooled, [WEATHER]).text
    assert count_chat(MORNING, tooled).text == "plain"
    assert "no place for tools" in count_chat(MORNING, "llama3", [WEATHER]).notes[0]


def test_no_template_means_no_count(tokenizer):
    with pytest.raises(TokcoreError, match="no chat template"):
        count_chat(MORNING, tokenizer("bert"))


@pytest.mark.parametrize(
    "template",
    [
        "{{ messages.__class__.__mro__[1].__subclasses__() }}",
        "{% for a in range(99999) %}{% for b in range(99999) %}{% endfor %}{% endfor %}",
        "{{ 'a' * 10**10 }}",
        "{{ raise_exception('roles must alternate') }}",
        "{% if %}",
    ],
)
def test_a_bad_template_is_refused_and_harms_nothing(template):
    with pytest.raises(TokcoreError, match="chat template"):
        count_chat(MORNING, with_template(template))
    assert count_chat(MORNING, with_template("{{ messages[0].content }}")).tokens == 2


def test_a_chat_copied_from_python():
    assert read_chat(repr(MORNING)) == read_value(MORNING)


@pytest.mark.parametrize("text", ["", "[]", "[1]", '[{"content": "a"}]', '{"messages": 3}', "[{"])
def test_a_malformed_chat_is_refused(text):
    with pytest.raises(TokcoreError):
        read_chat(text)


@pytest.mark.parametrize(
    "text",
    [
        '[{"role": "user", "content": "Good morning",},]',
        '{"role": "user", "content": "Good morning"}',
        '```json\n[{"role": "user", "content": "Good morning"}]\n```\n',
        '{"messages": [{"role": "user", "content": "Good morning", "name": null}]}',
        '{"conversations": [{"from": "human", "value": "Good morning"}]}',
    ],
)
def test_a_chat_as_people_paste_it(text):
    assert read_chat(text) == read_value(MORNING)


def test_a_pasted_log_is_sent_to_the_corpus_page():
    with pytest.raises(TokcoreError, match="Corpus page"):
        read_chat(f"{json.dumps({'messages': MORNING})}\n" * 2)


def test_nothing_that_a_request_sends_is_left_out():
    request = {"system": "Be brief.", "messages": MORNING, "functions": [WEATHER["function"]]}
    system = {"role": "system", "content": "Be brief."}
    assert read_chat(json.dumps(request)) == read_value(
        {"messages": [system, *MORNING], "tools": [WEATHER["function"]]}
    )


@pytest.mark.parametrize(
    ("content", "sent"),
    [
        ({"degrees": 21}, '{"degrees": 21}'),
        ([{"id": 1}, {"id": 2}], '[{"id": 1}, {"id": 2}]'),
        (21.5, "21.5"),
        ([{"type": "tool_result", "content": [{"type": "text", "text": "Sunny"}]}], "Sunny"),
    ],
)
def test_data_in_a_message_is_counted_as_it_is_sent(content, sent):
    report = count_chat([{"role": "tool", "content": content}], "llama3")
    assert report.text == count_chat([{"role": "tool", "content": sent}], "llama3").text
    assert not report.notes


def test_an_image_is_said_not_to_be_counted():
    parts = [{"type": "text", "text": "Good morning"}, {"type": "image_url", "image_url": "a.png"}]
    report = count_chat([{"role": "user", "content": parts}], "llama3")
    assert report.tokens == count_chat(MORNING, "llama3").tokens
    assert report.uncounted[0].part == "image"


def test_a_marker_typed_in_a_tool_is_text():
    tooled = with_template("{{ tools[0].description }}")
    for text in ("a", "<|eot_id|>"):
        request = {"messages": [{"role": "user", "content": ""}], "tools": [{"description": text}]}
        assert ids_of(tooled, request) == tooled.encode(text, "text")
