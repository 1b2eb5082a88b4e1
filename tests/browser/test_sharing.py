"""A link shows what its sharer saw, and nothing leaves a visitor before they share."""

import json
import os
from pathlib import Path

import pytest

from benchmarks.browser import Server, Visitor
from benchmarks.socket_visitor import SocketVisitor, is_link, is_split
from tests.browser.sharing_steps import (
    VOCABULARY,
    close_dialog,
    download,
    long_text,
    open_dialog,
    share,
    typed_text,
)
from tokcore.sharing.links import read_link
from tokcore.sharing.store import Store
from tokcore.ui.shell.navigation import PAGES

TEXT = "The cats sat. नमस्ते 世界"
ANSWERS = ".notice.lead, .report-table, .report-facts, [data-testid=stMetricValue], .pane .count"
LOG = [{"text": f"the cats sat {number} " * 10} for number in range(300)]


def analyze(app, folder):
    app.upload_tokenizer("Tokenizers", folder / "vocab.txt").type("Text", TEXT).click("Ids")


def corpus(app, folder):
    app.upload("Data set or request log", folder / "log.jsonl")


def languages(app, folder):
    app.click("My own").upload("Parallel text files", folder / "two.csv")


def compare(app, folder):
    app.upload_tokenizer("Other", folder / "vocab.txt")


def inspect(app, folder):
    app.upload_tokenizer("Tokenizer", folder / "vocab.txt")


def edit(app, folder):
    app.type("Your text", "zyzzyvas abound").type("Words, one per line", "zyzzyvas").click("Apply")


def build(app, folder):
    app.upload("Corpus", folder / "log.jsonl").page.locator(".st-key-build-start button").click()
    app.idle()


def learn(app, folder):
    app.type("Your text", "low lower lowest").click("Byte-pair encoding").click("Next merge")


WORK = {
    work.__name__: work
    for work in (analyze, corpus, languages, compare, inspect, edit, build, learn)
}


def seen(app):
    """The answers on the page: sentences, tables, figures, charts and splits."""
    return {
        "answers": app.page.locator(ANSWERS).filter(visible=True).all_text_contents(),
        "charts": app.page.evaluate(
            """[...document.querySelectorAll('.js-plotly-plot')].map(
                 plot => JSON.stringify(plot.data.map(({ x, y, z }) => [x, y, z])))"""
        ),
        "texts": [area.input_value() for area in app.page.locator("textarea").all()],
    }


def home_with_downloads(folder):
    cache = Path(os.environ["TOKCORE_HOME"], "cache")
    cache.mkdir(parents=True, exist_ok=True)
    (folder / "cache").symlink_to(cache)
    return {"TOKCORE_HOME": folder}


@pytest.fixture(scope="module")
def shared(browser, tmp_path_factory):
    """A restarted server, and for each page its link and what was on it before and after work."""
    folder = tmp_path_factory.mktemp("files")
    (folder / "vocab.txt").write_text(VOCABULARY)
    (folder / "two.csv").write_text("en,de\nthe cat sat,die Katze saß da\n", encoding="utf-8")
    (folder / "log.jsonl").write_text("\n".join(map(json.dumps, LOG)))
    with Server(home_with_downloads(tmp_path_factory.mktemp("home"))) as server:
        pages = {}
        for page, work in WORK.items():
            app = Visitor(browser, server.url).open("/" if page == "analyze" else f"/{page}")
            example = seen(app)
            work(app, folder)
            assert "?" not in app.page.url
            pages[page] = example, seen(app), share(app)
            app.close()
        yield server.restart(), pages


@pytest.mark.parametrize("page", PAGES)
def test_a_link_shows_the_same_page_after_a_restart(shared, visit, page):
    server, pages = shared
    example, sent, link = pages[page]
    assert sent["answers"] != example["answers"]
    app = visit(server).open(link)
    assert app.page.get_by_role("heading", level=1).inner_text() == page.title()
    assert seen(app) == sent


def test_a_small_link_opens_on_another_installation_and_survives_a_reload(shared, app):
    _, pages = shared
    _, sent, link = pages["learn"]
    assert seen(app.open(f"/?{link.partition('?')[2]}")) == sent
    app.open(f"/learn?{link.partition('?')[2]}").type("Your text", "my own words")
    assert typed_text(app) == "my own words"
    app.page.reload()
    assert typed_text(app.idle()) == "my own words"


def test_a_broken_link_says_so(shared, visit):
    server, pages = shared
    small, stored = pages["learn"][2], pages["analyze"][2]
    app = visit(server, width=390, dark=True)
    for link, message in [
        (small[:-40], "cut off or altered"),
        (stored[:-32] + "0" * 32, "does not know this link"),
        (small + "A" * 9000, "too long"),
    ]:
        assert message in app.open(link).text()
        assert "not what was shared" in app.text()
    assert "too long" not in app.click("Dismiss").text()


def test_nothing_is_kept_until_share_and_the_sharer_can_delete(start_server, visit, tmp_path):
    home, scratch, upload = tmp_path / "home", tmp_path / "tmp", tmp_path / "secretname.txt"
    home.mkdir()
    scratch.mkdir()
    upload.write_text(VOCABULARY + "".join(f"secret{n}\n" for n in range(100_000)))
    server = start_server(home_with_downloads(home) | {"TMPDIR": scratch, "TOKCORE_DEBUG": None})
    text = f"secret {long_text(1)}"
    app = visit(server).open().upload_tokenizer("Tokenizers", upload).type("Text", text)
    assert "secretname" in " ".join(app.token_counts())
    assert list(home.iterdir()) == [home / "cache"]
    assert not [path for path in scratch.rglob("*") if path.is_file()]
    other = visit(server).open()
    other.page.get_by_role("combobox").first.click()
    assert "secret" not in other.page.content() + app.page.url

    dialog, store = open_dialog(app), Store(home / "shares.sqlite3")
    for said in ("this machine only", "the files of secretname", "Anyone who has the link"):
        assert said in dialog.inner_text()
    link, delete_link = dialog.locator("pre code").all_text_contents()
    close_dialog(app)
    assert share(app) == link
    assert typed_text(other.open(link)) == text

    other.page.goto(delete_link)
    asked = other.idle().text()
    assert "Delete your share of the Analyze page, made on 2" in asked
    assert link[-32:] in asked and "the files of secretname" in asked
    assert len(store.shares()) == 1
    assert "The share is deleted" in other.click("Delete share").text()
    assert "was deleted" in other.open(link).text()

    dialog = open_dialog(app)
    assert len(store.shares()) == 1
    app.click("Delete this share").click("Delete now")
    assert "no longer works" in dialog.inner_text()
    assert store.shares() == []
    assert "secret" not in server.log()


def test_an_edits_steps_need_none_of_the_tokenizers_that_they_name(app, visit, tmp_path):
    (tmp_path / "vocab.txt").write_text(VOCABULARY)
    app.open("/edit").click("Delete").choose(
        "What to delete", "Tokens that another tokenizer also has"
    )
    app.upload_tokenizer("Other tokenizer", tmp_path / "vocab.txt").click("Apply")
    app.click("Delete").choose("Other tokenizer", "Llama 4").click("Add")
    link = share(app)
    assert "?s=z1." in link  # The upload is not in it.
    opened = visit().open(link)
    assert "Delete tokens that vocab" in opened.text()
    assert seen(opened) == seen(app)


def test_sharing_does_not_run_the_page_again(server):
    visitor = SocketVisitor(server.url)
    visitor.open()
    visitor.wait_for(is_split)
    visitor.press("share")
    assert is_link(visitor.wait_for(lambda element: is_link(element) or is_split(element)))
    visitor.close()


def test_sharing_while_a_corpus_is_counted_waits_for_its_report(app, visit, tmp_path):
    log = tmp_path / "log.jsonl"
    log.write_text("\n".join(map(json.dumps, LOG * 70)))
    app.open("/corpus")
    with app.page.expect_response(lambda response: "upload_file" in response.url):
        app.page.locator("input[type=file]").first.set_input_files(log)
    app.page.get_by_role("button", name="log.jsonl").first.wait_for()
    assert "21,000" in visit().open(share(app)).text()


def test_a_chat_behind_the_text_tab_stays_with_the_sharer(app, visit):
    app.open("/").click("Chat").type("Chat as JSON", '[{"role": "user", "content": "zqsecret"}]')
    assert "zqsecret" in str(read_link(share(app)).state)
    link = share(app.click("Text"))
    assert "zqsecret" not in str(read_link(link).state)
    assert "zqsecret" not in typed_text(visit().open(link).click("Chat"))


def test_sharing_during_a_build_waits_for_its_result(app, visit, tmp_path):
    (tmp_path / "hex.txt").write_text("\n".join(map(long_text, range(120))))
    app.open("/build").click("BPE").upload("Corpus", tmp_path / "hex.txt")
    assert "no result for hex.txt" in open_dialog(app).inner_text()
    close_dialog(app)
    app.page.locator(".st-key-build-start button").click()
    app.page.get_by_test_id("stMain").get_by_text("Stop", exact=True).wait_for()
    link = share(app)
    assert "was stopped" not in app.text()
    assert "from hex.txt" in visit().open(link).text()


def test_the_dialogs_html_file_has_the_pages_charts(app, tmp_path):
    charts = seen(app.open("/compare"))["charts"]
    open_dialog(app)
    file = download(app, "Download as one HTML file").rename(tmp_path / "page.html")
    app.context.set_offline(True)
    app.page.goto(file.as_uri())
    app.page.locator(".js-plotly-plot").nth(len(charts) - 1).wait_for()
    assert "Old id against new id" in app.page.inner_text("main")
    assert "Who can open it" not in app.page.inner_text("main")
