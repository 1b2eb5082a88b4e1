import base64
import io
import json
import statistics

import pytest
from PIL import Image

from benchmarks.request_estimates import GROUPS, errors
from tests.chat.examples import AGENT, with_template
from tokcore import TokcoreError, count_chat, load
from tokcore.render.reports import chat_counts

HELLO = [{"role": "user", "content": "Hello"}]


def test_parts_add_up_and_name_each_tool():
    llama, answer = load("llama3"), {"role": "assistant", "content": "At one."}
    report = count_chat(AGENT | {"messages": [*AGENT["messages"], answer]}, llama)
    parts = {(part.kind, part.name): part.tokens for part in report.parts}
    assert sum(parts.values()) == report.tokens
    assert [name for kind, name in parts if kind == "tool schema"] == ["tide", "wind"]
    assert parts["system prompt", "system prompt"] == llama.count("You keep the harbour's log.")
    assert parts["tool results", "tide"] == llama.count("High water is at noon.")
    assert parts["last message", "last message"] == llama.count("And tomorrow?")
    assert parts["reply", "reply"] == llama.count("At one.")


def with_image(size, model, **more):
    file = io.BytesIO()
    Image.new("1", size).save(file, "PNG")
    url = f"data:image/png;base64,{base64.b64encode(file.getvalue()).decode()}"
    content = [{"type": "image_url", "image_url": {"url": url, **more}}]
    return {"model": model, "messages": [{"role": "user", "content": content}]}


def image_tokens(report):
    return sum(part.tokens for part in report.parts if part.name == "images")


# The worked examples in OpenAI's vision guide.
@pytest.mark.parametrize(
    ("size", "model", "detail", "tokens"),
    [
        ((1024, 1024), "gpt-4o", "high", 765),
        ((2048, 4096), "gpt-4o", "high", 1105),
        ((4096, 8192), "gpt-4o", "low", 85),
        ((1800, 2400), "o4-mini", "high", 1452 * 1.72),
    ],
)
def test_an_image_is_counted_by_openais_formula(size, model, detail, tokens, tokenizer):
    report = count_chat(with_image(size, model, detail=detail), tokenizer("o200k_base"))
    assert report.complete
    assert image_tokens(report) == pytest.approx(tokens, abs=0.9)


def test_an_image_is_counted_by_anthropics_formula(claude):
    assert image_tokens(count_chat(with_image((1000, 1000), "claude-sonnet-4-5"), claude)) == 1296


def test_claude_is_sent_more_than_a_documents_text(claude):
    def tokens(block):
        return count_chat([{"role": "user", "content": [block]}], claude).tokens

    document = {"type": "document", "source": {"type": "text", "data": "Tides."}}
    assert tokens(document) > tokens({"type": "text", "text": "Tides."})


def test_an_incomplete_count_wins_no_ranking(tokenizer):
    request = with_image((1024, 1024), "gpt-4o")
    reports = [count_chat(request, tokenizer(n)) for n in ("llama3", "o200k_base", "gpt-4.1")]
    lead, ranking, warning = (block.text for block in chat_counts.summary(reports))
    assert "Llama 3" not in lead + ranking
    assert "Not counted for Llama 3: image" in warning


def test_a_template_that_drops_a_message_gets_an_estimate():
    report = count_chat(
        [{"role": "system", "content": "Be brief."}, *HELLO],
        with_template("{{ messages[-1].content }}"),
    )
    assert (report.tokens, report.overhead_tokens, report.estimated) == (4, 0, True)


def test_the_requests_model_chooses_the_tokenizer(tokenizer):
    tokenizer("o200k_base")
    # OpenAI bills 8 tokens for this request.
    assert count_chat({"model": "gpt-4o", "messages": HELLO}).tokens == 8
    for model in (None, "./tokenizer.json"):
        with pytest.raises(TokcoreError, match="give"):
            count_chat({"model": model, "messages": HELLO})


def test_a_tokenizer_that_is_named_for_a_model_counts_for_that_model(tokenizer):
    asked = {model: AGENT | {"model": model} for model in ("gpt-4o", "gpt-5")}
    by_request = [count_chat(each, tokenizer("o200k_base")).tokens for each in asked.values()]
    assert by_request[0] < by_request[1] == count_chat(asked["gpt-4o"], tokenizer("gpt-5")).tokens


def test_a_family_is_framed_as_the_model_that_it_is_priced_as(claude):
    assert count_chat(AGENT, "claude-3").tokens == count_chat(AGENT, "claude-sonnet-4-6").tokens


def test_the_estimate_for_gpt_4o_is_close_to_recorded_bills(tokenizer, shared_data):
    files, models, name = GROUPS["GPT-4o and 4.1, Chat Completions"]
    found = list(errors(files, models, lambda _: tokenizer(name)))
    assert len(found) > 20
    assert statistics.median(found) <= 0.03
    assert max(found) <= 0.25


def test_the_command_gives_the_librarys_report(cli):
    printed = cli("chat", "-t", "llama3", "--json", stdin=json.dumps(AGENT))
    assert json.loads(printed.stdout) == json.loads(count_chat(AGENT, "llama3").to_json())
    assert "Tool schema: wind" in cli("chat", "-t", "llama3", stdin=json.dumps(AGENT)).stdout
