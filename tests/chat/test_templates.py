import json
import threading
from dataclasses import dataclass
from http import HTTPStatus
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as some
from transformers.utils.chat_template_utils import render_jinja_template

from tokcore import TokcoreError, load
from tokcore.chat.templates import renderer
from tokcore.chat.templates.sandbox import render_all
from tokcore.util.cancellation import cancellable

ENDLESS = "{% for a in range(99999) %}{% for b in range(99999) %}{% endfor %}{% endfor %}"
TOKENS = {"bos_token": "<s>", "eos_token": "</s>"}
TOOLS = [{"type": "function", "function": {"name": "météo", "parameters": {"b": "<", "a": 1}}}]
CALL = {"type": "function", "function": {"name": "météo", "arguments": {"town": "Köln"}}}
MESSAGES = [
    {"role": "system", "content": "Be brief."},
    {"role": "user", "content": " Rain in 東京?\n"},
    {"role": "assistant", "content": "", "reasoning": "Look it up.", "tool_calls": [CALL]},
    {"role": "tool", "content": '{"rain": true}'},
    {"role": "assistant", "content": "Yes.", "thinking": "a", "reasoning_content": "b"},
]
FEATURES = [
    "{{ messages }} {{ tools }} {{ documents }} {{ add_generation_prompt }} {{ bos_token }}",
    "{{ tools | tojson }}{{ tools | tojson(indent=2) }}{{ tools | tojson(true) }}",
    "{{ messages | tojson(separators=(',', ':'), sort_keys=true) }}",
    "  {% for m in messages %}\n  {% if loop.first %}{% continue %}{% endif %}\n{{ m.role }}\n"
    "{% if loop.index > 2 %}{% break %}{% endif %}\n  {% endfor %}\n\n",
    "{% set x = 1 %}{% generation %}\n a{% set x = 2 %}{{ x }} {%- endgeneration %}\n{{ x }}",
    "{% set ns = namespace({'a': 1}, self=2) %}{% set ns.a = 3 %}{{ ns.a }}{{ ns.self }}{{ ns }}",
    "{{ dict(a=1) }}{{ dict.fromkeys('ab', 0) }}{{ strftime_now('%Y') }}{{ missing }}",
    "{{ raise_exception('No system role') }}",
    "{% set ns = namespace(_a=1) %}",
    "{% set ns = namespace() %}{% set ns._a = 1 %}",
    "{{ dict.clear(messages[0]) }}",
    "{{ messages.pop() }}",
    "{{ messages.__class__.__mro__ }}",
    "{% if %}",
    "{{ messages[0].nothing }}{{ messages[0].items() | list }}{{ messages[0].nothing.more }}",
    "{{ messages[0].update }}|{{ {'items': 1}.items is callable }}|{{ {'_a': 1}._a }}",
    "{% set ns = namespace(f='{0.__class__}'.format) %}{{ ns.g }}{{ ns.f(1) }}",
    "{% set ns = namespace() %}{{ ns.__class__.__mro__ }}",
]


def assert_as_transformers(source, messages, tools, prompt=True):
    variables = {**TOKENS, "add_generation_prompt": prompt}
    (ours,) = render_all([(source, messages, {"tools": tools})], variables, 10**6, 10**6)
    try:
        (expected,), _ = render_jinja_template([messages], tools, chat_template=source, **variables)
    except Exception:
        assert isinstance(ours, TokcoreError)
    else:
        assert ours == expected


@pytest.mark.parametrize("source", FEATURES)
def test_template_features_render_as_in_transformers(source):
    assert_as_transformers(source, MESSAGES, TOOLS)


@pytest.mark.parametrize("name", ["llama3", "llama4", "qwen3", "deepseek_v3", "gemma3"])
def test_real_templates_render_as_in_transformers(name, model_copy):
    if name.startswith("llama"):
        source = load(name).chat_templates["default"]
    else:
        config = (model_copy(name) / "tokenizer_config.json").read_text(encoding="utf-8")
        source = json.loads(config)["chat_template"]
    for end in range(1, len(MESSAGES) + 1):
        for tools in (None, TOOLS):
            assert_as_transformers(source, MESSAGES[:end], tools, prompt=end % 2 == 0)


@dataclass
class Point:
    x: tuple


OBJECTS = [np.bool_(False), np.float32(0.5), np.arange(2), HTTPStatus.OK, Point((1,)), Path("a")]
VALUES = some.recursive(
    some.none() | some.booleans() | some.text(max_size=3) | some.sampled_from(OBJECTS),
    lambda inner: some.lists(inner, max_size=2) | some.dictionaries(some.just("k"), inner),
    max_leaves=3,
)
KEYS = some.sampled_from(["content", "reasoning", "thinking", "reasoning_content"])


@settings(max_examples=60, derandomize=True, deadline=None)
@given(some.lists(some.dictionaries(KEYS, VALUES), max_size=2))
def test_templates_see_the_same_messages_as_in_transformers(messages):
    assert_as_transformers("{{ messages }}", messages, None)


def test_an_endless_template_delays_no_other_chat_and_can_be_cancelled(monkeypatch):
    monkeypatch.setattr(renderer, "_SECONDS", 600)
    started, left, stopped = threading.Event(), threading.Event(), threading.Event()

    def check():
        started.set()
        if left.is_set():
            raise InterruptedError

    def render_endlessly():
        with cancellable(check), pytest.raises(InterruptedError):
            renderer.render([(ENDLESS, MESSAGES, {})], {})
        stopped.set()

    threading.Thread(target=render_endlessly, daemon=True).start()
    assert started.wait(60)
    assert renderer.render([("{{ messages[0].role }}", MESSAGES, {})], {}) == ["system"]
    assert not stopped.is_set()
    left.set()
    assert stopped.wait(60)
