import pytest
import streamlit as st

from tokcore import load
from tokcore.tokenizer import SourceFiles
from tokcore.ui.edit.bench import Bench
from tokcore.ui.edit.state import EditState
from tokcore.ui.shell.shelf import shelf


@pytest.fixture
def bench():
    """`base` has one step, and its result `base-edited` has one that deletes `cat`."""
    st.session_state.clear()
    words = b"[PAD]\n[UNK]\n[CLS]\n[SEP]\n[MASK]\n##s\ncat\ndog\nhen\nowl"
    shelf().add(load(SourceFiles("base", {"vocab.txt": words})))
    bench = Bench(EditState())
    assert delete(bench, "base", "owl") == "base-edited"
    delete(bench, "base-edited", "cat")
    yield bench
    st.session_state.clear()


def delete(bench, ref, word):
    editor = bench.editor_for(shelf().get(ref)).copy()
    editor.delete_tokens([word])
    bench.adopt(editor)
    return bench.shelve(editor)


def known_words(bench, ref):
    edited = bench.editor_for(shelf().get(ref)).tokenizer
    return [w for w in ("cat", "dog", "hen", "owl") if edited.decode(edited.encode(w)) == w]


def test_steps_on_an_edited_tokenizer_follow_it_when_its_base_gets_more(bench):
    refs = shelf().refs()
    delete(bench, "base", "dog")
    assert known_words(bench, "base-edited") == ["hen"]
    bench.shelve(bench.editor)
    assert shelf().refs() == refs
    assert known_words(bench, "base") == ["cat", "hen"]


def test_steps_that_no_longer_apply_stay_on_the_earlier_version(bench):
    delete(bench, "base", "cat")
    assert known_words(bench, "base-edited") == ["dog", "hen"]
    assert known_words(bench, "base-edited (earlier)") == ["dog", "hen"]
    assert len(bench.state.steps) == 1


def test_undoing_the_base_keeps_a_result_that_has_steps_of_its_own(bench):
    editor = bench.editor_for(shelf().get("base"))
    bench.go_back(editor, editor.unedited())
    assert known_words(bench, "base-edited") == ["dog", "hen"]
