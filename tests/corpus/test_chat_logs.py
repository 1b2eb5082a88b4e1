import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from tokcore import count_corpus, load
from tokcore.catalog.prices import ModelChoice
from tokcore.documents import BadRecord, FieldError, Texts, Upload, open_corpus
from tokcore.tokenizer import SourceFiles, Tokenizer

SMOLLM = "HuggingFaceTB/SmolLM2-135M-Instruct"


def chat(*texts):
    roles = ("user", "assistant")
    return {"messages": [{"role": roles[n % 2], "content": text} for n, text in enumerate(texts)]}


def with_template(template):
    files = {
        "vocab.txt": b"[PAD]\n[UNK]\n[CLS]\n[SEP]\n[MASK]\na\nb\n",
        "chat_template.jinja": template.encode(),
    }
    return load(SourceFiles("tiny", files))


def test_chats_are_counted_through_the_template(tokenizer, hub, flores):
    from transformers import AutoTokenizer

    lines = flores("hin_Deva")
    records = [chat("Good morning"), *(chat(*lines[n : n + 1 + n % 4]) for n in range(40))]
    library = AutoTokenizer.from_pretrained(hub(SMOLLM))
    lengths = [len(library.apply_chat_template(r["messages"])["input_ids"]) for r in records]
    log = Upload("log.jsonl", "\n".join(map(json.dumps, records)).encode())
    report = count_corpus(log, tokenizer(SMOLLM), window=500)
    (count,) = report.counts
    assert (count.tokens, count.min, count.chat_counting) == (sum(lengths), 28, "exact")
    assert count.overflowing_documents == sum(length > 500 for length in lengths) > 0
    assert sum(report.frequencies.tables[0].counts) == sum(lengths)


def test_the_last_reply_is_priced_as_output():
    tiny = with_template("{% for m in messages %}[CLS]{{ m.content }}{% endfor %}")
    models = {"tiny": ModelChoice(input_price=1e6, output_price=1e8)}
    records = [chat("a a", "b", "a", "b b b"), chat("a"), {"messages": "a b"}]
    (count,) = count_corpus(Texts(records), tiny, models=models).counts
    assert (count.tokens, count.framing_tokens, count.reply_tokens) == (15, 5, 3)
    assert count.cost == pytest.approx(12 + 300)


def test_an_estimate_encodes_each_message_once(tokenizer, monkeypatch):
    encoded, encode = [], Tokenizer.encode_batch

    def noting(self, texts, *more):
        encoded.extend(texts)
        return encode(self, texts, *more)

    monkeypatch.setattr(Tokenizer, "encode_batch", noting)
    report = count_corpus(Texts([chat("Good morning", "Hello")]), tokenizer("o200k_base"))
    assert sorted(encoded) == ["Good morning", "Hello", "assistant", "user"]
    assert (report.counts[0].tokens, sum(report.frequencies.tables[0].counts)) == (11, 5)


def test_a_chat_that_a_template_refuses_is_a_bad_record(tokenizer):
    picky = with_template("{{ raise_exception('too long') if messages[1] else 'a' }}")
    both, log = [tokenizer("llama3"), picky], Texts([chat("a"), chat("a", "b")], "log")
    with pytest.raises(BadRecord, match=r"log, item 2, with tiny.*too long"):
        count_corpus(log, both)
    report = count_corpus(log, both, skip_bad=True)
    assert (report.skipped, report.chats, [c.documents for c in report.counts]) == (1, 1, [1, 1])


def test_what_is_estimated_or_not_counted_is_said(tokenizer):
    image = {"type": "image_url", "image_url": {"url": "x"}}
    log = Texts([chat([{"type": "text", "text": "Good morning"}, image])])
    report = count_corpus(log, [tokenizer("o200k_base"), tokenizer("r50k_base")])
    assert [(count.chat_counting, count.tokens) for count in report.counts] == [
        ("estimate", 2 + 1 + 3),
        ("content", 2),
    ]
    text = " ".join(report.render().split())
    assert "about 6 tokens" in text
    assert "GPT-3 has no chat template" in text
    assert "Not counted: image" in text
    assert "fewer tokens" not in text


ASKED = chat("a a")["messages"]
SAID = {"role": "assistant", "content": "b b b"}


@pytest.mark.parametrize(
    ("record", "field", "read"),
    [
        ({"messages": ASKED, "response": "b b b"}, None, "messages+response"),
        ({"messages": ASKED, "Completion": SAID}, "messages", "messages+Completion"),
        ({"messages": [*ASKED, SAID], "response": "b b b"}, None, "messages+response"),
        ({"messages": [*ASKED, SAID | {"role": "Assistant"}]}, None, "messages"),
        ({"messages": ASKED, "answer": "b b b"}, "messages+answer", "messages+answer"),
        ({"messages": json.dumps(ASKED), "response": json.dumps(SAID)}, None, "messages+response"),
        ({"prompt": "a a", "response": "b b b"}, "prompt+response", "prompt+response"),
        (
            {
                "request": {"messages": ASKED},
                "response": {"body": {"choices": [{"message": SAID}]}},
            },
            None,
            "request.messages+response",
        ),
        (
            {
                "messages": ASKED,
                "response": SAID | {"content": [{"type": "text", "text": "b b b"}]},
            },
            None,
            "messages+response",
        ),
    ],
)
def test_a_reply_in_a_field_of_its_own_is_priced_as_output(record, field, read):
    tiny = with_template("{% for m in messages %}[CLS]{{ m.content }}{% endfor %}")
    models = {"tiny": ModelChoice(input_price=1e6, output_price=1e8)}
    report = count_corpus(Texts([record] * 2), tiny, field, models=models)
    (count,) = report.counts
    assert (count.tokens, count.reply_tokens, report.sources[0].field) == (14, 6, read)
    assert count.cost == pytest.approx(8 + 600)


@pytest.mark.parametrize("response", [None, "", 500, {"error": {"message": "Overloaded"}}])
def test_a_failed_request_is_input_alone(tokenizer, response):
    log = Texts([{"messages": ASKED, "response": response}])
    report = count_corpus(log, tokenizer("llama3"))
    assert (report.characters, report.counts[0].reply_tokens) == (3, 0)
    assert "for the input alone" in " ".join(report.render().split())


def test_a_prompt_is_offered_with_its_reply_and_neither_is_offered_as_a_group(tokenizer):
    table = Upload("log.csv", b"Usage for March\n\nid,team,prompt,response\n1,web,a a,b b b\n")
    fields = open_corpus(table).fields()
    assert fields.text_choices()[0] == "prompt+response"
    assert fields.label_choices() == ["team"]
    report = count_corpus(table, tokenizer("llama3"), "prompt+response")
    assert report.counts[0].reply_tokens == 3
    with pytest.raises(FieldError, match="no field 'answer'"):
        count_corpus(table, tokenizer("llama3"), "prompt+answer")


def test_a_reply_column_of_parquet_is_read_to_the_end(tokenizer, tmp_path):
    rows = [{"messages": ASKED, "response": "b b b"}] * 600
    pq.write_table(pa.Table.from_pylist(rows), path := tmp_path / "log.parquet")
    assert count_corpus(path, tokenizer("llama3")).counts[0].reply_tokens == 3 * 600


def test_json_that_is_the_text_or_the_reply_itself_stays_text(tokenizer):
    answer = '{"text": "b"}'
    for record, characters in (
        ({"text": json.dumps(ASKED)}, len(json.dumps(ASKED))),
        ({"messages": ASKED, "response": answer}, len("a a") + len(answer)),
    ):
        assert count_corpus(Texts([record]), tokenizer("llama3")).characters == characters
