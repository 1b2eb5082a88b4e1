import csv
import io
import json
import math
from collections import Counter
from pathlib import Path

import numpy as np
import psutil
import pyarrow.parquet as pq
import pytest
import tokenizers
from hypothesis import given
from hypothesis import strategies as st

from tests.made_up import sentences
from tokcore import TokcoreError, count_corpus, load
from tokcore.catalog.prices import ModelChoice, Price
from tokcore.catalog.windows import parse_window
from tokcore.corpus import CorpusReport, TokenFrequencies, summary, token_frequencies, totals
from tokcore.corpus.counting import export_terms, tally_corpus
from tokcore.corpus.export import DocumentWriter, finish_export
from tokcore.corpus.histogram import Histogram
from tokcore.corpus.job import Job
from tokcore.corpus.summary import CountedCorpus
from tokcore.documents import Texts, Upload, open_corpus, reader
from tokcore.tokenizer import SourceFiles

PRICED = ["model", "cost", "cost_basis", "overflow"]
BERT = "google-bert/bert-base-uncased"
# Published with the data, for cl100k_base, Llama 3 and BERT.
FLORES_TOKENS = {
    "deu_Latn": [40_616, 40_502, 49_893],
    "eng_Latn": [25_801, 25_792, 25_679],
    "shn_Mymr": [386_819, 381_859, 12_902],
}


@pytest.fixture
def letters():
    """A WordPiece vocabulary small enough to count by eye: every letter is a token."""
    vocabulary = b"[PAD]\n[UNK]\n[CLS]\n[SEP]\n[MASK]\na\nb\n##a\n##b\n.\n"
    return load(SourceFiles("letters", {"vocab.txt": vocabulary}))


def test_flores_by_language_gives_the_published_totals(tokenizer, flores, tmp_path):
    path = tmp_path / "flores.jsonl"
    rows = zip(*(flores(code) for code in FLORES_TOKENS), strict=True)
    records = [
        {"text": text, "lang": code}
        for row in rows
        for code, text in zip(FLORES_TOKENS, row, strict=True)
    ]
    path.write_text("\n".join(map(json.dumps, records)))
    report = count_corpus(path, [tokenizer(n) for n in ("cl100k_base", "llama3", BERT)], by="lang")
    assert [row.tokens for row in report.groups] == list(np.ravel(list(FLORES_TOKENS.values())))
    assert [row.tokens for row in report.counts] == list(np.sum(list(FLORES_TOKENS.values()), 0))
    assert [row.documents for row in report.counts] == [3 * 997] * 3
    assert [row.lossy for row in report.groups] == [False] * 8 + [True]
    assert "with GPT-4," in report.document().blocks[0].text
    assert "BERT" not in report.document().blocks[0].text
    assert CorpusReport.model_validate_json(report.model_dump_json()).render() == report.render()


def test_every_figure_agrees_with_the_library(tmp_path):
    texts = sentences("de")
    library = tokenizers.ByteLevelBPETokenizer()
    library.train_from_iterator(texts, 1000, show_progress=False)
    library.save(str(tmp_path / "tokenizer.json"))
    bpe = load(tmp_path / "tokenizer.json")
    ids = [each.ids for each in library.encode_batch(texts)]
    lengths = sorted(map(len, ids))
    models = {bpe.name: ModelChoice(input_price=2)}
    export, window = tmp_path / "each.parquet", lengths[-40]
    report = count_corpus(Texts(texts), bpe, window=window, models=models, export=export)
    (count,) = report.counts
    ranks = [lengths[math.ceil(share * len(lengths)) - 1] for share in (0.5, 0.95, 0.99)]
    assert [count.median, count.p95, count.p99] == ranks
    assert (count.min, count.max, count.tokens) == (lengths[0], lengths[-1], sum(lengths))
    over = [length for length in reversed(lengths) if length > window]
    assert (count.overflowing_documents, count.cut_tokens) == (
        len(over),
        sum(over) - window * len(over),
    )
    assert [each.tokens for each in count.longest] == over
    assert count.longest[0].place == f"the texts, item {np.argmax(list(map(len, ids))) + 1}"
    assert count.cost == pytest.approx(sum(lengths) * 2 / 1e6)
    for each in count.histogram:
        assert each.documents == sum(each.least <= length <= each.most for length in lengths)
    assert sum(each.documents for each in count.histogram) == len(texts)
    uses = Counter(token for each in ids for token in each)
    assert count.vocabulary_used == len(uses)
    assert report.frequencies.counts_for(bpe).tolist() == [uses[n] for n in range(1000)]
    assert pq.read_table(export)[f"tokens_{bpe.name}"].to_pylist() == list(map(len, ids))


def test_costliest_words_loss_and_unknowns(letters):
    (count,) = count_corpus(Texts(["aba aba. bbbb ab", "ab", "a x", ""]), letters).counts
    words = [(w.word.strip(), w.tokens_each, w.uses, w.tokens) for w in count.costliest_words]
    assert words == [("aba", 3, 2, 6), ("bbbb", 4, 1, 4)]
    assert (count.unknown_tokens, count.loss, count.words_exact) == (1, 1 / 17, True)
    assert (count.documents, count.min) == (4, 0)
    assert count.cost is count.window is count.overflowing_documents is count.cut_tokens is None


def test_a_sentence_without_spaces_is_not_a_word(tokenizer):
    texts = Texts(["私たちのチームは決してあきらめませんでした。 Donaudampfschiff"])
    (count,) = count_corpus(texts, tokenizer("llama3")).counts
    assert [word.word for word in count.costliest_words] == [" Donaudampfschiff"]


def test_long_prompts_are_priced_at_their_own_tier(letters, monkeypatch):
    tiered = Price(input_rates=((0, 1e6), (3, 1e7)), per_request=0.5)
    monkeypatch.setattr(summary, "prices_for", lambda tokenizers, models: [tiered])
    (count,) = count_corpus(Texts(["a", "aaa", "aaaa", "aaaaaa", "a"]), letters).counts
    assert count.cost == pytest.approx((1 + 3 + 1) + 10 * (4 + 6) + 5 * 0.5)


def test_forgetting_rare_words_is_said(letters, monkeypatch):
    monkeypatch.setattr(totals, "WORDS_KEPT", 2)
    shards = open_corpus(Texts(["aaa aaa aab", "aba aaa abb"])).shards(characters=1)
    merged = totals.Tally.merged([Job([letters], False).count(shard).tally for shard in shards])
    report = CountedCorpus("c", 1, [letters], None, merged).report()
    assert report.counts[0].costliest_words[0].uses == 3
    assert "lower bounds" in report.render()


RECORDS = st.fixed_dictionaries({"text": st.text("ab .x", max_size=30), "g": st.sampled_from("pq")})


def test_the_report_does_not_depend_on_the_shards(letters):
    def report(records, characters):
        shards = open_corpus(Texts(records)).shards("g", characters)
        merged = totals.Tally.merged([Job([letters], False).count(each).tally for each in shards])
        return CountedCorpus("c", 1, [letters], "g", merged).report(window=5)

    @given(st.lists(RECORDS, min_size=1), st.integers(1, 120))
    def check(records, characters):
        assert report(records, characters) == report(records, 10**6)

    check()


@given(st.lists(st.lists(st.integers(0, 50), min_size=1), min_size=1), st.integers(0, 100))
def test_percentiles_are_by_nearest_rank(parts, percent):
    merged = Histogram.merged([Histogram.of(np.array(part)) for part in parts])
    numbers = sorted(number for part in parts for number in part)
    enough = (n for rank, n in enumerate(numbers, 1) if 100 * rank >= percent * len(numbers))
    assert merged.percentile(percent) == next(enough)


def test_processes_give_what_threads_give(letters, monkeypatch):
    texts = Texts(["aba b" * (n % 7) for n in range(200)])
    expected, children = count_corpus(texts, letters, cores=1), []
    monkeypatch.setattr(reader, "SHARD_CHARACTERS", 100)
    monkeypatch.setattr("tokcore.corpus.runners.SECONDS_BEFORE_PROCESSES", 0)
    before = set(psutil.Process().children())

    def note_children(fraction, message):
        children.extend(set(psutil.Process().children()) - before)

    assert count_corpus(texts, letters, cores=3, progress=note_children) == expected
    assert children
    assert not any(child.is_running() for child in children)


def test_the_csv_export_keeps_formulas_as_text(letters, tmp_path):
    data = b'{"id": "=1+1", "text": "ab a", "g": "@x"}\n\n{"text": "b", "g": null}'
    corpus, models = (
        open_corpus(Upload("+log.jsonl", data)),
        {"letters": ModelChoice(input_price=1)},
    )
    count_corpus(corpus, letters, by="g", window=4, models=models, export=tmp_path / "each.csv")
    assert list(csv.reader((tmp_path / "each.csv").read_text("utf-8-sig").splitlines())) == [
        ["file", "record", "id", "group", "characters", "tokens_letters", *PRICED],
        ["'+log.jsonl", "1", "'=1+1", "'@x", "4", "3", "", "3e-06", "assumed model", "True"],
        ["'+log.jsonl", "3", "", "(none)", "1", "1", "", "1e-06", "assumed model", "False"],
    ]
    with DocumentWriter(draft := io.BytesIO(), "parquet", [letters], True) as writer:
        tally_corpus(corpus, [letters], "g", writer=writer)
    converted = finish_export(
        draft.getvalue(), "csv", [letters], export_terms([letters], models, 4)
    )
    assert converted == (tmp_path / "each.csv").read_bytes()


def test_a_failed_run_leaves_an_earlier_export_alone(letters, tmp_path):
    export = tmp_path / "each.csv"
    export.write_text("text\nearlier")
    with pytest.raises(TokcoreError, match="line 2"):
        count_corpus(Upload("a.jsonl", b'{"text": "a"}\n{'), letters, export=export)
    with pytest.raises(TokcoreError, match="also an input"):
        count_corpus(tmp_path, letters, export=export)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["text\nearlier"]


def test_saved_frequencies_stand_in_for_the_corpus(letters, tokenizer, tmp_path):
    path = token_frequencies(["ab a", "b b."], letters).save(tmp_path / "f.json")
    assert token_frequencies(path, letters).counts_for(letters).tolist() == [0] * 5 + [
        2,
        2,
        0,
        1,
        1,
    ]
    with pytest.raises(TokcoreError, match="counted with letters"):
        TokenFrequencies.load(path).counts_for(tokenizer("llama3"))
    for old, new, message in [('"version":1', '"version":2', "newer"), ("[5,", "[", "damaged")]:
        with pytest.raises(TokcoreError, match=message):
            token_frequencies(Upload("f", path.read_text().replace(old, new).encode()), letters)


def test_frequencies_of_format_one_still_open(letters):
    saved = TokenFrequencies.load(Path(__file__).with_name("frequencies-v1.json"))
    assert saved.counts_for(letters).tolist() == [0] * 5 + [2, 2, 0, 1, 1]


def test_windows_as_people_type_them():
    assert list(map(parse_window, ["8K", " 8 k", "8,192", 8192, "1M"])) == [8192] * 4 + [2**20]
    for typed in ("0", "-1", "8.5", "eight", ""):
        with pytest.raises(TokcoreError, match="such as 8192"):
            parse_window(typed)


def test_grouping_is_refused_with_the_reason(letters):
    with pytest.raises(TokcoreError, match=r"no field 'lang'.*'g', 'file'"):
        count_corpus(Texts([{"text": "a", "g": 1}]), letters, by="lang")
    with pytest.raises(TokcoreError, match="more than 2,000 groups"):
        count_corpus(Texts([{"text": "a", "g": n} for n in range(2001)]), letters, by="g")


def test_labels_that_look_the_same_are_one_group(letters):
    records = [{"text": "a", "city": city} for city in ("K\u00f6ln", " Ko\u0308ln")]
    (group,) = count_corpus(Texts(records), letters, by="city").groups
    assert (group.group, group.documents) == ("Köln", 2)
