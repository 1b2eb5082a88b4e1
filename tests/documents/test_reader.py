import bz2
import csv
import gzip
import io
import json
import lzma
import subprocess
import sys

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tokcore.documents import (
    BadRecord,
    FieldError,
    Stream,
    Texts,
    Upload,
    content,
    open_corpus,
    read_lines,
    read_table,
    read_texts,
)
from tokcore.errors import EncodingError, TokcoreError

TEXTS = ["Hello, world", ' say "hi"; twice ', "天气很好", "a\u2028b\x0cc"]
RECORDS = [{"id": at, "text": text, "lang": "xx"} for at, text in enumerate(TEXTS)]


def as_csv(records, separator=",", above=""):
    out = io.StringIO(newline="")
    writer = csv.DictWriter(out, list(records[0]), delimiter=separator)
    writer.writeheader()
    writer.writerows(records)
    return above + out.getvalue()


def as_jsonl(records):
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def as_parquet(records):
    out = io.BytesIO()
    pq.write_table(pa.Table.from_pylist(records), out, row_group_size=300)
    return out.getvalue()


def read(name, data, *field, **options):
    data = data if isinstance(data, bytes) else data.encode()
    return read_texts(Upload(name, data), *field, **options)


FILES = {
    "a.txt": "\n".join(TEXTS),
    "blank.txt": "\r\n\r\n \r\n".join(TEXTS),
    "mac.txt": "\r".join(TEXTS),
    "a.jsonl": as_jsonl(RECORDS),
    "bare.jsonl": as_jsonl(TEXTS),
    "lines.json": as_jsonl(RECORDS),
    "array.jsonl": json.dumps(RECORDS, indent=1),
    "a.json": json.dumps(TEXTS),
    "wrapped.json": json.dumps({"version": "1", "data": RECORDS}, indent=1),
    "jq.json": "".join(json.dumps(record, indent=2) for record in RECORDS),
    "no suffix": as_jsonl(RECORDS),
    "A.CSV": as_csv(RECORDS),
    "semicolons.csv": as_csv(RECORDS, ";", "My corpus, 2026;;\r\n;;\r\n"),
    "declared.csv": as_csv(RECORDS, "|", "sep=|\r\n"),
    "a.tsv": as_csv(RECORDS, "\t", "Title\n\n"),
    "one column.csv": as_csv([{"Text": text} for text in TEXTS], above="Title\n\n"),
    "index.csv": as_csv([{"": at, "review": text} for at, text in enumerate(TEXTS)]),
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("name", FILES)
def test_every_way_of_saving_gives_the_same_texts(name, encoding):
    assert read(name, FILES[name].encode(encoding)) == TEXTS


def zstd(data):
    return pa.compress(data, "zstd", asbytes=True)


@pytest.mark.parametrize("compress", [gzip.compress, bz2.compress, lzma.compress, zstd])
def test_compression_is_recognised_by_content(compress):
    data = compress(as_jsonl(RECORDS).encode())
    assert read("log", data + data) == TEXTS + TEXTS
    assert read("a.parquet.gz", compress(as_parquet(RECORDS))) == TEXTS
    with pytest.raises(TokcoreError, match=r"log (is damaged|cannot be read)"):
        read("log", data[:-12])


def test_parquet_keeps_every_row_and_its_number():
    records = [{"text": f"row {at}", "lang": str(at % 2), "n": [at]} for at in range(1, 1001)]
    (shard,) = open_corpus(Upload("data", as_parquet(records))).shards(by="lang")
    assert shard.documents == [record["text"] for record in records]
    assert shard.groups == [record["lang"] for record in records]
    assert shard.place(999) == "data, row 1000"


@pytest.mark.parametrize("name", ["a.txt", "a.jsonl", "A.CSV"])
def test_another_encoding_is_asked_for(name):
    data = FILES[name].encode("gb18030")
    with pytest.raises(EncodingError, match=r"line \d.*give its encoding"):
        read(name, data)
    assert read(name, data, encoding="gb18030") == TEXTS


def test_an_ambiguous_field_lists_the_choices():
    data = as_jsonl([{"id": "a", "prompt": "Hi", "reply": {"body": "Hello"}, "n": 1}])
    with pytest.raises(FieldError, match=r"'prompt', 'reply\.body'") as error:
        read("a.jsonl", data)
    assert error.value.choices == ("prompt+reply", "id", "prompt", "reply.body")
    assert read("a.jsonl", data, "Reply.Body") == ["Hello"]
    with pytest.raises(FieldError, match="no field 'nope'"):
        read("a.jsonl", data, "nope")


def test_a_csv_without_a_header_does_not_lose_its_first_row_silently():
    with pytest.raises(FieldError, match="may be a document"):
        read("a.csv", "The first text.\nThe second text.\n")


def test_a_space_after_every_separator_is_no_part_of_the_text():
    assert read("a.csv", 'id, text\n1, "a, b"\n2, c\n') == ["a, b", "c"]
    assert read("a.csv", 'id,text\n1, "a, b"\n2, c\n') == ["a, b", "c"]
    assert read("a.csv", "id,text,lang\n1, a, en\n2, c, de\n") == ["a", "c"]
    assert read("a.csv", '"id", "text"\n"1", "a"\n') == ["a"]
    assert read("a.csv", "review,label\na b, good\nc, bad\n") == ["a b", "c"]


def test_any_other_space_in_a_csv_is_text():
    assert read("a.csv", "id,text\n1, c\n2,d\n3, e\n") == [" c", "d", " e"]
    assert read("a.csv", 'id,text\n1," c"\n2," d"\n') == [" c", " d"]
    assert read("a.csv", "id, text\n1,c\n2, d\n3,e\n") == ["c", " d", "e"]
    assert read("a.csv", 'id, text\n1,   c\n2, "d,   e\n  f"\n') == ["  c", "d,   e\n  f"]
    assert read("a.csv", "text, id\n  c, 1\n") == ["  c"]


def test_a_space_that_may_be_text_is_asked_about():
    with pytest.raises(TokcoreError, match=r"a\.csv, a space follows ','.*not in the header"):
        read("a.csv", "id,text\n1, c\n2, d\n")


@given(st.lists(st.text(' ,"a\n', min_size=1).filter(str.strip), min_size=1))
def test_texts_survive_a_space_after_each_separator(texts):
    cells = ['"' + t.replace('"', '""') + '"' if set(t) - set(" a") else t for t in texts]
    assert read("a.csv", "id, text, n\n" + "".join(f"1, {cell}, 2\n" for cell in cells)) == texts


def test_a_label_is_not_taken_for_the_text():
    with pytest.raises(FieldError, match="'lang'"):
        read("a.csv", "id,lang\n1,en\n")


def test_a_binary_file_among_whole_files_can_be_skipped():
    files = [Upload("a.py", b"pass\n"), Upload("b.so", b"\x7fELF" + bytes(60))]
    (shard,) = open_corpus(files, format="files", skip_bad=True).shards()
    assert shard.documents == ["pass\n"]
    assert shard.skipped[0].startswith("b.so: it contains NUL bytes")


def test_a_tab_separated_file_may_hold_bare_quotation_marks():
    assert read("a.tsv", 'id\ttext\n1\t"Hi," I said\n2\tBye\n') == ['"Hi," I said', "Bye"]


@pytest.mark.parametrize(
    ("name", "data", "place"),
    [
        ("a.jsonl", '{"text":"a"}\n\n{"text":\n{"text":"b"}', "line 3: it is not valid JSON"),
        ("a.jsonl", '{"text":"a"}\n{"x":1}\n{"text":"b"}', "line 2: it has no field 'text'"),
        ("a.jsonl", '{"text":"a"}\n{"text":null}\n{"text":"b"}', "line 2: its field 'text' is n"),
        ("a.json", '["a", 5, "b"]', "item 2: it is a number"),
        ("a.json", '["a", {"x": "y"}, "b"]', "item 2: it is an object"),
        ("a.csv", "id,text\n1,a\n2,x,y\n3,b\n", "line 3: it has 3 cells"),
        ("a.csv", 'id,text\n1,a\n2,"x"y\n3,b\n', "line 3: a quotation mark"),
    ],
)
def test_a_bad_record_stops_or_is_skipped(name, data, place):
    with pytest.raises(BadRecord, match=f"{name}, {place}"):
        read(name, data)
    (shard,) = open_corpus(Upload(name, data.encode()), skip_bad=True).shards()
    assert shard.documents == ["a", "b"]
    assert len(shard.skipped) == 1


def test_undecodable_bytes_cost_only_their_record_when_skipping():
    assert read("a.txt", b"a\nx\xe4\xb8\nb\n", skip_bad=True) == ["a", "b"]
    chats = b'[{"role":"user","content":"\xff"}]\n[{"role":"user","content":"b"}]'
    assert read("a.jsonl", chats, skip_bad=True) == ["b"]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ('[\n"a",\n"b"\n"c"]', r"item 3 \(line 4\).*comma"),
        ('["a", "b', r"item 2.*a closing quote is missing"),
        ('["a"', "never closed"),
        ("[" * 100_000, "nested too deeply"),
        ("[]", "no documents"),
        ("PK\x03\x04", "zip archive"),
        ("[\0]\0", "NUL"),
    ],
    ids=range(7),
)
def test_a_broken_file_names_the_cause(data, message):
    with pytest.raises(TokcoreError, match=message):
        read("a.json", data)


def test_chats_in_their_usual_shapes():
    user = {"role": "user", "content": "Hi"}
    tools = [{"name": "f"}]
    shapes = [
        ({"custom_id": "1", "body": {"messages": [user], "tools": tools}}, [user], tools),
        ({"conversations": [{"from": "human", "value": "Hi"}]}, [user], None),
        ({"system": "S", "messages": [user]}, [{"role": "system", "content": "S"}, user], None),
        ([user], [user], None),
    ]
    for record, messages, expected_tools in shapes:
        (shard,) = open_corpus(Upload("a.jsonl", as_jsonl([record]).encode())).shards()
        (request,) = shard.documents
        assert [{"role": m.role, "content": m.texts[0]} for m in request.messages] == messages
        assert [tool.spec for tool in request.tools] == (expected_tools or [])


def test_folders_globs_and_whole_files(tmp_path):
    (tmp_path / "sub").mkdir()
    (tmp_path / "a.txt").write_bytes(b"one\r\ntwo\r\n")
    (tmp_path / "sub/b.txt").write_text("three")
    (tmp_path / ".hidden").write_text("no")
    for source in (tmp_path, f"{tmp_path}/**", [f"{tmp_path}/a.txt", f"{tmp_path}/s*/*.txt"]):
        assert read_texts(source) == ["one", "two", "three"]
    assert read_texts(tmp_path, format="files") == ["one\r\ntwo\r\n", "three"]
    with pytest.raises(TokcoreError, match="No file was found"):
        read_texts([f"{tmp_path}/a.txt", "missing.jsonl"])
    assert read_texts(["one text", "two"]) == ["one text", "two"]
    assert read_texts(Texts([str(tmp_path)])) == [str(tmp_path)]


def test_a_stream_is_read_once():
    corpus = open_corpus(Stream(io.BytesIO(as_csv(RECORDS).encode())), "text")
    assert list(corpus.texts()) == TEXTS
    with pytest.raises(TokcoreError, match="only once"):
        list(corpus.texts())


def test_the_digest_follows_content_and_options():
    sources = [Upload("a", b"x"), Upload("a", b"y"), Texts(["x"]), Texts(["y"])]
    digests = [open_corpus(source, field).digest() for source in sources for field in (None, "f")]
    assert len(set(digests)) == 8
    assert open_corpus(Upload("a", b"x")).digest() == digests[0]


def test_tables_and_lines():
    table = read_table(Upload("t.csv", b"Title;;\n\neng;deu;\nHi;Hallo;\n;;\nBye;;\n"))
    assert table.columns == {"eng": ["Hi", "Bye"], "deu": ["Hallo", ""]}
    assert table.lines == [4, 6]
    assert read_lines(Upload("a", "a\r\n\r\nb\r\n".encode("utf-16"))) == ["a", "", "b"]


@given(st.lists(st.text().filter(lambda text: "\0" not in text), min_size=1), st.integers(1, 40))
def test_texts_survive_any_block_size(texts, block_bytes):
    records = [{"n": at * 1.5, "text": text} for at, text in enumerate(texts)]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(content, "BLOCK_BYTES", block_bytes)
        assert read("a.json", json.dumps(records, indent=1)) == texts
        assert read("a.jsonl", as_jsonl(records).replace("\n", "\r\n")) == texts
        assert read("a.csv", as_csv(records)) == texts


@given(
    st.sampled_from(list(FILES)),
    st.lists(st.tuples(st.integers(0, 300), st.integers(0, 9), st.binary(max_size=3)), max_size=4),
)
def test_a_damaged_file_is_read_or_refused(name, damage):
    data = bytearray(FILES[name].encode())
    for at, length, replacement in damage:
        data[at : at + length] = replacement
    try:
        assert all(isinstance(text, str) for text in read(name, bytes(data)))
    except TokcoreError as error:
        assert name in str(error)


def test_reading_imports_nothing_heavy():
    code = "import sys, tokcore.corpus; print({'numpy', 'pyarrow', 'pydantic'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
