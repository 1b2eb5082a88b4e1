"""Analyze draws one section at a time. Its link and its file still stand for them all."""

from threading import Event
from typing import get_args

import pytest

from tests.sharing.pages import Tab
from tokcore.analysis import measure
from tokcore.render.media.html import to_html
from tokcore.ui.analyze.efficiency.state import mark_of
from tokcore.ui.analyze.state import Section
from tokcore.ui.shell.folders import read_sample

HINDI = read_sample("hindi")
SETTINGS = {
    "requests": 7,
    "budget": 0.5,
    "models": {"llama3": {"input_price": 123}},
    "english": read_sample("hindi-in-english"),
    "english_of": mark_of(HINDI),
}


def analyze_tab(**fields):
    return Tab("analyze").set(tokenizers=["llama3", "llama4"], text=HINDI, **fields)


@pytest.mark.parametrize("section", get_args(Section))
def test_the_file_holds_the_open_section_and_all_the_others(section):
    tab = analyze_tab(section=section).run()
    file = to_html(tab.document())
    tables = [
        each.proto.body for each in tab.main.get("html") if 'class="report-' in each.proto.body
    ]
    assert tables or section in ("models", "profile", "recommendation")
    assert all(table in file for table in tables)
    for heading in "1. Text profile", "3. Inefficiencies", "5. Recommendation", "Models":
        assert file.count(f"<h2>{heading}</h2>") == 1


def test_a_receiver_gets_the_sharers_numbers_in_sections_that_were_closed(store):
    sharer = analyze_tab(report=SETTINGS).run()
    assert "7 requests · budget $0.50 · Llama 3: $123.00 per million" in sharer.visible()
    receiver = sharer.receiver()
    for section in "counts", "cost", "models":
        pages = [tab.set(section=section).run().visible() for tab in (sharer, receiver)]
        assert pages[0] == pages[1]


def test_nothing_is_measured_until_a_section_is_opened_and_share_does_not_wait(store, monkeypatch):
    started, finish, real = Event(), Event(), measure.measure

    def slow(*arguments):
        started.set()
        finish.wait(60)
        return real(*arguments)

    monkeypatch.setattr(measure, "measure", slow)
    monkeypatch.setattr("tokcore.ui.widgets.background.PATIENCE_SECONDS", 0)
    tab = analyze_tab(report=SETTINGS).run()
    assert not started.is_set()
    state = tab.set(section="counts").run().share().snapshot.state
    assert started.wait(60)
    finish.set()
    assert (state["section"], state["report"]["english"]) == ("counts", SETTINGS["english"])
