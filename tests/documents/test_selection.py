import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from tokcore.documents import FieldError, Texts, Upload, open_corpus

RECORD = {
    "title": "T",
    "abstract": "",
    "body": "B",
    "system": "S",
    "question": "Q",
    "answer": "A",
    "tags": ["x", "y"],
    "turns": [{"text": "one", "who": {"name": "N"}}, {"text": "two", "who": {"name": "M"}}],
}


def read(source, field):
    return [each for shard in open_corpus(source, field).shards() for each in shard.documents]


@pytest.mark.parametrize(
    ("field", "text"),
    [
        ("turns[].text", "one\ntwo"),
        ("turns.text", "one\ntwo"),
        ("Turns.*.who.name", "N\nM"),
        ("turns[0].text", "one"),
        ("turns.-1.text", "two"),
        ("tags", "x\ny"),
        ("title+body", "T\nB"),
        ("title+abstract+body+turns.1.text", "T\nB\ntwo"),
    ],
)
def test_a_field_enters_lists_and_joins_others(field, text, tmp_path):
    pq.write_table(pa.Table.from_pylist([RECORD] * 300), tmp_path / "rows.parquet")
    assert (
        read(Texts([RECORD] * 300), field) == read(tmp_path / "rows.parquet", field) == [text] * 300
    )


@pytest.mark.parametrize(
    ("field", "prompt", "reply"),
    [
        ("title+question+answer", [("user", "T\nQ")], "A"),
        ("system+question+answer", [("system", "S"), ("user", "Q")], "A"),
        ("question+turns.0.text", [("user", "Q")], "one"),
    ],
)
def test_a_last_field_can_be_the_reply(field, prompt, reply):
    record = {key: value for key, value in RECORD.items() if key in field}
    (request,) = read(Texts([record]), field)
    assert [(each.role, *each.texts) for each in request.messages] == prompt
    assert (request.reply[0].texts, request.uncounted) == ((reply,), ())


def test_csv_cells_are_joined_and_may_hold_a_list():
    table = Upload("a.csv", b'a,b,c\nx,y,"[{""t"": ""z""}]"\n')
    assert read(table, "a+b+c[].t") == ["x\ny\nz"]


def test_each_item_of_a_wrapped_list_is_a_document():
    data = {"data": [{"parts": [{"t": "a"}, {"t": "b"}]}, {"parts": [{"t": "c"}]}]}
    assert read(Upload("a.json", json.dumps(data).encode()), "data.parts.t") == ["a\nb", "c"]


def test_a_mistyped_field_is_named_with_the_choices():
    with pytest.raises(FieldError, match=r"no field 'bdy'.*'turns\[\].text'"):
        read(Texts([RECORD]), "title+bdy+abstract")
