"""A page's HTML file holds what the page shows."""

import re

import pytest

from tests.sharing.pages import Tab, tiny
from tests.sharing.test_page_results import LINES, log
from tokcore.render.document import Chart
from tokcore.render.media.html import to_html
from tokcore.render.reports import size_curve
from tokcore.ui.shell.folders import APP_FOLDER
from tokcore.ui.shell.navigation import PAGES
from tokcore.ui.shell.registry import registry

UNRECORDED = re.compile(
    r"\bst\.(header|subheader|\w+_chart|dataframe|table|metric|code|text|write|json|image)\("
)


def chart_titles(tab):
    return [block.title for block in tab.document().blocks if isinstance(block, Chart)]


def test_results_are_drawn_only_through_calls_that_record_them():
    sources = [*(APP_FOLDER / "pages").glob("*.py"), *(APP_FOLDER / "tokcore/ui").rglob("*.py")]
    using = {path.name for path in sources if UNRECORDED.search(path.read_text(encoding="utf-8"))}
    assert using == {"document.py", "sharing_dialog.py"}


# Analyze's file also holds its closed sections: see test_analyze_sections.py.
@pytest.mark.parametrize("page", [page for page in PAGES if page != "analyze"])
def test_the_file_has_every_chart_table_and_sentence_of_its_page(page):
    tab = Tab(page)
    if page in ("corpus", "languages"):
        tab.set(tokenizers=["llama3", "llama4"])
    if page == "compare":
        tab.app.session_state["compare-more-charts"] = tab.app.session_state["usage-False"] = True
    main, file = tab.run().main, to_html(tab.document())
    assert len(main.get("plotly_chart")) == file.count("data-chart=")
    bodies = [each.proto.body for each in main.get("html")]
    tables = [body for body in bodies if re.match(r'<\w+ class="report-', body)]
    leads = [body.partition(">")[2] for body in bodies if body.startswith('<p class="notice lead')]
    assert tables or leads
    for part in [*tables, *leads, *(metric.value for metric in main.metric)]:
        assert part in file
    assert file.count("<table>") == len(main.dataframe) + sum("<table>" in body for body in tables)


def test_it_has_the_id_chart_of_a_comparison():
    assert "Old id against new id" in chart_titles(Tab("compare").run())


def test_it_has_the_curve_of_an_edit():
    tab = Tab("edit")
    tab.set(tokenizer=tab.do(lambda: registry().add(tiny("mine"))), action="extend")
    assert size_curve.TITLE in chart_titles(tab.upload_corpus("notes.txt", LINES).run())
    # Every word of this vocabulary is in use, so a trim's curve is flat.
    assert "Size makes no difference" in to_html(tab.set(action="trim").run().document())


def test_it_has_the_check_of_a_build():
    tab = Tab("build").set(size=500, check={"vocab_size": 10}).run()
    assert "does not fit" in to_html(tab.document())


def test_it_has_every_overflowing_request_of_the_page():
    tab = Tab("corpus").set(tokenizers=["llama3"], window="64").upload_corpus("log.jsonl", log(60))
    listed = set(re.findall(r"zqid[a-z]+", tab.run().visible()))
    assert len(listed) > 40
    assert set(re.findall(r"zqid[a-z]+", to_html(tab.document()))) == listed


def test_it_has_no_hidden_input():
    tab = Tab("analyze").set(tokenizers=["llama3"], text="zqtextqz", chat="zqchatqz").run()
    assert set(re.findall(r"zq[a-z]+qz", to_html(tab.document()))) == {"zqtextqz"}


def test_a_character_of_several_tokens_is_readable_in_it():
    from llama_models.llama3.tokenizer import Tokenizer

    tokens = len(Tokenizer.get_instance().encode("ሀ", bos=False, eos=False))
    file = to_html(Tab("analyze").set(tokenizers=["llama3"], text="ሀ").run().document())
    assert tokens == 3 and "ሀ⁽³⁾" in file
