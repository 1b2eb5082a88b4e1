"""HTML, Markdown and formulas in text, tokens and file names stay text, and fetch nothing."""

import csv
import json

import pytest
from markdown_it import MarkdownIt

from tests.browser.sharing_steps import VOCABULARY, close_dialog, download, open_dialog
from tokcore.ui.learn.lessons import LESSONS

BAIT = "http://127.0.0.1:0/bait"
HOSTILE = [
    f"<img/src={BAIT}/onerror=window.pwned=1>",
    f"![x]({BAIT})",
    f"[x]({BAIT})",
    f'<a href="{BAIT}">x</a>',
    "</script><script>window.pwned=1</script>",
    f'=HYPERLINK("{BAIT}")',
    "@SUM(1+1)",
    "**bold**$x^2$:red[bait]:smile:",
]
# A file name holds no slash.
NAME = "![x](bait)<img src=bait>"

MARKUP = """() => {
  const found = [];
  const search = root => root.querySelectorAll('*').forEach(element => {
    const target = ['src', 'href', 'xlink:href'].map(name => element.getAttribute(name)).join();
    if (/bait/.test(target) && !target.includes('data:')) found.push(element.outerHTML);
    if (element.shadowRoot) search(element.shadowRoot);
  });
  search(document);
  document.querySelectorAll('.katex').forEach(element => found.push(element.outerHTML));
  return window.pwned ? ['a script ran'] : found;
}"""


@pytest.fixture
def watched(app):
    fetched = []
    app.page.on("request", lambda request: fetched.append(request.url))
    yield app
    assert not [url for url in fetched if "bait" in url and "upload_file" not in url]


@pytest.fixture
def vocabulary(tmp_path):
    path = tmp_path / f"{NAME}.txt"
    tokens = [token for token in HOSTILE if " " not in token] + [f"=A{n}" for n in range(40)]
    path.write_text(VOCABULARY + "\n".join(tokens) + "\n")
    return path


def check_page_and_downloads(app, tmp_path, menu=None):
    assert app.page.evaluate(MARKUP) == []
    assert NAME in app.text()
    open_dialog(app)
    assert app.page.evaluate(MARKUP) == []
    close_dialog(app)

    for button in app.page.get_by_role("button", name="CSV").filter(visible=True).all():
        with app.page.expect_download() as started:
            button.click()
        with started.value.path().open(encoding="utf-8-sig", newline="") as file:
            cells = [cell for row in csv.reader(file) for cell in row]
        assert cells
        assert not [cell for cell in cells if cell.lstrip().startswith(("=", "@"))]

    if menu:
        app.click(menu)
    rendered = tmp_path / "markdown.html"
    markdown = download(app, "Markdown").read_text(encoding="utf-8")
    rendered.write_text(MarkdownIt().enable("table").render(markdown), encoding="utf-8")
    page = download(app, "HTML").rename(tmp_path / "report.html")

    app.context.set_offline(True)
    for path in (rendered, page):
        app.page.goto(path.as_uri())
        assert app.page.evaluate(MARKUP) == []
        assert NAME in app.page.inner_text("body")
    charts = app.page.locator("[data-chart]")
    assert charts.locator(".cartesianlayer").count() == charts.count()


def test_analyze(watched, vocabulary, tmp_path):
    watched.open().upload_tokenizer("Tokenizers", vocabulary).type("Text", "\n".join(HOSTILE * 3))
    for section in "Text profile", "Token counts", "Cost", "Recommendation", "Chunks":
        assert watched.click(section).page.evaluate(MARKUP) == []
    watched.click("Inefficiencies")
    watched.page.locator(".js-plotly-plot").wait_for()
    assert watched.page.locator(".context-bars .name", has_text="![x](bait)").count()
    check_page_and_downloads(watched, tmp_path, menu="Download")


@pytest.mark.parametrize(
    ("page", "picker"),
    [
        ("compare", "Base"),
        ("inspect", "Tokenizer"),
        ("edit", "Tokenizer to edit"),
        ("languages", "Tokenizers"),
    ],
)
def test_pages_of_a_tokenizer(watched, vocabulary, tmp_path, page, picker):
    watched.open(f"/{page}").upload_tokenizer(picker, vocabulary)
    if page == "edit":
        watched.type("Words, one per line", "cats").type("Your text", "\n".join(HOSTILE))
    check_page_and_downloads(watched, tmp_path)


def test_corpus(watched, vocabulary, tmp_path):
    log = tmp_path / f"{NAME}.jsonl"
    log.write_text("\n".join(json.dumps({"text": text}) for text in HOSTILE))
    watched.open("/corpus").upload("Data set or request log", log)
    watched.upload_tokenizer("Tokenizers", vocabulary)
    check_page_and_downloads(watched, tmp_path)


def test_build(watched, tmp_path):
    corpus = tmp_path / f"{NAME}.txt"
    corpus.write_text("\n".join(HOSTILE * 5))
    config = tmp_path / f"{NAME}.json"
    config.write_text('{"vocab_size": 10}')
    watched.open("/build").upload("Corpus", corpus).click("BPE")
    watched.page.locator(".st-key-build-start button").click()
    watched.idle().upload("Model config", config)
    watched.type("Try it", HOSTILE[0]).type("Sample", "\n".join(HOSTILE))
    watched.click("Figures, files and method")
    check_page_and_downloads(watched, tmp_path)


def test_learn(watched, vocabulary):
    watched.open("/learn").upload_tokenizer("Try another tokenizer", vocabulary)
    watched.type("Your text", "\n".join(HOSTILE))
    for lesson in LESSONS[1:]:
        assert watched.page.evaluate(MARKUP) == []
        watched.click(f"Next: {lesson}")
    assert watched.page.evaluate(MARKUP) == []
    assert NAME in watched.text()


def test_the_escaper_keeps_streamlit_from_changing_anything(start_server, visit, tmp_path):
    texts = [*HOSTILE, BAIT, "www.bait.example a@bait.example", "a -> b <= c -- d", "1. # > x"]
    texts += [":material/home: :streamlit:", "`a` ~~b~~ _c_ &amp; \\", "10:30 a:b{c}", "- x"]
    script = tmp_path / "labels.py"
    script.write_text(
        "import streamlit as st\nfrom tokcore.render.media.markdown import escape\n"
        "st.title('Labels')\n"
        f"for text in {texts!r}:\n    st.markdown(escape(text))\n    st.button(escape(text))\n"
    )
    app = visit(start_server(script=script)).open()
    for selector in ("[data-testid=stMarkdown]", "[data-testid=stButton] button:visible"):
        assert [text.strip() for text in app.page.locator(selector).all_inner_texts()] == texts
    assert app.page.evaluate(MARKUP) == []
