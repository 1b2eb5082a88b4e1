"""Whatever says that a text fits includes the tokens that the model adds."""

import json

import pytest

from tokcore import analyze, count_corpus, load, measure_languages
from tokcore.documents import Texts, Upload
from tokcore.render.reports.counts import NamedCount, Window, overflow
from tokcore.tokenizer import SourceFiles

BERT = {
    "vocab.txt": b"[PAD]\n[UNK]\n[CLS]\n[SEP]\n[MASK]\nthe\nder\n",
    "tokenizer_config.json": b'{"model_max_length": 512}',
}


@pytest.fixture(scope="module")
def bert():
    return load(SourceFiles("tiny", BERT))


def test_a_document_overflows_with_cls_and_sep(bert):
    records = [{"text": "the " * words, "g": "x"} for words in (510, 511, 512)]
    report = count_corpus(Texts(records), bert, by="g")
    for count in (*report.counts, *report.groups):
        assert (count.tokens, count.overflowing_documents, count.cut_tokens) == (1533, 2, 3)


def test_a_templates_bos_is_not_added_again():
    chat = {"messages": [{"role": "user", "content": "Hi"}]}
    length = count_corpus(Texts([chat]), "llama3").counts[0].tokens
    both = Texts([chat, {"text": " the" * length}])
    (count,) = count_corpus(both, "llama3", window=length).counts
    assert (count.overflowing_documents, count.longest[0].place) == (1, "the texts, item 2")


@pytest.mark.parametrize("name", ["sentence_bert_config.json", "sentence_xlm-roberta_config.json"])
def test_the_limit_of_sentence_transformers_is_the_window(bert, tmp_path, name):
    for file, data in (BERT | {name: json.dumps({"max_seq_length": 256}).encode()}).items():
        (tmp_path / file).write_bytes(data)
    embedder = load(tmp_path)
    (count,) = count_corpus(Texts(["the " * 254, "the " * 255]), embedder).counts
    assert (count.window, count.overflowing_documents) == (256, 1)
    assert embedder.digest == bert.digest
    (tmp_path / name).write_text('{"max_seq_length": 128}')
    assert count_corpus(Texts(["the"]), tmp_path).counts[0].window == 128
    saved = load(embedder.save(tmp_path / "saved"))
    assert count_corpus(Texts(["the"]), saved).counts[0].window == 256


@pytest.mark.parametrize(("words", "fits"), [(510, True), (511, False)])
def test_analyze_agrees(bert, words, fits):
    report = analyze("the " * words, [bert], context=512)
    assert report.recommendation.candidates[0].fits == fits
    assert (report.cost.rows[0].share_of_window <= 1) == fits
    sentence = overflow([NamedCount("tiny", "tiny", words, added_tokens=2)], [Window(512)])
    assert sentence == (
        None if fits else "Overflows the window: tiny by 1 token (the model adds 2)."
    )


def test_languages_agrees(bert):
    table = Upload("strings.csv", b"en,de\nthe,der der\n")
    report = measure_languages(bert, table, window="model")
    assert sorted(row.sentences_in_window for row in report.rows) == [255, 510]
