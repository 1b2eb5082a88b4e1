import pytest
import streamlit as st

from tokcore import load
from tokcore.tokenizer import SourceFiles
from tokcore.ui.edit.session import EditSession
from tokcore.ui.edit.state import EditState
from tokcore.ui.shell.registry import registry


@pytest.fixture
def session():
    """`base` has one step, and its result `base-edited` has one that deletes `cat`."""
    st.session_state.clear()
    words = b"[PAD]\n[UNK]\n[CLS]\n[SEP]\n[MASK]\n##s\ncat\ndog\nhen\nowl"
    registry().add(load(SourceFiles("base", {"vocab.txt": words})))
    session = EditSession(EditState())
    assert delete(session, "base", "owl") == "base-edited"
    delete(session, "base-edited", "cat")
    yield session
    st.session_state.clear()


def delete(session, ref, word):
    editor = session.editor_for(registry().get(ref)).copy()
    editor.delete_tokens([word])
    session.adopt(editor)
    return session.register(editor)


def known_words(session, ref):
    edited = session.editor_for(registry().get(ref)).tokenizer
    return [w for w in ("cat", "dog", "hen", "owl") if edited.decode(edited.encode(w)) == w]


def test_steps_on_an_edited_tokenizer_follow_it_when_its_base_gets_more(session):
    refs = registry().refs()
    delete(session, "base", "dog")
    assert known_words(session, "base-edited") == ["hen"]
    session.register(session.editor)
    assert registry().refs() == refs
    assert known_words(session, "base") == ["cat", "hen"]


def test_steps_that_no_longer_apply_stay_on_the_earlier_version(session):
    delete(session, "base", "cat")
    assert known_words(session, "base-edited") == ["dog", "hen"]
    assert known_words(session, "base-edited (earlier)") == ["dog", "hen"]
    assert len(session.state.steps) == 1


def test_undoing_the_base_keeps_a_result_that_has_steps_of_its_own(session):
    editor = session.editor_for(registry().get("base"))
    session.go_back(editor, editor.unedited())
    assert known_words(session, "base-edited") == ["dog", "hen"]
