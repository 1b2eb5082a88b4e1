"""A visitor's edit in progress, kept in step with the page's state."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, TypeVar

import streamlit as st

from tokcore.edit import Editor, EditRecipe
from tokcore.edit.steps import Step
from tokcore.errors import TokcoreError
from tokcore.tokenizer import Tokenizer
from tokcore.ui.edit.state import EditState
from tokcore.ui.shell.caching import cached
from tokcore.ui.shell.shelf import shelf
from tokcore.ui.shell.state import per_visitor
from tokcore.ui.widgets.messages import notice

Value = TypeVar("Value")


@dataclass
class Bench:
    state: EditState
    editor: Editor | None = None
    had_corpus: bool = False
    set_aside: dict[str, list[Step]] = field(default_factory=dict)
    """The steps made on other tokenizers, by digest: choosing one again brings them back."""
    refs: dict[str, str] = field(default_factory=dict)
    """The name of each source's result on the shelf."""
    undone: list[Editor] = field(default_factory=list)
    """What Redo brings back, the next one last."""
    latest: dict[str, tuple[Hashable, Any]] = field(default_factory=dict)
    lost_focus: bool = False
    """A button has changed the steps, and may have gone with that."""

    def editor_for(self, source: Tokenizer) -> Editor:
        """With the state's steps applied."""
        state, editor = self.state, self.editor
        if editor and editor.source.digest != source.digest:
            self.set_aside[editor.source.digest] = state.steps
            state.steps = self.set_aside.pop(source.digest, [])
            state.from_corpus = state.curve = self.editor = editor = None
        if editor is None or list(editor.recipe().steps) != state.steps:
            with st.spinner("Taking the tokenizer apart"):
                editor = _unedited(source).copy()
                try:
                    editor.replay(EditRecipe(steps=tuple(state.steps)))
                except TokcoreError as error:
                    notice(f"The steps were dropped. {error}", "bad")
            self.adopt(editor)
        return editor

    def adopt(self, editor: Editor) -> None:
        if self.editor:
            self.state.from_corpus = self.state.curve = None
        self.editor = editor
        self.state.steps = list(editor.recipe().steps)
        self.latest.clear()
        self.undone = []

    def go_back(self, later: Editor, earlier: Editor) -> None:
        undone = [*self.undone, later]
        self.adopt(earlier)
        self.undone, self.lost_focus = undone, True
        if not earlier.changes:
            self.unshelve(earlier)

    def redo(self) -> None:
        # A double click may arrive before the button is gone.
        if self.undone:
            *undone, later = self.undone
            self.adopt(later)
            self.undone, self.lost_focus = undone, True

    def remember(self, name: str, key: Hashable, make: Callable[[], Value]) -> Value:
        """The last result of this name, for as long as its inputs and the applied steps stay."""
        if name not in self.latest or self.latest[name][0] != key:
            self.latest.pop(name, None)
            self.latest[name] = key, make()
        value: Value = self.latest[name][1]
        return value

    def shelve(self, editor: Editor) -> str:
        """Make the result choosable on every page, in place of this edit's earlier one."""
        source = editor.source.digest
        self.refs[source] = shelf().add(editor.tokenizer, replace=self.refs.get(source))
        return self.refs[source]

    def unshelve(self, editor: Editor) -> None:
        if ref := self.refs.pop(editor.source.digest, None):
            shelf().remove(ref)


def bench_for(state: EditState) -> Bench:
    held: list[Bench] = per_visitor("edit-bench", list)
    # A link brings a new state object, whose steps belong to its own tokenizer.
    if not held or held[0].state is not state:
        held[:] = [Bench(state)]
    return held[0]


@cached(entries=2)
def _unedited(source: Tokenizer) -> Editor:
    return Editor(source)
