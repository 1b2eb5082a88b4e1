"""A visitor's edit in progress, kept in sync with the page's state."""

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
from tokcore.ui.shell.registry import registry
from tokcore.ui.shell.state import per_visitor
from tokcore.ui.widgets.messages import notice

Value = TypeVar("Value")


@dataclass(frozen=True)
class _SavedSteps:
    steps: list[Step]
    made_on: Tokenizer


@dataclass
class EditSession:
    state: EditState
    source: Tokenizer | None = None
    """The tokenizer that the state's steps apply to."""
    editor: Editor | None = None
    had_corpus: bool = False
    first_inputs: Hashable = None
    """The form's inputs when this state was first shown."""
    set_aside: dict[str, _SavedSteps] = field(default_factory=dict)
    """The steps made on other tokenizers, by digest: choosing one again brings them back."""
    refs: dict[str, str] = field(default_factory=dict)
    """The name of each source's result in the registry."""
    undone: list[Editor] = field(default_factory=list)
    """What Redo brings back, the next one last."""
    latest: dict[str, tuple[Hashable, Any]] = field(default_factory=dict)
    lost_focus: bool = False
    """A button changed the steps, and may have disappeared as a result."""

    def editor_for(self, source: Tokenizer) -> Editor:
        """An editor of `source`, with the steps that were made on it applied."""
        self._switch_to(source)
        editor = self.editor
        if editor is None or list(editor.recipe().steps) != self.state.steps:
            with st.spinner("Preparing the tokenizer for editing"):
                editor = _unedited(source).copy()
                try:
                    editor.replay(EditRecipe(steps=tuple(self.state.steps)))
                except TokcoreError as error:
                    notice(f"{self._rescue_steps(source)} {error}", "bad")
            self.adopt(editor)
            self.set_aside.pop(source.digest, None)
        return editor

    def _switch_to(self, source: Tokenizer) -> None:
        state, left = self.state, self.source
        if left and left.digest != source.digest:
            if state.steps:
                self.set_aside.setdefault(left.digest, _SavedSteps(state.steps, left))
            saved = self.set_aside.get(source.digest)
            state.steps = saved.steps if saved else []
            state.from_corpus = state.curve = self.editor = None
        self.source = source

    def _rescue_steps(self, source: Tokenizer) -> str:
        """Keep steps that no longer apply with the version they were made on. Returns a message."""
        saved = self.set_aside.get(source.digest)
        if saved is None or saved.made_on.digest == source.digest:
            return "The steps were dropped."
        ref = registry().add(saved.made_on.renamed(f"{source.name} (earlier)"))
        self._move_edit(source.digest, saved.made_on.digest)
        return f"{source.name} has changed, and your steps no longer apply. They are kept on {ref}."

    def _move_edit(self, old_digest: str, new_digest: str) -> None:
        self.set_aside[new_digest] = self.set_aside.pop(old_digest)
        if old_digest in self.refs:
            self.refs[new_digest] = self.refs.pop(old_digest)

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
            self.unregister(earlier)

    def redo(self) -> None:
        # A double click may arrive before the button is gone.
        if self.undone:
            *undone, later = self.undone
            self.adopt(later)
            self.undone, self.lost_focus = undone, True

    def remember(self, name: str, key: Hashable, make: Callable[[], Value]) -> Value:
        """Cache one result under this name, until `key` or the applied steps change."""
        if name not in self.latest or self.latest[name][0] != key:
            self.latest.pop(name, None)
            self.latest[name] = key, make()
        value: Value = self.latest[name][1]
        return value

    def register(self, editor: Editor) -> str:
        """List the result on every page, replacing this edit's earlier result."""
        source, result = editor.source.digest, editor.tokenizer
        ref, edited = self.refs.get(source), self._edited_result(source)
        if edited and edited != result.digest and result.digest in {source, *self.set_aside}:
            # The new result has steps of its own, so the earlier one stays beside it.
            ref = edited = None
        ref = self.refs[source] = registry().add(result, replace=ref)
        if edited:
            self._move_edit(edited, result.digest)
        return ref

    def unregister(self, editor: Editor) -> None:
        source = editor.source.digest
        if source in self.refs and not self._edited_result(source):
            registry().remove(self.refs.pop(source))

    def _edited_result(self, source_digest: str) -> str | None:
        """The digest of this source's result, if that result has steps of its own."""
        ref = self.refs.get(source_digest, "")
        digest = registry().get(ref).digest if ref in registry() else None
        return digest if digest in self.set_aside else None


def edit_session(state: EditState) -> EditSession:
    held: list[EditSession] = per_visitor("edit-session", list)
    # A link brings a new state object, whose steps belong to its own tokenizer.
    if not held or held[0].state is not state:
        held[:] = [EditSession(state)]
    return held[0]


@cached(entries=2)
def _unedited(source: Tokenizer) -> Editor:
    return Editor(source)
