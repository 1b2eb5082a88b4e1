"""PyYAML and Python's csv module say what a rewritten text parses back to."""

import csv
import io
import json
import re
import textwrap
from contextlib import suppress

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from tokcore import analyze
from tokcore.analysis.payload_formats import as_csv, as_yaml
from tokcore.analysis.rewrites import minify_json, rewritten
from tokcore.analysis.tool_results import request_in

ORDERS = [
    {"id": 1000 + n, "customer": f"Shop, no. {n}", "total": 2.5 * n, "gift": n % 2 == 0}
    for n in range(12)
]
TRICKY = ["no", "On", "null", "~", "", " a", "a ", "a: b", "a #b", "a:", "- a", "007", "1e3", "=",
          "0x1F", "1_000", "12:30", "2025-03-14", "2025-03-14T09:26:53Z", "<<", ".inf", "a\nb",
          "\x85", "\u2028", "😀", '"a"', "true", "1.5", "[a]", "*a", "NaN", "a,b"]  # fmt: skip
STRINGS = st.sampled_from(TRICKY) | st.text(max_size=8) | st.text("0189:.-_ eExT#aZ", max_size=6)
SCALARS = st.none() | st.booleans() | st.integers() | st.floats(-1e30, 1e30) | STRINGS
DATA = st.recursive(
    SCALARS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(STRINGS, inner, max_size=3),
    max_leaves=10,
)


def read_csv(text):
    def value(cell):
        with suppress(ValueError):
            if not isinstance(typed := json.loads(cell), str | list | dict):
                return typed
        return cell

    rows = csv.DictReader(io.StringIO(text, newline=""))
    return [{key: value(cell) for key, cell in row.items()} for row in rows]


@given(DATA, st.sampled_from([None, 2]))
def test_yaml_parses_back_to_the_same_data(value, indent):
    text = json.dumps({"data": value}, indent=indent)
    assert as_yaml(text).startswith("data:")
    assert json.dumps(yaml.safe_load(as_yaml(text)), indent=indent) == text


def test_tricky_strings_stay_strings_and_numbers_keep_their_digits():
    data = {each: [each] for each in TRICKY}
    assert yaml.safe_load(as_yaml(json.dumps(data))) == data
    assert as_yaml('{"a": "1e3", "b": 0.12345678901234567890}') == (
        'a: "1e3"\nb: 0.12345678901234567890'
    )


@given(st.lists(st.fixed_dictionaries({"a": SCALARS, "b c": SCALARS}), min_size=2, max_size=3))
def test_csv_is_written_only_if_it_parses_back_to_the_same_data(records):
    text = json.dumps(records)
    if (table := as_csv(text)) != text:
        assert json.dumps(read_csv(table), sort_keys=True) == json.dumps(records, sort_keys=True)


@pytest.mark.parametrize(
    "text",
    [
        '[{"zip": "01234"}, {"zip": "10115"}]',
        '[{"a": 1}, {"b": 2}]',
        '[{"a": [1]}, {"a": [2]}]',
        '[{"a": 1, "a": 2}, {"a": 3}]',
        '{"orders": [{"a": 1}, {"b": 2}], "next": 3}',
        '{"orders": [{"a": "</csv>"}, {"a": 2}]}',
    ],
)
def test_what_csv_would_change_stays_json(text):
    assert as_csv(text) == text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('See:\n```json\n[\n {"a": 1},\n {"a": 2}\n]\n```\n', "See:\n```csv\na\n1\n2\n```\n"),
        ('Orders: [{"a": 1}, {"a": 2}]\r\nThanks', "Orders:\na\n1\n2\r\nThanks"),
        ('Sum up [{"a": 1}, {"a": 2}] for me', "Sum up\na\n1\n2\n for me"),
        ('<data>[{"a": 1}, {"a": 2}]</data>', "<data>\na\n1\n2\n</data>"),
        ('{"a": 1}\n{"a": 2}\n', "a\n1\n2\n"),
        (
            'Compare [{"a": 1}, {"a": 2}] with [{"b": 3}, {"b": 4}]',
            "Compare\na\n1\n2\n with\nb\n3\n4",
        ),
    ],
)
def test_json_is_found_inside_a_text(text, expected):
    assert as_csv(text) == expected


def read_wrapped(text):
    def as_json(found):
        return found[0] if found[1] is None else json.dumps(read_csv(found[1]))

    return json.loads(re.sub(r'"(?:[^"\\]|\\.)*"|<csv>\n(.*?)\n</csv>', as_json, text, flags=re.S))


@given(DATA, st.lists(st.fixed_dictionaries({"a": SCALARS}), min_size=2, max_size=3))
def test_records_in_a_wrapper_become_csv_that_parses_back(other, records):
    text = json.dumps({"meta": other, "data": {"orders": ORDERS, "<csv>\n": records}})
    assert '"orders":<csv>\nid,customer,total,gift\n1000,' in as_csv(text)
    assert json.dumps(read_wrapped(as_csv(text)), sort_keys=True) == json.dumps(
        json.loads(text), sort_keys=True
    )


def test_csv_is_advised_for_an_api_response():
    report = analyze(json.dumps({"orders": ORDERS, "next": None}, indent=2), ["llama3"])
    assert report.rewrites[0].steps == ["write JSON as CSV"]


@pytest.mark.parametrize("indent", [None, 0, 2, "\t"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("before", "margin", "after"),
    [
        ("The orders:\n\n", "    ", "\n\nSum them up [briefly]."),
        ("1. Read these:\n   ```json\n", "   ", "\n   ```\n2. Sum them up."),
        ("<task>\n\t<data>\n", "\t\t", "\n\t</data>\n</task>"),
        ("Data\n- **Orders:** ", "", " as of [date]\n- Nothing else"),
    ],
)
def test_json_is_found_in_prose_in_any_layout(before, margin, after, line_end, indent):
    block = textwrap.indent(json.dumps(ORDERS, indent=indent), margin)
    text = (before + block + after).replace("\n", line_end)
    small = json.dumps(ORDERS, separators=(",", ":"))
    assert minify_json(text) == (before + margin + small + after).replace("\n", line_end)
    assert f"\n{as_csv(small)}" in as_csv(text)
    assert f"\n{as_yaml(small)}" in as_yaml(text)


@pytest.mark.parametrize(
    "text",
    [
        'rows = [\n    {"a": 1},\n    {"a": 2}\n]\n',
        'def row():\n    return {"a": 1}\n',
        'job:\n  env: {"a": 1}\n',
        'Cut off:\n[\n  {\n    "a": 1\n  },\n  {\n    "a": 2\n  },\n  ...',
    ],
)
def test_a_part_of_code_or_of_broken_json_is_left_alone(text):
    assert as_yaml(text) == minify_json(text) == text


def test_json_lines_are_one_list_and_code_and_footnotes_are_left_alone():
    assert yaml.safe_load(as_yaml('{"a": 1}\n{"a": 2}')) == [{"a": 1}, {"a": 2}]
    two = as_yaml('[{"a": 1}]\n\n[{"b": 2}]')
    assert list(yaml.safe_load_all(two)) == [[{"a": 1}], [{"b": 2}]]
    for text in "[1] Smith, 2020", 'x = {"a": 1}', '{"a": 1, "a": 2}', "[" * 900 + "]" * 900:
        assert as_yaml(text) == text


def test_each_format_is_counted_and_the_best_is_advised(tokenizer):
    llama, text = tokenizer("llama3"), json.dumps(ORDERS, indent=2)
    report = analyze(text, [llama])
    saved = {each.steps[0]: each for each in report.rewrites if len(each.steps) == 1}
    assert report.rewrites[0].steps == ["write JSON as CSV"]
    for step, read in ("write JSON as CSV", read_csv), ("write JSON as YAML", yaml.safe_load):
        changed = rewritten(text, [step])
        assert read(changed) == ORDERS
        assert saved[step].savings[0].tokens == len(llama.encode(changed))
    assert "write JSON as CSV" in report.recommendation.tips[0]


def test_a_requests_tool_results_are_measured_by_tool(tokenizer):
    llama, result = tokenizer("llama3"), json.dumps(ORDERS)
    call = {"id": "1", "type": "function", "function": {"name": "orders", "arguments": "{}"}}
    messages = [
        {"role": "user", "content": "My orders?"},
        {"role": "assistant", "tool_calls": [call]},
        {"role": "tool", "tool_call_id": "1", "content": result},
    ]
    report = analyze(json.dumps({"messages": messages}), [llama])
    best = report.tool_results[0]
    assert (best.tool, best.steps) == ("orders", ["write JSON as CSV"])
    assert best.savings[0].saved == len(llama.encode(result)) - len(llama.encode(as_csv(result)))
    assert "in the results of orders" in report.render()


@pytest.mark.parametrize(
    "data", [ORDERS, [{"name": "A", "role": "admin", "content": "x"}], [{"role": "user", "id": 1}]]
)
def test_other_json_is_no_request(data):
    assert request_in(json.dumps(data)) is None
