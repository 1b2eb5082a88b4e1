"""What the reader concludes from a file's name and first lines, and from a list of strings."""

from pathlib import Path

import pytest

from tests.documents.test_reader import read
from tokcore.documents import FieldError, Upload, open_corpus, read_texts
from tokcore.errors import TokcoreError


@pytest.mark.parametrize("encoding", ["utf-16", "utf-8"])
@pytest.mark.parametrize(
    "table",
    [
        'id\ttext\tlang\r\n1\t"Well, hello"\ten\r\n2\tBye\ten\r\n',
        'March\t\t\r\n\t\t\r\nID\tReview\tLang\r\n1\t"Well, hello"\ten\r\n2\tBye\ten\r\n',
        "id;text\n1;Well, hello\n2;Bye\n",
        "Nr\tBewertung\n1\tWell, hello\n2\tBye\n",
    ],
)
def test_a_txt_with_a_header_is_a_table(table, encoding):
    assert read("export.txt", table.encode(encoding)) == ["Well, hello", "Bye"]
    assert len(read("export.txt", table.encode(encoding), format="lines")) > 2


def test_unicode_text_of_one_column_or_of_unknown_columns():
    assert read("a.txt", 'Text\r\n"a, b"\r\nc\r\n'.encode("utf-16")) == ["a, b", "c"]
    table = "Frage\tAntwort\r\nWo?\tHier.\r\n".encode("utf-16")
    with pytest.raises(FieldError, match="'Frage', 'Antwort'"):
        read("a.txt", table)
    assert read("a.txt", table, "Antwort") == ["Hier."]
    assert read("a.txt", "Frage;Antwort\nWo?;Hier.\n", "Antwort") == ["Hier."]


@pytest.mark.parametrize("encoding", ["utf-16", "utf-8"])
@pytest.mark.parametrize(
    "lines",
    [
        ["Good morning.\tGuten Morgen.", "Thanks!\tDanke!"],
        ["the\t120", "of\t80"],
        ["\tIndented", "\tlines"],
        ["A heading", "and one\ttab", "in prose", "of four lines"],
        ["text, speech", "cats, dogs"],
        ["What a good review", "Thanks"],
    ],
)
def test_text_with_tabs_stays_lines(lines, encoding):
    assert read("a.txt", "\n".join(lines).encode(encoding)) == lines


@pytest.mark.parametrize("header", ["text", "review", "Bewertung", "March\n\ncomment"])
@pytest.mark.parametrize(
    "rows",
    [
        ["Good, thanks", "Bad, sorry"],
        ["Fine", "Well, time", "Late, again", "No, never"],
        ["It came late,and broke.", "Good,really."],
        ["Oui; merci", "Non; jamais"],
        ["plain"] * 300 + ["a, b; c|d\te"],
    ],
)
def test_one_column_keeps_its_header_and_its_commas(header, rows):
    assert read("a.csv", "\n".join([header, *rows])) == rows


@pytest.mark.parametrize("title", ["Export", "Review", "Reviews of March"])
def test_a_title_above_several_columns_is_still_a_title(title):
    assert read("a.csv", f"{title}\nid,comment\n1,Good\n2,Bad\n") == ["Good", "Bad"]
    assert read("a.csv", f"{title}\nid, comment\n1, Good\n2, Bad\n") == ["Good", "Bad"]


@pytest.mark.parametrize("name", ["system.md", "A.MD", "a.py", "a.tsx", "a.yaml", "Dockerfile"])
def test_markdown_and_source_files_are_whole(name):
    assert read(name, "one\r\n\ttwo\n") == ["one\r\n\ttwo\n"]
    assert read(name, "one\r\n\ttwo\n", format="lines") == ["one", "\ttwo"]


@pytest.mark.parametrize("name", ["a.txt", "a.log", "train.pl", "europarl.cs-en.cs", "eng.dev"])
def test_other_text_is_lines(name):
    assert read(name, "one\ntwo\n") == ["one", "two"]


@pytest.fixture
def folders(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for folder in ("data/de", "data/en", "My Texts/de", "train"):
        Path(folder).mkdir(parents=True)
        Path(folder, "a.txt").write_text("Hallo\n")


@pytest.mark.parametrize(
    "paths",
    [
        ["data/de", "data/enn"],
        ["data/enn"],
        ["dta/de", "dta/en"],
        ["corpus/de", "corpus/en"],
        ["train", "vaild"],
        ["data/de", "my notes.txt"],
        ["My Texts/de", "My Texts/fr", "My Texts/it"],
        ["data/de/*.txt", "data/fr/*"],
        ["data/de/a.txt", "data/en/a.tx"],
        ["./missing"],
        [Path("train"), "valid set"],
    ],
)
def test_a_mistyped_path_is_an_error(folders, paths):
    with pytest.raises(TokcoreError, match="No file was found"):
        read_texts(paths)


@pytest.mark.parametrize(
    "texts",
    [
        ["data", "is", "good"],
        ["train", "The train is late"],
        ["and/or", "km/h", "1/2"],
        [".", "hello"],
        ["Node.js", "Vue.js"],
        ["https://example.org/a.txt", "https://example.org/b.txt"],
        ["See data/de for more", "Open notes.txt"],
        ["/* a comment */", "x" * 5000, "a\0b"],
        ["山水"],
    ],
)
def test_texts_that_resemble_paths_are_texts(folders, texts):
    assert read_texts(texts) == texts


def test_commas_in_the_cells_do_not_hide_a_titled_table_of_semicolons():
    rows = "Our sentences\n\nlang;sentence\n" + "en;On Monday, it rained\n" * 5
    assert list(open_corpus(Upload("a.csv", rows.encode())).texts()) == ["On Monday, it rained"] * 5


def test_one_file_in_another_encoding_can_be_left_out_of_a_count(cli, tmp_path):
    (tmp_path / "new.md").write_text("Grüße", "utf-8")
    (tmp_path / "old.md").write_text("Grüße", "cp1252")
    done = cli("count", tmp_path, "-t", "llama3")
    assert done.exit_code == 2 and "old.md" in done.stderr and "use --exclude" in done.stderr
    assert cli("count", tmp_path, "-t", "llama3", "--exclude", "old.md").exit_code == 0


@pytest.mark.parametrize("title", ["", "March,2026\n"])
def test_a_header_may_leave_a_column_unnamed(title):
    table = f"{title}Nr,Frage,\n1,Wo ist es?,offen\n2,Wann kommt es?,erledigt\n"
    assert read("a.csv", table.encode(), field="Frage") == ["Wo ist es?", "Wann kommt es?"]
    fields = open_corpus(Upload("a.csv", table.encode())).fields()
    assert fields.group_choices() == ["Nr", "Frage", "column 3"]
