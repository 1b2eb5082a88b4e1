"""Headers and file names as translation tools and spreadsheets write them."""

import csv
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tokcore import TokcoreError, build_vocab, measure_languages
from tokcore.documents import Upload
from tokcore.languages import read_parallel
from tokcore.languages.labels import language_in
from tokcore.languages.passage import passage
from tokcore.render.reports.languages import verdict

ENGLISH, GERMAN = "Where is my order?", "Wo ist meine Bestellung?"
OTHER_HEADERS = [
    *("String ID", "string_id", "Assigned to", "assigned_to", "Order no", "ID No", "Key ID"),
    *("Run ID", "run_id", "Bug ID", "is_plural", "Is hidden", "Min length", "Max. length"),
    *("Saved as", "To do", "My notes", "IT owner", "Price (UK)", "Tel no", "Source ID"),
    *("Identifier", "Context", "Labels", "Resource Folder", "To be checked"),
]


def table(*rows):
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return read_parallel(Upload("strings.csv", text.getvalue().encode()))


def files(*names):
    return read_parallel([Upload(name, b"A line.\n") for name in names])


@pytest.mark.parametrize(
    ("code", "labels"),
    {
        "eng_Latn": "English (UK)|English UK|UK English|English, United Kingdom|en-UK|Source (EN)",
        "fra_Latn": "French (CA)|Français (CA)|French Canadian|fr_CA|values-fr-rCA|fr.lproj",
        "spa_Latn": "Spanish (AR)|Latin American Spanish|Spanish (Latin America)|b+es+419",
        "por_Latn": "Portuguese, Brazilian|Portuguese (pt) in Brazil (BR)|pt-rBR|Português (BR)",
        "deu_Latn": "German (BE)|de (German)|Text DE|de_DE.UTF-8|German [de]|German translation",
        "zho_Hant": "Chinese Traditional|Traditional Chinese|Chinese (TW)|zh-rTW|繁體中文",
        "zho_Hans": "Chinese Simplified|Chinese (Simplified, Hong Kong)|zh-Hans-HK|zh_CN",
        "srp_Cyrl": "Serbian (Latin)|Serbian (Cyrillic)",
        "nno_Latn": "Norwegian (Nynorsk)|nn-NO",
        "nob_Latn": "Norwegian (Bokmål)|nb-NO|no_NO",
        "ind_Latn": "Indonesian (ID)|id-ID|Bahasa Indonesia|in-rID",
        "ita_Latn": "it|text_it|it_IT",
    }.items(),
)
def test_a_label_names_its_language_and_not_its_region(code, labels):
    assert {label: language_in(label) for label in labels.split("|")} == dict.fromkeys(
        labels.split("|"), code
    )


@pytest.mark.parametrize("languages", [("en", "de"), ("English", "German"), ("EN", "DE")])
@pytest.mark.parametrize(
    "header",
    [
        *OTHER_HEADERS,
        "ID",
        "id",
        "No",
        "To",
        "UK",
        "German status",
        "de_comment",
        *("Polish needed?", "KR", "BR", "se", "Source", "German state"),
    ],
)
def test_other_columns_are_no_languages(header, languages):
    for cell in "Home page 1", "Checkout page title":
        text = table([header, *languages], [cell, ENGLISH, GERMAN])
        assert text.sentences == {"eng_Latn": [ENGLISH], "deu_Latn": [GERMAN]}
        assert header in text.notes[0]


@given(st.permutations([*OTHER_HEADERS, "English (UK)", "French (CA)"]))
def test_the_order_of_the_columns_does_not_matter(headers):
    assert set(table(headers, ["Some text"] * len(headers)).sentences) == {"eng_Latn", "fra_Latn"}


@pytest.mark.parametrize("headers", [("id", "en", "de"), ("faq_id", "faq_en", "faq_de")])
def test_indonesian_may_come_first(headers):
    text = table(headers, ["Di mana pesanan saya?", ENGLISH, GERMAN])
    assert list(text.sentences) == ["ind_Latn", "eng_Latn", "deu_Latn"]


@pytest.mark.parametrize(
    ("header", "code"),
    {
        "English (United States)": "eng_Latn",
        "Spanish - United States": "spa_Latn",
        "Indonesian [id]": "ind_Latn",
        "Norwegian (NO)": "nob_Latn",
        "Russian (BY)": "rus_Cyrl",
    }.items(),
)
def test_a_region_is_not_taken_for_a_note(header, code):
    text = table(["Key", header, "German (Germany)"], ["order", ENGLISH, GERMAN])
    assert text.sentences == {code: [ENGLISH], "deu_Latn": [GERMAN]}


@pytest.mark.parametrize("others", [["de", "fr"], ["target"]])
def test_an_unnamed_source_is_the_reference(others):
    text = table(["context", "source", *others], ["Home page", ENGLISH, *[GERMAN] * len(others)])
    assert (text.default_reference, len(text.sentences)) == ("source", 1 + len(others))


def test_a_source_that_is_a_citation_is_left_out():
    text = table(["source", "de", "fr"], ["Wiki news", GERMAN, "Où est ma commande ?"])
    assert list(text.sentences) == ["deu_Latn", "fra_Latn"]


@pytest.mark.parametrize(
    "content",
    [
        {"en": [ENGLISH, "No"], "de": [GERMAN, "Nein"]},
        {"en": {"order": ENGLISH, "no": "No"}, "de": {"no": "Nein", "order": GERMAN}},
        {"en": {"app": {"a": ENGLISH, "b": "No"}}, "de": {"app": {"a": GERMAN, "b": "Nein"}}},
        {"order": {"en": ENGLISH, "de": GERMAN}, "no": {"en": "No", "de": "Nein"}},
        {"data": [{"en": ENGLISH, "de": GERMAN}, {"en": "No", "de": "Nein"}]},
    ],
)
def test_json_by_language_or_by_key(content):
    text = read_parallel(Upload("strings.json", json.dumps(content, indent=2).encode()))
    assert text.sentences == {"eng_Latn": [ENGLISH, "No"], "deu_Latn": [GERMAN, "Nein"]}


def test_excels_text_export_may_have_languages_in_its_name():
    file = Upload("strings_en_de.txt", f"en\tde\r\n{ENGLISH}\t{GERMAN}\r\n".encode("utf-16"))
    assert read_parallel(file).sentences == {"eng_Latn": [ENGLISH], "deu_Latn": [GERMAN]}


def test_a_key_does_not_stand_in_for_a_second_language():
    with pytest.raises(TokcoreError, match="Fewer than two languages"):
        table(["String ID", "en"], ["Home page", ENGLISH])


def test_a_variant_of_english_is_the_reference():
    text = table(["German", "English (UK)", "English (US)"], ["Farbe", "Colour", "Color"])
    assert text.default_reference == text.find("en") == "English (UK)"
    assert list(map(text.name_of, text.sentences)) == ["German", "English (UK)", "English (US)"]


@pytest.mark.parametrize(
    ("names", "languages"),
    [
        ("English (UK).txt|French (CA).txt", "eng_Latn|fra_Latn"),
        ("English (UK).txt|English (US).txt", "English (UK)|English (US)"),
        ("how_to_en.txt|how_to_it.txt", "eng_Latn|ita_Latn"),
        ("en-how-to.txt|id-how-to.txt", "eng_Latn|ind_Latn"),
        ("faq_en_UK_v2.txt|faq_fr_CA_v2.txt", "eng_Latn|fra_Latn"),
        ("en.txt|de.txt|string_id.txt", "eng_Latn|deu_Latn|string_id"),
        ("en.ts|de.ts", "eng_Latn|deu_Latn"),
        ("values/a.txt|values-pt-rBR/a.txt|values-b+zh+Hant/a.txt", "values|por_Latn|zho_Hant"),
        ("en.lproj/a.txt|it.lproj/a.txt", "eng_Latn|ita_Latn"),
        ("English (UK)/a.txt|German/a.txt", "eng_Latn|deu_Latn"),
    ],
)
def test_file_names(names, languages):
    assert list(files(*names.split("|")).sentences) == languages.split("|")


def test_resource_files_are_not_counted_with_their_markup():
    with pytest.raises(TokcoreError, match="keys or markup"):
        files("values/strings.xml", "values-de/strings.xml")


def test_the_headline_leads_with_the_cheapest_and_not_the_most_even():
    by_byte = build_vocab(["a"], "bpe", 257)
    texts = {code: passage(code) for code in ("en", "de")}
    report = measure_languages([by_byte, "llama3"], texts)
    assert [each.tokenizer for each in report.fairest] == [by_byte.name]
    assert verdict(report).startswith("Llama 3 is the cheapest across these 2 languages, with ")
    assert "even" not in verdict(report)


def test_a_list_of_rows_gets_a_message_that_says_what_to_give():
    with pytest.raises(TokcoreError, match="a DataFrame or a dict by language"):
        read_parallel([{"en": ENGLISH, "de": GERMAN}])
