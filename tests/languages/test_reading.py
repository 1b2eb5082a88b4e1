import csv
import io
import tarfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tokcore import TokcoreError
from tokcore.documents import Upload
from tokcore.errors import EncodingError
from tokcore.languages import archive, read_parallel
from tokcore.languages.names import find_language, language_name
from tokcore.tokenizer.saving import zip_files

ENGLISH = ["Good morning, all.", 'She said "no"; he left.']
GERMAN = ["Guten Morgen, allerseits.", "Sie sagte „nein“; er ging."]
CLEAN = {"eng_Latn": ENGLISH, "deu_Latn": GERMAN}


def lines(texts, end="\n", encoding="utf-8"):
    return "".join(text + end for text in texts).encode(encoding)


def read_files(files, **options):
    return read_parallel([Upload(name, data) for name, data in files.items()], **options)


def table(rows, delimiter=",", encoding="utf-8"):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return Upload("table.csv", text.getvalue().encode(encoding))


@pytest.mark.parametrize(
    ("label", "code"),
    [
        *(("hi", "hin_Deva"), ("HIN_deva", "hin_Deva"), (" hindi ", "hin_Deva"), ("xx", None)),
        *(("zh-TW", "zho_Hant"), ("zh-CN", "zho_Hans"), ("zh-Hant-HK", "zho_Hant")),
        *(("pt_BR", "por_Latn"), ("es-419", "spa_Latn"), ("iw", "heb_Hebr"), ("ar", "arb_Arab")),
    ],
)
def test_language_codes(label, code):
    assert find_language(label) == code


def test_each_flores_language_has_a_name_of_its_own(shared_data):
    codes = [path.stem for path in (shared_data / "flores200-dev").glob("*.dev")]
    assert list(map(find_language, codes)) == codes
    assert len(set(map(language_name, codes)) - set(codes)) == 204


@pytest.mark.parametrize(
    "names",
    [
        ("eng_Latn.dev", "deu_Latn.dev"),
        ("devtest.eng_Latn", "devtest.deu_Latn"),
        ("ENG_LATN.TXT", "DEU_LATN.TXT"),
        ("English.txt", "German.txt"),
        ("news.de-en.en", "news.de-en.de"),
        ("faq_en.txt", "faq_de.txt"),
        ("it-help_en.txt", "it-help_de.txt"),
        ("en/strings.txt", "de/strings.txt"),
    ],
)
def test_file_names(names):
    assert read_files(dict(zip(names, map(lines, CLEAN.values()), strict=True))).sentences == CLEAN


@pytest.mark.parametrize(
    "german",
    [
        lines(GERMAN, "\r\n", "utf-8-sig"),
        lines(GERMAN, "\r", "utf-16"),
        lines(GERMAN).rstrip(),
        lines([*GERMAN, "", " "]),
        lines(GERMAN, "\n\n"),
    ],
)
def test_files_as_people_save_them(german):
    assert read_files({"en.txt": lines(ENGLISH), "de.txt": german}).sentences == CLEAN


def test_another_encoding_is_asked_for():
    files = {"en.txt": lines(ENGLISH), "de.txt": lines(GERMAN, encoding="cp1252")}
    with pytest.raises(EncodingError, match=r"de\.txt"):
        read_files(files)
    assert read_files(files, encoding="windows-1252").sentences == CLEAN


def test_unequal_line_counts_name_the_files():
    files = {"en.txt": lines(ENGLISH), "de.txt": lines(GERMAN), "fr.txt": b"Bonjour.\n"}
    with pytest.raises(TokcoreError, match=r"1 in fr\.txt; 2 in en\.txt and de\.txt"):
        read_files(files)


def test_a_folder_a_zip_and_a_tar_read_alike(tmp_path):
    files = {f"set/{code}.dev": lines(texts) for code, texts in CLEAN.items()}
    files |= {"set/README.md": b"About\n", "set/metadata_dev.tsv": b"URL\n", "set/.DS_Store": b"\0"}
    (tmp_path / "set").mkdir()
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
    (tmp_path / "set.zip").write_bytes(zip_files(files | {"__MACOSX/set/._deu_Latn.dev": b"\0"}))
    with tarfile.open(tmp_path / "set.tar.gz", "w:gz") as tar:
        tar.add(tmp_path / "set", "./set")
    for source in "set", "set.zip", "set.tar.gz":
        text = read_parallel(tmp_path / source)
        assert (text.name, text.sentences, text.notes) == (source, CLEAN, ())


def test_dev_and_devtest_are_one_text():
    files = {
        f"{part}/{code}.{part}": lines([texts[row]])
        for row, part in enumerate(["dev", "devtest"])
        for code, texts in CLEAN.items()
    }
    assert read_files(files).sentences == CLEAN
    del files["dev/eng_Latn.dev"]
    with pytest.raises(TokcoreError, match=r"deu_Latn\.devtest are for the same language"):
        read_files(files)


def test_an_unknown_language_keeps_its_label_and_a_stray_file_is_named():
    files = {"en.txt": lines(ENGLISH), "Klingon.txt": lines(GERMAN), "logo.png": b"\x89PNG\0"}
    text = read_files(files)
    assert list(text.sentences) == ["eng_Latn", "Klingon"]
    assert "logo.png" in text.notes[0]


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize(
    "header", [("en", "de"), ("English (US)", "Deutsch (de)"), ("sentence_eng_Latn", "text.de")]
)
def test_tables(header, delimiter):
    body = zip(("a_1", "a_2"), (1, 2), ENGLISH, GERMAN, ("Daily life", "A story"), strict=True)
    rows = [["Our texts"], [], ["id", "No", *header, "topic"], *body, []]
    text = read_parallel(table(rows, delimiter, "utf-16"))
    assert text.sentences == CLEAN
    assert "id, No and topic" in text.notes[0]


def test_a_column_of_sentences_headed_id_is_indonesian():
    text = read_parallel(table([["en", "id"], ["Good morning", "Selamat pagi"]]))
    assert list(text.sentences) == ["eng_Latn", "ind_Latn"]


def test_two_variants_of_a_language_stay_apart():
    text = read_parallel(table([["en", "pt-BR", "pt-PT"], ["the train", "o trem", "o comboio"]]))
    names = list(map(text.name_of, text.sentences))
    assert names == ["English", "Portuguese (pt-BR)", "Portuguese (pt-PT)"]


def test_a_row_without_a_translation_is_left_out_of_every_language():
    rows = [["en", "de"], [ENGLISH[0], GERMAN[0]], ["Only here.", ""], [ENGLISH[1], GERMAN[1]]]
    text = read_parallel(table(rows))
    assert text.sentences == CLEAN
    assert text.notes == ("Skipped in all languages, because German had no text: line 3.",)


def test_json_lines_of_translations():
    upload = Upload("set.jsonl", b'{"translation": {"en": "the cat", "de": "die Katze"}}\n')
    assert read_parallel(upload).sentences == {"eng_Latn": ["the cat"], "deu_Latn": ["die Katze"]}


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"eng_Latn.dev": lines(ENGLISH)}, "Fewer than two languages"),
        ({"notes.txt": b"Hello there, all of you\nGood day, my friend\n"}, "names a language"),
        ({"en.txt": b"", "de.txt": b""}, "No line"),
        ({"en.json": b'{"a": "b"}', "de.json": b'{"a": "c"}'}, "one plain text file per language"),
        ({"set.zip": b"PK\x03\x04 cut short"}, "zip"),
        ({"set.tgz": b"not an archive"}, "cannot be unpacked"),
        ({"set.zip": zip_files({})}, "Fewer than two languages"),
    ],
)
def test_refusals(files, message):
    with pytest.raises(TokcoreError, match=message):
        read_files(files)


def test_an_archive_past_the_limit_is_refused(monkeypatch, tmp_path):
    monkeypatch.setattr(archive, "MAX_BYTES", 10)
    (tmp_path / "en.txt").write_bytes(lines(ENGLISH))
    with tarfile.open(tmp_path / "set.tar", "w") as tar:
        tar.add(tmp_path / "en.txt", "en.txt")
    with pytest.raises(TokcoreError, match="limit"):
        read_parallel(tmp_path / "set.tar")


_CHARACTERS = st.characters(codec="utf-8", exclude_characters="\r\n\0\ufeff")
_SENTENCES = st.text(_CHARACTERS, min_size=1).filter(str.strip)


@given(st.lists(st.tuples(_SENTENCES, _SENTENCES), min_size=1, max_size=6))
def test_sentences_are_never_altered(pairs):
    english, german = map(list, zip(*pairs, strict=True))
    expected = {"eng_Latn": english, "deu_Latn": german}
    assert read_files({"en.txt": lines(english), "de.txt": lines(german)}).sentences == expected
    assert read_parallel(table([["en", "de"], *pairs])).sentences == expected


@given(st.sampled_from(["a.csv", "a.zip", "a.tar", "a.json", "a"]), st.binary(max_size=60))
def test_any_bytes_are_read_or_refused(name, data):
    try:
        text = read_parallel(Upload(name, b"en,de\n" + data))
    except TokcoreError as refusal:
        assert name in str(refusal)
    else:
        assert {len(each) for each in text.sentences.values()} == {len(text)} != {0}


@pytest.mark.parametrize(
    "content",
    [
        'en,de\nGood day, Guten Tag\nThank you, "Danke dir"\n',
        "en ; de\nGood day ; Guten Tag\nThank you ; Danke dir\n",
        "| en | de |\n|---|:---|\n| Good day  | Guten Tag |\n| Thank you | Danke dir |\n",
    ],
)
def test_spaces_beside_every_separator_are_no_part_of_the_sentences(content):
    text = read_files({"table.csv": content.encode()})
    assert text.sentences == {
        "eng_Latn": ["Good day", "Thank you"],
        "deu_Latn": ["Guten Tag", "Danke dir"],
    }
    # One space after a comma is the CSV reader's to drop.
    assert "," in content or "Spaces next to the separator" in text.notes[0]


def test_a_space_in_only_some_cells_or_in_json_is_counted():
    some = read_files({"table.csv": b"en,de\nGood day, Guten Tag\nThank you,Danke dir\n"})
    assert some.sentences["deu_Latn"] == [" Guten Tag", "Danke dir"]
    in_json = read_files({"table.json": b'[{"en": "Good day", "de": " Guten Tag"}]'})
    assert in_json.sentences["deu_Latn"] == [" Guten Tag"]
