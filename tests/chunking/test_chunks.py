import json
from itertools import pairwise

import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st
from llama_models.llama3.tokenizer import Tokenizer as MetaTokenizer

from tests.made_up import sentences
from tokcore import TokcoreError, chunk, truncate
from tokcore.languages.passage import passage

PIECES = [
    *(
        "the ",
        "Harbour",
        ". ",
        "\n",
        "\n\n",
        "\r\n",
        "   ",
        "\t",
        "\n## Tide\n",
        "2026",
        "。",
        "，",
    ),
    *("港口", "की", "क्षि", "e\u0301", "👍🏽", "🇩🇪", "เรือ", "<|eot_id|>", "\u00a0", "\n===\n"),
]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=80).map("".join)


@pytest.fixture(scope="module")
def llama(tokenizer):
    return tokenizer("llama3")


def with_bos(text):
    return len(MetaTokenizer.get_instance().encode(text, bos=True, eos=False))


def grapheme_ends(text):
    return {0, *(found.end() for found in regex.finditer(r"\X", text))}


def check(text, chunks, size, count):
    covered = [False] * len(text)
    for each in chunks:
        assert each.text == text[each.start : each.end] != ""
        assert count(each.text) <= size
        covered[each.start : each.end] = [True] * len(each.text)
    assert all(kept or character.isspace() for character, kept in zip(text, covered, strict=True))
    assert all(a.start <= b.start and a.end < b.end for a, b in pairwise(chunks))


@given(TEXTS, st.integers(12, 40), st.integers(0, 8))
def test_chunks_fit_and_split_no_character(llama, text, size, overlap):
    chunks = chunk(text, llama, size, overlap)
    check(text, chunks, size, with_bos)
    assert [each.tokens + 1 for each in chunks] == [with_bos(each.text) for each in chunks]
    assert all(len(llama.encode(text[b.start : a.end])) <= overlap for a, b in pairwise(chunks))
    assert {edge for each in chunks for edge in (each.start, each.end)} <= grapheme_ends(text)


@given(st.text(max_size=80), st.integers(6, 30), st.integers(0, 3))
def test_any_text_fits_with_the_tokens_that_bert_adds(english_bert, text, size, overlap):
    chunks = chunk(text, english_bert, size, overlap)
    check(text, chunks, size, lambda part: len(english_bert.encode(part)) + 2)


def test_a_section_that_fits_is_one_chunk(llama):
    lines = sentences("en")
    sections = [f"## Part {n}\n\n{lines[2 * n]}\n\n{lines[2 * n + 1]}" for n in range(9)]
    size = max(map(with_bos, sections)) + 35
    assert [each.text for each in chunk("\n\n".join(sections), llama, size)] == sections


def test_a_heading_stays_with_its_text(llama):
    text = "# Tides\n\n" + " ".join(sentences("en")[:9])
    assert chunk(text, llama, 80)[0].text.startswith("# Tides\n\n" + sentences("en")[0])


def test_paragraphs_come_before_sentences(llama):
    paragraphs = [" ".join(sentences("en")[n : n + 3]) for n in range(0, 30, 3)]
    size = max(map(with_bos, paragraphs)) + 35
    assert [each.text for each in chunk("\r\n\r\n".join(paragraphs), llama, size)] == paragraphs


@pytest.mark.parametrize(
    ("code", "space", "endings"),
    [("eng_Latn", " ", '.?!"”'), ("hin_Deva", " ", '।?!"”'), ("zho_Hans", "", "。？！”")],
)
def test_sentences_come_before_words(llama, code, space, endings):
    text = space.join(passage(code))
    chunks = chunk(text, llama, max(map(with_bos, passage(code))) + 1)
    assert len(chunks) > 3
    assert all(each.text[-1] in endings for each in chunks)


def test_a_wrapped_line_and_a_title_end_no_sentence(llama):
    text = "The tide is high. Dr. Lee notes the berth of\nevery vessel that comes in today."
    assert chunk(text, llama, 16)[0].text == "The tide is high."


def test_chinese_without_punctuation_is_cut_between_words(llama):
    chunks = chunk("中华人民共和国经济发展" * 20, llama, 12)
    assert all(each.text.endswith(("共和国", "经济", "发展")) for each in chunks)


def test_an_overlap_is_mostly_used(llama):
    text = " ".join(sentences("en")[:40])
    chunks = chunk(text, llama, 100, overlap=20)
    assert all(8 <= len(llama.encode(text[b.start : a.end])) <= 20 for a, b in pairwise(chunks))


def test_no_text_gives_no_chunks(llama):
    assert chunk("", llama, 5) == chunk(" \n", llama, 5) == []


@pytest.mark.parametrize(
    ("text", "size", "overlap", "message"),
    [
        ("a", 0, 0, "size must be a whole number"),
        ("a", 2.5, 0, "size must be a whole number"),
        ("a", 1, 0, "at least 2"),
        ("a", 5, 4, "overlap must be less"),
        ("a", 5, -1, "overlap must be a whole number"),
        ("𓀀", 2, 0, "too small for the character"),
        (b"a", 5, 0, "must be a string"),
    ],
)
def test_bad_input_is_refused(llama, text, size, overlap, message):
    with pytest.raises(TokcoreError, match=message):
        chunk(text, llama, size, overlap)


@given(TEXTS, st.integers(2, 40))
def test_truncation_keeps_as_much_as_fits(llama, text, size):
    ends = sorted(grapheme_ends(text))
    head, tail = truncate(text, llama, size), truncate(text, llama, size, "end")
    assert text.startswith(head) and text.endswith(tail)
    assert max(map(with_bos, (head, tail, truncate(text, llama, size, "both")))) <= size
    if with_bos(text) <= size:
        assert head == tail == truncate(text, llama, size, "both") == text
    else:
        assert with_bos(text[: ends[ends.index(len(head)) + 1]]) > size
        assert with_bos(text[ends[ends.index(len(text) - len(tail)) - 1] :]) > size


def test_both_ends_share_the_size(llama):
    text = " ".join(sentences("en")[:40])
    kept = truncate(text, llama, 101, "both")
    head, tail = kept.split("\n...\n")
    assert text.startswith(head) and text.endswith(tail)
    assert with_bos(kept) == 101
    assert abs(with_bos(head) - with_bos(tail)) <= 3


def test_the_commands(cli, llama, tmp_path):
    text = "\r\n".join(passage("hin_Deva"))
    (path := tmp_path / "hindi.txt").write_bytes(text.encode("utf-16"))
    done = cli("chunk", path, "-t", "llama3", "--size", 50, "--overlap", 5)
    rows = [json.loads(line) for line in done.stdout.splitlines()]
    assert [row["text"] for row in rows] == [each.text for each in chunk(text, llama, 50, 5)]
    assert cli("chunk", path, "-t", "llama3", "--size", 50, "-o", path).exit_code == 2
    cut = cli("truncate", "-t", "llama3", "--size", 50, "--keep", "end", stdin=text)
    assert cut.stdout == truncate(text, llama, 50, "end")


def test_the_commands_read_8k_and_warn_of_a_size_over_the_window(cli):
    text = "word " * 2000
    done = cli("truncate", "-t", "llama3", "--size", "1K", stdin=text)
    assert (with_bos(done.stdout), done.stderr) == (1024, "")
    done = cli("chunk", "-t", "llama3", "--size", "1M", stdin=text)
    assert done.exit_code == 0 and "reads at most" in done.stderr


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["chunk", "--size", "big"], "The size must be a number of tokens"),
        (["chunk", "--size", "50", "--overlap", "10%"], "give a whole number"),
        (
            ["chunk", "--size", "50", "--overlap", "50"],
            "less than 49: the size minus the 1",
        ),
        (["truncate", "--size", "50", "--keep", "middle"], "'--keep': 'middle' is not one of"),
    ],
)
def test_a_wrong_option_is_explained(cli, options, message):
    done = cli(*options, "-t", "llama3", stdin="a")
    assert done.exit_code == 2 and message in done.stderr


@pytest.mark.parametrize(
    ("name", "start", "message"),
    [
        ("a.pdf", b"%PDF-1.7\n%\xe2\xe3", "is a PDF"),
        ("a.docx", b"PK\x03\x04\x9c", "is an office document"),
        ("a.xlsx", b"PK\x03\x04\x9c", "is a spreadsheet"),
        ("a.xls", b"\xd0\xcf\x11\xe0", "is a spreadsheet"),
    ],
)
@pytest.mark.parametrize("command", [["chunk", "--size", 50], ["count"]])
def test_a_document_is_not_taken_for_text_in_another_encoding(
    cli, tmp_path, command, name, start, message
):
    (path := tmp_path / name).write_bytes(start + b" and more")
    done = cli(*command, path, "-t", "llama3", "--encoding", "windows-1252")
    assert done.exit_code == 2 and message in done.stderr
