import json
import os
import pickle
from itertools import count
from threading import Event

import pytest
import streamlit as st

from tokcore import TokcoreError, load
from tokcore.documents.files import Upload
from tokcore.sharing.snapshot import Snapshot
from tokcore.tokenizer import Origin, SourceFiles
from tokcore.ui.analyze.state import AnalyzeState
from tokcore.ui.shell import loading
from tokcore.ui.shell import registry as registry_module
from tokcore.ui.shell.caching import cached, fingerprint
from tokcore.ui.shell.navigation import PAGES, state_class
from tokcore.ui.shell.registry import registry
from tokcore.ui.shell.snapshot import restore, take_snapshot
from tokcore.ui.shell.state import (
    AttachedFile,
    Attachments,
    PageState,
    TextState,
    page_state,
    shown,
    visit,
)


@pytest.fixture(autouse=True)
def new_visitor():
    def arrive():
        st.session_state.clear()
        visit().page = "analyze"

    arrive()
    yield arrive
    st.session_state.clear()


def vocabulary(*words):
    return "\n".join(["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "##s", *words]).encode()


def uploaded(name, *words):
    return load(SourceFiles(name, {"vocab.txt": vocabulary(*words)}))


@pytest.mark.parametrize("page", PAGES)
def test_every_page_has_a_state_that_survives_json(page):
    kind = state_class(page)
    assert kind.model_validate_json(kind().model_dump_json()) == kind()


def test_the_text_follows_the_visitor_and_other_fields_stay_with_their_page():
    class OtherState(TextState):
        show_ids: bool = False

    page_state(AnalyzeState).text, page_state(AnalyzeState).show_ids = "first", True
    visit().page = "other"
    assert (page_state(OtherState).text, page_state(OtherState).show_ids) == ("first", False)
    page_state(OtherState).text = "second"
    visit().page = "analyze"
    assert (page_state(AnalyzeState).text, page_state(AnalyzeState).show_ids) == ("second", True)


def test_a_snapshot_brings_its_upload_without_replacing_one_of_the_same_name(new_visitor):
    state = page_state(AnalyzeState)
    state.tokenizers, state.text = [registry().add(uploaded("mine", "cat")), "llama3"], "cat\r\n"
    shown().add(state, "tokenizers")
    shown().add(state, "text")
    snapshot = take_snapshot()
    assert json.loads(json.dumps(snapshot.state)) == snapshot.state

    new_visitor()
    registry().add(uploaded("mine", "dog", "cat"))
    restore(snapshot)
    state = page_state(AnalyzeState)
    assert (state.tokenizers, state.text) == (["mine (2)", "llama3"], "cat\r\n")
    assert [registry().get(ref).encode("cat") for ref in ("mine", "mine (2)")] == [[7], [6]]


@pytest.mark.parametrize(
    "fields", [{"window": "vast"}, {"newer": 1}, {"tokenizers": ["absent"]}, {"typed_window": 0}]
)
def test_a_refused_snapshot_changes_nothing(fields):
    page_state(AnalyzeState).text = "my work"
    state = {"text": "theirs", "tokenizers": ["theirs"]} | fields
    with pytest.raises(TokcoreError, match=next(iter(fields))):
        restore(Snapshot("analyze", state, {"theirs": uploaded("theirs", "cat")}))
    assert page_state(AnalyzeState).text == "my work"
    assert registry().refs() == []


@pytest.mark.parametrize("ref", ["llama3", "openai-community/gpt2"])
def test_a_links_upload_cannot_pose_as_a_public_tokenizer(ref):
    restore(Snapshot("analyze", {"tokenizers": [ref]}, {ref: uploaded(ref, "cat")}))
    assert page_state(AnalyzeState).tokenizers != [ref]
    assert ref not in registry()


def test_a_links_repository_cannot_pose_as_one_with_a_longer_name():
    files = SourceFiles("y/gpt2", {"vocab.txt": vocabulary("cat")}, origin=Origin("y/gpt2", "0"))
    assert registry().pin("y/gpt2@v1", load(files)) == "y/gpt2@v1"
    assert registry().pin("openai-community/gpt2", load(files)) == "openai-community gpt2"


def test_an_upload_takes_no_built_in_tokenizers_title():
    assert registry().add(uploaded("GPT-4", "cat")) == "GPT-4 (2)"


def test_uploads_travel_beside_the_state_by_digest():
    class FileState(PageState):
        files: tuple[AttachedFile, ...] = ()

    state, attachments = FileState(files=[Upload(name="a.txt", data=b"\xff\0")]), Attachments()
    dumped = state.model_dump(mode="json", context=attachments)
    assert list(attachments.files.values()) == [b"\xff\0"]
    assert FileState.model_validate(dumped, context=attachments).files[0].data == b"\xff\0"


def test_a_full_registry_refuses_and_evicts_nothing(monkeypatch):
    monkeypatch.setattr(registry_module, "MAX_TOKENIZERS", 2)
    refs = [registry().add(uploaded("v", word)) for word in ("a", "b", "a")]
    assert refs == ["v", "v (2)", "v"]
    with pytest.raises(TokcoreError, match="Remove one"):
        registry().add(uploaded("v", "c"))
    assert registry().add(uploaded("v", "c"), replace="v") == "v"
    assert registry().refs() == ["v", "v (2)"]


def test_a_ref_is_never_read_as_a_path(tmp_path):
    (tmp_path / "vocab.txt").write_bytes(vocabulary("cat"))
    with pytest.raises(TokcoreError, match="not a known tokenizer"):
        registry().get(str(tmp_path / "vocab.txt"))


def test_a_removed_upload_is_not_looked_for_elsewhere():
    registry().remove(registry().add(uploaded("private", "cat")))
    with pytest.raises(TokcoreError, match="removed"):
        registry().get("private")


def test_a_load_that_hangs_delays_no_other_and_a_failure_is_not_tried_at_each_run(monkeypatch):
    released, asked = Event(), []

    def load_public(ref):
        asked.append(ref)
        if ref == "hanging":
            released.wait(30)
            raise TokcoreError("out of reach")
        return uploaded(ref, "cat")

    monkeypatch.setattr(loading, "load_public", load_public)
    hanging = registry().loading("hanging")
    assert registry().get("quick").encode("cat") == [6]
    assert not hanging.done()
    released.set()
    for _ in range(2):
        with pytest.raises(TokcoreError, match="out of reach"):
            registry().get("hanging")
    assert asked.count("hanging") == 1
    loading.forget_failures(["hanging", "quick"])
    registry().loading("hanging").exception()
    assert asked.count("hanging") == 2


def test_an_operators_replaced_file_is_read_anew(tmp_path, monkeypatch):
    monkeypatch.setenv("TOKCORE_TOKENIZERS", os.fspath(tmp_path))
    monkeypatch.setattr(loading, "_second", count().__next__)
    for words, expected in (["cat"], [6]), (["dog", "cat"], [7]):
        (tmp_path / "house.txt").write_bytes(vocabulary(*words))
        assert registry().get("house").encode("cat") == expected


def test_visitors_share_only_results_made_of_public_things(new_visitor, tokenizer):
    @cached(entries=2)
    def result(*_, progress=None):
        return object()

    public, own = tokenizer("llama3"), uploaded("own", "cat")
    first = [result(public), result(public, "secret"), result(own)]
    assert result(own, progress=print) is first[2]
    new_visitor()
    second = [result(public), result(public, "secret"), result(own)]
    assert [a is b for a, b in zip(first, second, strict=True)] == [True, False, False]
    result("one more")
    assert result(public, "secret") is not second[1]


def test_long_inputs_that_differ_in_one_place_have_small_different_keys():
    keys = [fingerprint(["a" * 10**6 + middle + "a" * 10**6]) for middle in "xy"]
    assert keys[0] != keys[1]
    assert len(pickle.dumps(keys)) < 500
