"""What every report can do: tables, CSV, figures and notebook output."""

import csv
import io
import pkgutil
from importlib import import_module

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import tokcore
from tokcore.analysis.split_report import split_text
from tokcore.errors import TokcoreError
from tokcore.inspection.explanation import explain_split
from tokcore.report import Frozen, Report
from tokcore.util.tables import tables_of

MARKUP = "<img src=x onerror=alert(1)>"
TEXT = f"=1+1 costs $5 and $6. {MARKUP} Donaudampfschifffahrtsgesellschaft 室"
NOT_LIBRARY = ("tokcore.ui", "tokcore.cli", "tokcore.render", "tokcore.__main__")


def report_classes():
    for module in pkgutil.walk_packages(tokcore.__path__, "tokcore."):
        if not module.name.startswith(NOT_LIBRARY):
            source = module.module_finder.find_spec(module.name).loader.get_source(module.name)
            if "(Report)" in source:
                import_module(module.name)
    return [each for each in Report.__subclasses__() if each.__module__.startswith("tokcore.")]


@pytest.mark.parametrize("kind", report_classes(), ids=lambda kind: kind.__name__)
def test_every_report_declares_a_main_table_that_exists(kind):
    assert "main_table" in vars(kind)
    kind.model_rebuild()
    assert kind.main_table in kind.__new__(kind)._tables()


@pytest.fixture(scope="module")
def reports(english_bert):
    llama = tokcore.load("llama3").renamed(MARKUP)
    bert, editor = tokcore.load(english_bert), tokcore.Editor(english_bert)
    return {
        "analysis": tokcore.analyze(TEXT, [llama, bert]),
        "split": split_text(TEXT, [llama, bert]),
        "chat": tokcore.count_chat([{"role": "user", "content": TEXT}], llama),
        "corpus": tokcore.count_corpus(
            [{"text": TEXT, "by": "=cmd()"}, {"text": "two", "by": MARKUP}], [llama, bert], by="by"
        ),
        "languages": tokcore.measure_languages([llama, bert]),
        "change": editor.delete_tokens(["the"]),
        "edit": editor.report(TEXT),
        "comparison": tokcore.compare_tokenizers(bert, editor.tokenizer.renamed(MARKUP), [TEXT]),
        "inspection": tokcore.inspect_tokenizer(bert.renamed(MARKUP), TEXT, search="the"),
        "models": tokcore.compare_models(TEXT, ["llama3", "llama4"]),
        "explanation": explain_split(bert, MARKUP),
    }


def test_every_table_is_flat_and_its_csv_matches(reports):
    for report in reports.values():
        assert len(report.to_frame())
        for name in report.table_names():
            frame = report.to_frame(name)
            assert not any(dtype.name == "object" for dtype in frame.dtypes), name
            header, *rows = csv.reader(io.StringIO(report.to_csv(name).decode("utf-8-sig")))
            assert (header, len(rows)) == (list(frame.columns), len(frame))


def test_every_report_displays_users_text_as_text(reports):
    for report in reports.values():
        shown = report._repr_html_()
        assert "<img" not in shown and "<script" not in shown
        assert "mathjax_ignore" in shown
    assert "&lt;img" in reports["split"]._repr_html_()


def test_figures_are_the_charts_by_title(reports):
    figures = reports["languages"].figures()
    assert figures and all(figure.data for figure in figures.values())
    assert reports["explanation"].figures() == {}


def test_rows_make_a_frame_with_named_columns(reports):
    report = reports["languages"]
    frame = pd.DataFrame(report.rows)
    assert list(frame.columns) == list(type(report.rows[0]).model_fields)
    assert frame.tokens.tolist() == report.to_frame().tokens.tolist()


def test_a_split_has_a_row_for_each_token():
    frame = split_text("hello world", ["llama3"]).to_frame()
    assert frame.to_numpy().tolist() == [
        ["llama3", 0, 15339, "hello", 0, 5],
        ["llama3", 1, 1917, " world", 5, 11],
    ]


def test_an_edit_lists_its_tokens_as_they_read():
    frame = tokcore.Editor("llama3").delete_tokens(["室"]).to_frame()
    assert frame.to_numpy().tolist() == [[1, "室", "å®¤", "Removed"]]


def test_a_frame_or_a_column_is_a_corpus():
    frame = pd.DataFrame({"id": [1, 2], "text": ["hello world", "hello"], "team": ["a", "b"]})
    groups = tokcore.count_corpus(frame, "llama3", by="team").to_frame("groups")
    assert groups[["group", "tokens"]].to_numpy().tolist() == [["a", 2], ["b", 1]]
    assert tokcore.count_corpus(frame.text, "llama3").counts[0].tokens == 3
    built = tokcore.build_vocab(frame, "word", 10, segmenter="spaces")
    assert built.vocabulary.spellings[5:] == ["hello", "world"]
    with pytest.raises(TokcoreError, match="item 2: it is null"):
        tokcore.count_corpus(pd.Series(["a", None]), "llama3")


def test_save_and_the_output_option_write_csv(reports, cli, tmp_path):
    saved = pd.read_csv(reports["split"].save(tmp_path / "x.CSV"))
    assert saved.piece[0] == "'="
    cli("split", "--text", "hello world", "-t", "llama3", "-o", str(tmp_path / "y.csv"))
    assert pd.read_csv(tmp_path / "y.csv").id.tolist() == [15339, 1917]


class Cost(Frozen):
    dollars: float | None = None


class Word(Frozen):
    word: str
    uses: int


class Row(Frozen):
    tokenizer: str
    tokens: int | None = None
    lossy: bool | None = None
    cost: Cost | None = None
    notes: tuple[str, ...] = ()
    words: tuple[Word, ...] = ()


class Made(Report):
    main_table = "rows"

    rows: list[Row]
    shares: dict[str, float]


def test_nested_rows_are_led_by_their_owners_key():
    rows = [
        Row(tokenizer="a", tokens=3, cost=Cost(dollars=0.5), words=[Word(word="x", uses=2)]),
        Row(tokenizer="b", notes=["室"], words=[Word(word="y", uses=1)] * 2),
    ]
    report = Made(rows=rows, shares={"Latin": 1})
    assert set(tables_of(report)) == {"summary", "rows", "rows.words", "shares"}
    assert report.to_frame("words").to_numpy().tolist() == [["a", "x", 2], *[["b", "y", 1]] * 2]
    assert report.to_frame("shares").to_dict("records") == [{"name": "Latin", "value": 1.0}]
    assert report.to_csv().decode("utf-8-sig").splitlines() == [
        "tokenizer,tokens,lossy,cost.dollars,notes",
        "a,3,,0.5,[]",
        'b,,,,"[""室""]"',
    ]
    with pytest.raises(TokcoreError, match="use one of rows, summary"):
        report.to_frame("nothing")


@given(st.lists(st.builds(Row, tokens=st.none() | st.integers(0, 2**62)), max_size=3))
def test_numbers_stay_exact_numbers_even_when_unknown_or_absent(rows):
    frame = Made(rows=rows, shares={}).to_frame()
    assert pd.api.types.is_integer_dtype(frame.tokens)
    assert pd.api.types.is_float_dtype(frame["cost.dollars"])
    assert [None if n is pd.NA else n for n in frame.tokens.tolist()] == [r.tokens for r in rows]
