import json
from statistics import median

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from llama_models.llama3.tokenizer import Tokenizer as MetaTokenizer

from tokcore import TokcoreError, measure_languages
from tokcore.documents.files import Upload
from tokcore.formats import from_spec
from tokcore.languages import LanguagesReport, estimate_premium, read_parallel
from tokcore.languages.measure import gini
from tokcore.languages.passage import passage, passage_languages
from tokcore.languages.reader import holds_all_languages
from tokcore.render.reports.language_figures import heat_map, ranking
from tokcore.render.reports.languages import language_verdict, verdict

PUBLISHED_LANGUAGES = ["eng_Latn", "deu_Latn", "hin_Deva", "zho_Hans", "shn_Mymr"]
PUBLISHED_TOTALS = {
    "cl100k_base": [25_801, 40_616, 123_680, 48_759, 386_819],
    "o200k_base": [25_536, 33_263, 40_277, 32_320, 202_191],
    "llama3": [25_792, 40_502, 65_407, 33_550, 381_859],
    "bert": [25_679, 49_893, 72_889, 39_030, 12_902],
}


@pytest.fixture(scope="module")
def published(shared_data, tokenizer):
    files = [shared_data / "flores200-dev" / f"{code}.dev" for code in PUBLISHED_LANGUAGES]
    return measure_languages([tokenizer(name) for name in PUBLISHED_TOTALS], files)


def row_of(report, language, tokenizer):
    return next(r for r in report.rows if (r.language, r.tokenizer) == (language, tokenizer))


def test_flores_totals_are_those_of_the_reference_libraries(published):
    assert [(r.tokenizer, r.language, r.tokens, r.premium) for r in published.rows] == [
        (name, language, tokens, tokens / totals[0])
        for name, totals in PUBLISHED_TOTALS.items()
        for language, tokens in zip(PUBLISHED_LANGUAGES, totals, strict=True)
    ]


def test_bert_on_shan_is_marked_and_wins_nothing(published):
    shan = row_of(published, "shn_Mymr", "bert")
    assert shan.lossy and shan.loss > 0.5
    assert (shan.rank, shan.sentences_in_window) == (None, None)
    assert [row.language for row in published.ranking("bert")] == ["deu_Latn", "eng_Latn"]
    assert [each.tokenizer for each in published.fairest] != ["bert"]
    assert "fewest tokens with GPT-4o" in language_verdict(published, "shn_Mymr")
    assert published.tokenizers[3].gini == pytest.approx((49_893 - 25_679) / 2 / (49_893 + 25_679))
    ranked, unranked = heat_map(published).data
    place = ranked.y.index("Shan")
    assert (ranked.z[place][3], unranked.text[place][3]) == (None, "lossy")
    assert "Shan" not in ranking(published, "bert").data[0].y


def test_what_fits_the_window(published, flores):
    hindi = row_of(published, "hin_Deva", "cl100k_base")
    assert hindi.sentences_in_window == 128_000 * 997 // 123_680
    assert hindi.characters_in_window == 128_000 * len("".join(flores("hin_Deva"))) // 123_680
    assert hindi.rank == 2


@pytest.mark.parametrize("name", ["cl100k_base", "o200k_base", "llama3"])
def test_the_passage_is_within_a_median_tenth_of_flores(name, tokenizer, flores):
    others = [code for code in passage_languages() if code != "eng_Latn"]
    report = measure_languages(
        tokenizer(name), {code: flores(code) for code in passage_languages()}
    )
    premiums = {row.language: row.premium for row in report.rows}
    errors = [abs(estimate_premium(tokenizer(name), code) / premiums[code] - 1) for code in others]
    assert len(others) >= 40
    assert median(errors) <= 0.1


def test_the_passage_is_aligned_and_none_of_it_is_flores(flores):
    for code in passage_languages():
        assert len(set(passage(code))) == 12
        assert set(passage(code)).isdisjoint(flores(code))


def test_an_estimate_is_unknown_where_lossy_or_absent(tokenizer, english_bert):
    assert estimate_premium(english_bert, "my") is None
    assert estimate_premium(tokenizer("llama3"), "shn") is None
    assert estimate_premium(tokenizer("llama3"), "English") == 1


def test_another_reference_and_a_few_languages():
    report = measure_languages("llama3", reference="German", languages=["hi", "en"], window="8K")
    assert [row.language for row in report.rows] == ["deu_Latn", "hin_Deva", "eng_Latn"]
    assert report.rows[0].premium == 1 > report.rows[2].premium
    assert report.tokenizers[0].window == 8192
    assert "model-translated" in report.render()


def test_a_lossy_reference_ranks_nothing(english_bert):
    report = measure_languages(english_bert, reference="Thai")
    assert not any(row.rank for row in report.rows)
    assert verdict(report).startswith("Nothing can be ranked")
    assert "english-bert is lossy on Thai" in report.notes[0]


def test_the_only_whole_tokenizer_is_not_called_the_most_even(english_bert):
    report = measure_languages(["llama3", english_bert], languages=["my"])
    assert "Only Llama 3 can encode all" in verdict(report)


def test_each_models_own_window(english_bert):
    small = from_spec("small", english_bert.to_spec(), {"model_max_length": 512})
    report = measure_languages(small, languages=["de"], window="model")
    assert report.tokenizers[0].window == 512


def test_totals_and_the_window_follow_metas_own_tokenizer():
    meta = MetaTokenizer.get_instance()
    english, hindi = (
        sum(len(meta.encode(line, bos=False, eos=False)) for line in passage(code))
        for code in ("en", "hi")
    )
    row = measure_languages("llama3", languages=["hi"]).rows[1]
    assert (row.tokens, row.premium, row.rank) == (hindi, hindi / english, 1)
    room = 128_000 - len(meta.encode("", bos=True, eos=False))
    assert row.sentences_in_window == room * 12 // hindi
    assert row.characters_in_window == room * len("".join(passage("hi"))) // hindi


def test_a_lossy_language_is_marked_and_wins_nothing(english_bert):
    report = measure_languages([english_bert, "llama3"], languages=["th", "my"])
    thai = row_of(report, "tha_Thai", "english-bert")
    assert thai.tokens < row_of(report, "tha_Thai", "llama3").tokens
    assert (thai.lossy, thai.rank, thai.sentences_in_window) == (True, None, None)
    assert [each.tokenizer for each in report.fairest] == ["llama3"]
    assert "english-bert loses" in language_verdict(report, "tha_Thai")
    ranked, unranked = heat_map(report).data
    place = ranked.y.index("Thai")
    assert (ranked.z[place][0], unranked.text[place][0]) == (None, "lossy")


def test_no_chart_has_one_bar():
    assert measure_languages("llama3", languages=["hi"]).figures() == {}
    assert list(measure_languages("llama3", languages=["hi", "de"]).figures()) == [
        "Most expensive languages with Llama 3"
    ]


def test_a_frame_is_a_table_of_languages():
    frame = pd.DataFrame({"key": [1, 2], "English (UK)": ["a b", "c"], "de": ["d e f", None]})
    report = measure_languages("llama3", frame)
    assert [(row.name, row.tokens) for row in report.rows] == [("English", 2), ("German", 3)]


@pytest.mark.parametrize(
    ("name", "data", "whole"),
    [
        ("strings.csv", b"", True),
        ("all.zip", b"", True),
        ("export.txt", b"en\tde\ncat\tKatze\n", True),
        ("de.txt", b"Katze\n", False),
        ("Klingon.txt", b"vIghro'\n", False),
    ],
)
def test_which_uploads_replace_earlier_ones(name, data, whole):
    assert holds_all_languages(Upload(name, data)) == whole


def test_one_tokenizer_twice_gives_two_columns():
    report = measure_languages(["llama3", "llama3"], languages=["de"])
    assert [len(report.ranking(each.tokenizer)) for each in report.tokenizers] == [2, 2]


def test_split_sentences_hold_their_whole_text():
    report = measure_languages("llama3", languages=["my", "zh"], sentence=4)
    assert ["".join(split.pieces) for split in report.splits] == [
        passage(language)[3] for language in ("en", "my", "zh")
    ]
    assert report.splits[1].tokens > len(report.splits[1].pieces)


def test_progress_reaches_the_end_and_can_stop_the_work():
    fractions = []
    measure_languages(["llama3", "llama4"], progress=lambda done, _: fractions.append(done))
    assert fractions == sorted(fractions) and fractions[-1] == 1
    with pytest.raises(ZeroDivisionError):
        measure_languages("llama3", progress=lambda *_: 1 / 0)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"languages": ["hindy"]}, "did you mean Hindi"),
        ({"languages": ["Yoruba"]}, "use the parallel text `flores`"),
        ({"reference": "Shan"}, "There is no Shan in the built-in passage"),
        ({"languages": ["en"]}, "another language"),
        ({"window": 0}, "number of tokens"),
        ({"sentence": 13}, "from 1 to 12"),
        ({"tokenizers": []}, "at least one tokenizer"),
    ],
)
def test_refusals(options, message):
    with pytest.raises(TokcoreError, match=message):
        measure_languages(**{"tokenizers": ["llama3"]} | options)


@given(st.lists(st.integers(1, 10**6), min_size=2, max_size=30))
def test_gini_is_half_the_relative_mean_difference(values):
    differences = sum(abs(a - b) for a in values for b in values)
    assert gini(values) == pytest.approx(differences / (2 * len(values) * sum(values)))


def test_the_command_gives_the_librarys_report(cli, tmp_path):
    result = cli("languages", "-t", "llama3", "-l", "hi", "--json", "-o", tmp_path / "r.html")
    assert LanguagesReport(**json.loads(result.stdout)) == measure_languages(
        "llama3", languages=["hi"]
    )
    assert "The most expensive language is Hindi" in (tmp_path / "r.html").read_text()


def test_the_command_reads_a_table_from_standard_input(cli):
    result = cli("languages", "-", "-t", "llama3", stdin="en,de\nthe cat,die Katze\n")
    assert "1 sentence in 2 languages" in result.stdout


def test_a_languages_label_stays_text():
    label = "<img src=x>%{y}"
    report = measure_languages("llama3", read_parallel({"en": "a b", label: "c d e"}))
    for figure in heat_map(report, [label]), ranking(report, "llama3", [label]):
        drawn = json.dumps(json.loads(figure.to_json()))
        assert "<img" not in drawn and "%{y}" not in drawn
