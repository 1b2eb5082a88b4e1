"""Whatever a document holds stays text in every medium."""

import csv
import io
import json
from html.parser import HTMLParser

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from tokcore.render import charts
from tokcore.render.cells import cell_text, visible
from tokcore.render.document import (
    Bullets,
    Chart,
    Document,
    Facts,
    Heading,
    Paragraph,
    Table,
    Verbatim,
)
from tokcore.render.media.csv import to_csv
from tokcore.render.media.html import to_html
from tokcore.render.media.markdown import escape, to_markdown
from tokcore.render.media.terminal import to_text

PIECES = [
    *"\\`*_[]()<>|~$&#!{}:@=+-. \t\n\r\x1b\u202e\xa0\"'1aé中",
    "www.",
    "http://",
    "<b>",
    "&lt;",
]
hostile = st.lists(st.sampled_from(PIECES), min_size=1, max_size=12).map("".join)


class Parsed(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.tags, self.attributes, self.text = [], [], ""
        self.feed(source)

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self.attributes += attrs

    def handle_data(self, data):
        self.text += data


def everywhere(text):
    blocks = [Heading(text), Paragraph(text), Bullets([text]), Table([text], [[text]])]
    return Document(text, [*blocks, Facts([(text, text)]), Paragraph(text, "warning")])


def test_terminal_columns_line_up_under_wide_and_combining_characters():
    table = Table(["token", "count"], [["中文", 1200], ["e\u0301", None], ["a\n", 0.5]])
    assert to_text(Document("", [table])).splitlines() == [
        "token    count",
        "中文     1,200",
        "e\u0301      unknown",
        "a\\n       0.50",
    ]


def test_text_media_never_draw_a_chart():
    document = Document("T", [Chart("never", lambda: 1 / 0), Facts([("a", "1"), ("long", "2")])])
    assert to_text(document) == "T\n=\n\na     1\nlong  2"
    assert to_markdown(document) == "# T\n\n- a: 1\n- long: 2\n"


@given(hostile)
def test_nothing_steers_the_terminal(text):
    shown = to_text(Document(text, [*everywhere(text).blocks, Verbatim(text)]))
    assert not set(shown) & set("\x1b\r\u202e")


@pytest.mark.parametrize(
    ("cell", "text"),
    [(0.00042, "0.00042"), (1234.5, "1,234.50"), (float("nan"), "unknown"), (True, "yes")],
)
def test_numbers(cell, text):
    assert cell_text(cell) == text


@given(hostile)
@example("![x](http://127.0.0.1/x.png)")
@example("1. a_b_ _c")
def test_markdown_renders_as_the_text(text):
    renderer = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    page = Parsed(renderer.render(to_markdown(everywhere(text))))
    assert page.tags == Parsed(renderer.render(to_markdown(everywhere("x")))).tags
    shown = visible(text)
    lines = [line for line in page.text.split("\n") if line]
    assert lines == [*[shown] * 6, f"{shown}: {shown}", shown]


def test_markdown_leaves_plain_names_readable_and_cuts_what_would_be_linked():
    assert escape("cl100k_base (GPT-4), 4.5%") == "cl100k_base (GPT-4), 4.5%"
    for text in ["http://a.example", "www.a.example", "a@b.example", ":smile:", "a -> b"]:
        assert text not in escape(text).replace("\\", "")


def test_verbatim_cannot_close_its_fence():
    markdown = to_markdown(Document("", [Verbatim("```\n# out")]))
    assert [token.content for token in MarkdownIt().parse(markdown)] == ["```\n# out\n"]


@given(hostile)
@example("</title><script>alert(1)</script>")
def test_html_holds_the_text_and_no_element_of_its_making(text):
    page, plain = Parsed(to_html(everywhere(text))), Parsed(to_html(everywhere("x")))
    assert page.tags == plain.tags
    assert page.text.count(visible(text)) >= 10


def test_html_carries_its_charts_and_forbids_the_network():
    names = ['"><img src=x>', "1"]
    bars = {"type": "bar", "x": charts.labels(names), "y": [1, 2]}
    chart = Chart("Bars", lambda: charts.figure([bars], xaxis=charts.category_axis(names)))
    attributes = Parsed(to_html(Document("T", [chart]))).attributes
    spec = json.loads(dict(attributes)["data-chart"])
    assert spec["data"][0]["x"] == ['"&gt;&lt;img src=x&gt;', "1"]
    assert spec["layout"]["xaxis"]["type"] == "category"
    assert not {"src", "href"} & set(dict(attributes))
    assert any(value.startswith("default-src 'none'") for _, value in attributes)


def test_csv_defuses_formulas_and_keeps_numbers():
    cells = ["=1+1", " @SUM(A1)", "a;-2", "'x", 'é,"', -3, None]
    text = to_csv(["+h"], [[cell] for cell in cells]).decode("utf-8-sig")
    read = [row[0] for row in csv.reader(io.StringIO(text))]
    assert read == ["'+h", "'=1+1", "' @SUM(A1)", "a;'-2", "''x", 'é,"', "-3", ""]
