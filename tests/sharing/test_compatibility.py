"""Links and stores of every earlier version still open."""

import shutil
from pathlib import Path
from typing import Literal

import pytest
from pydantic import BaseModel, Field, create_model
from streamlit.testing.v1 import AppTest

from tests.sharing.record import FIXTURES, TEXT, read
from tests.sharing.schemas import accepted, accepted_now, breaks
from tokcore.catalog import DEFAULT_LINEUP
from tokcore.sharing.links import make_link, read_link
from tokcore.sharing.snapshot import Snapshot
from tokcore.sharing.store import Store
from tokcore.sharing.versions import current_version
from tokcore.ui.shell.folders import SHELL
from tokcore.ui.shell.navigation import PAGES, state_class
from tokcore.ui.shell.state import Attachments

FOLDERS = [FIXTURES / f"v{version}" for version in range(1, current_version() + 1)]
LINKS = [(folder, name) for folder in FOLDERS for name in read(folder / "links.json")]
DOWNLOADS = {
    "analyze": DEFAULT_LINEUP,
    "languages": DEFAULT_LINEUP,
    "corpus": ["o200k_base"],
    "hub": ["openai-community/gpt2"],
}


@pytest.fixture
def old_link(tmp_path, tokenizer):
    def opened(folder, name):
        for source in DOWNLOADS.get(name, ()):
            tokenizer(source)
        store = Store(Path(shutil.copy(folder / "shares.sqlite3", tmp_path)))
        return read_link(read(folder / "links.json")[name], store), store

    return opened


def within(old, new):
    """Whether `new` keeps all of `old`; it may have further fields."""
    if isinstance(old, dict):
        return all(name in new and within(value, new[name]) for name, value in old.items())
    if isinstance(old, list):
        return len(old) == len(new) and all(map(within, old, new))
    return old == new


@pytest.mark.parametrize(("folder", "name"), LINKS, ids=lambda value: getattr(value, "name", value))
def test_an_old_link_gives_its_state(old_link, folder, name):
    snapshot, _ = old_link(folder, name)
    attached = Attachments({ref: ref for ref in snapshot.tokenizers}, snapshot.files)
    state = state_class(snapshot.page).model_validate(
        snapshot.state, context=attached, extra="forbid"
    )
    assert within(snapshot.state, state.model_dump(mode="json"))


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
def test_old_links_hold_what_was_put_in_and_their_store_takes_more(old_link, folder):
    assert set(PAGES) <= set(read(FOLDERS[-1] / "links.json"))
    assert old_link(folder, "analyze")[0].state["text"] == TEXT
    assert old_link(folder, "hub")[0].tokenizers["openai-community/gpt2"].encode("Hello") == [15496]
    assert list(old_link(folder, "upload")[0].files.values()) == [b"en,de\nthe cat,die Katze\n"]
    snapshot, store = old_link(folder, "stored")
    assert snapshot.tokenizers["mine"].encode(snapshot.state["text"]) == [8, 6, 7] * 5000
    assert read_link(make_link(snapshot, "", store).url, store).state == snapshot.state


def test_no_page_refuses_a_state_that_it_once_accepted():
    recorded, now = read(FOLDERS[-1] / "accepted.json"), accepted_now()
    assert not breaks(recorded, now), "Old links would break: add a step to UPGRADES."
    assert now == recorded, "A state accepts more now: run `python -m tests.sharing.record`."


class Options(BaseModel):
    size: int = Field(1, le=10)


BEFORE = {"mode": (Literal["a", "b"], "a"), "options": (list[Options], [])}


@pytest.mark.parametrize(
    ("change", "harmful"),
    [
        ({"mode": (Literal["a", "b", "c"], "c"), "added": (int, 0)}, False),
        ({"mode": (str, "a")}, False),
        ({"options": (list[create_model("Wider", size=(int, Field(1, le=20)))], [])}, False),
        ({"options": (list[create_model("Narrower", size=(int, Field(1, le=5)))], [])}, True),
        ({"options": (list[create_model("Renamed", length=(int, 1))], [])}, True),
        ({"mode": (Literal["a", "c"], "a")}, True),
        ({"mode": (int, 0)}, True),
        ({"added": (int, ...)}, True),
    ],
)
def test_the_record_tells_harmful_changes_from_harmless_ones(change, harmful):
    before = accepted("page", create_model("State", **BEFORE))
    assert (
        bool(breaks(before, accepted("page", create_model("State", **BEFORE | change)))) == harmful
    )


def test_a_refused_link_leaves_the_work_as_it_was(store):
    app = AppTest.from_file(SHELL, default_timeout=60)
    good = Snapshot("analyze", {"text": "mine", "tokenizers": []})
    app.query_params["s"] = make_link(good, "").url.partition("=")[2]
    assert app.run().text_area[0].value == "mine"
    for state in ({"text": "theirs", "from_the_future": 1}, {"text": "theirs", "mode": "?"}):
        code = make_link(Snapshot("analyze", state), "").url.partition("=")[2]
        for broken in (code, code[:-3], "s1." + "0" * 32, code * 200):
            app.query_params["s"] = broken
            assert app.run().text_area[0].value == "mine"
            assert any("not what was shared" in each.proto.body for each in app.get("html"))
