"""A file gives the same documents, or is refused, in whatever order its records come."""

import io
import json
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.documents.test_reader import as_csv, as_jsonl, as_parquet
from tokcore.documents import FieldError, Stream, Upload, open_corpus
from tokcore.errors import TokcoreError

ASKED = [{"role": "user", "content": "Hi"}]


def documents(source, field=None, by=None, **options):
    found = Counter()
    for shard in open_corpus(source, field, **options).shards(by):
        for row, each in enumerate(shard.documents):
            said = each if isinstance(each, str) else "|".join(each.texts())
            found[said, shard.ids[row], shard.models[row], *shard.groups[row : row + 1]] += 1
    return found


def jsonl(records):
    return Upload("a.jsonl", as_jsonl(records).encode())


def piped(records):
    return Stream(io.BytesIO(as_jsonl(records).encode()))


@pytest.mark.parametrize("source", [jsonl, piped])
@pytest.mark.parametrize(
    ("late", "expected"),
    [
        ({"messages": ASKED, "response": "Yo"}, ("Hi|Yo", None, "(none)")),
        ({"messages": ASKED, "response": None, "completion": "Yo"}, ("Hi|Yo", None, "(none)")),
        ({"messages": ASKED, "response": {"text": "Yo", "model": "m"}}, ("Hi|Yo", None, "m")),
        ({"messages": ASKED, "Model": "m", "id": None, "uuid": 7}, ("Hi", "7", "m")),
        ({"body": {"messages": ASKED, "model": "m"}, "custom_id": "c"}, ("Hi", "c", "m")),
        ({"Text": "plain", "response": "no part of it"}, ("plain", None, "(none)")),
    ],
)
def test_fields_that_start_late_are_read(source, late, expected):
    records = [{"messages": ASKED}] * 150 + [late]
    for ordered in (records, records[::-1]):
        assert documents(source(ordered)) == {("Hi", None, "(none)"): 150, expected: 1}


@pytest.mark.parametrize("source", [jsonl, piped])
def test_named_fields_may_start_late(source):
    records = [{"error": 500}] * 120 + [{"q": "a"}] * 120 + [{"q": "b", "a": "c", "team": "web"}]
    assert documents(source(records), "q+a", "team", skip_bad=True) == {
        ("a", None, "(none)", "(none)"): 120,
        ("b|c", None, "(none)", "web"): 1,
    }
    for field, by in (("nope", None), ("q+nope", None), ("q", "nope")):
        with pytest.raises(TokcoreError, match="no field 'nope'"):
            documents(source(records), field, by, skip_bad=True)


def test_a_guess_is_withdrawn_when_a_second_text_field_appears():
    records = [{"body": "a", "note": ""}] * 150 + [{"body": "a", "note": "b"}]
    without = [{"body": "a"}] * 150 + records[-1:]
    for file in (Upload("a.csv", as_csv(records).encode()), jsonl(without), piped(without)):
        with pytest.raises(FieldError, match="'body', 'note'"):
            documents(file)


def test_parquet_columns_that_start_as_null_are_read():
    records = [{"messages": ASKED, "response": None, "model": None}] * 700
    records += [{"messages": ASKED, "response": {"content": "Yo", "model": "m"}, "model": None}]
    assert documents(Upload("a.parquet", as_parquet(records)))["Hi|Yo", None, "m"] == 1


RECORDS = st.one_of(
    st.just("bare"),
    st.dictionaries(
        st.sampled_from(["text", "messages", "body", "response", "model", "id", "error"]),
        st.sampled_from(["a", "b", None, 3, ASKED, {"text": "c"}, {"messages": ASKED}]),
        max_size=3,
    ),
)


@given(
    st.lists(RECORDS, min_size=2, max_size=3),
    st.sampled_from([None, None, "text", "body+response"]),
    st.booleans(),
)
def test_the_order_of_the_records_changes_nothing(kinds, field, skip_bad):
    def outcome(records):
        try:
            return documents(
                Upload("a.json", json.dumps(records).encode()), field, skip_bad=skip_bad
            )
        except TokcoreError:
            return "refused"

    records = [record for record in kinds for _ in range(101)]
    assert outcome(records) == outcome(records[::-1]) == outcome(kinds * 101)
