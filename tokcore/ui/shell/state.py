"""A page's inputs as one typed object, which outlives page changes. Links are made from it."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Annotated, Any, TypeVar

import streamlit as st
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    PlainSerializer,
    SerializationInfo,
    ValidationError,
    ValidationInfo,
    field_validator,
)

from tokcore.documents.files import Upload
from tokcore.ui.shell.folders import read_sample
from tokcore.ui.shell.shown import Shown
from tokcore.util.text import check_text, well_formed

Value = TypeVar("Value")


@dataclass
class Attachments:
    """What a state refers to: gathered while it is dumped, and looked up while it is read."""

    refs: dict[str, str] = field(default_factory=dict)
    """Each tokenizer's ref in the link, and its ref for this visitor."""
    files: dict[str, bytes] = field(default_factory=dict)


def _gather_ref(ref: str, info: SerializationInfo) -> str:
    if isinstance(info.context, Attachments):
        info.context.refs[ref] = ref
    return ref


def _look_up_ref(ref: str, info: ValidationInfo) -> str:
    if not ref or not isinstance(info.context, Attachments):
        return ref
    if ref not in info.context.refs:
        raise ValueError("a tokenizer is missing")
    return info.context.refs[ref]


TokenizerRef = Annotated[str, AfterValidator(_look_up_ref), PlainSerializer(_gather_ref)]
"""A built-in name, a Hub id, or a name in the visitor's registry."""


def _gather_file(file: Upload, info: SerializationInfo) -> dict[str, str]:
    if isinstance(info.context, Attachments):
        info.context.files[file.digest] = file.data
    return {"name": file.name, "digest": file.digest}


def _look_up_file(value: Any, info: ValidationInfo) -> Any:
    if isinstance(info.context, Attachments) and isinstance(value, dict):
        return {"name": value.get("name"), "data": info.context.files.get(str(value.get("digest")))}
    return value


AttachedFile = Annotated[Upload, BeforeValidator(_look_up_file), PlainSerializer(_gather_file)]
"""An upload in a state. A link holds its digest, and its bytes are stored beside the state."""


class PageState(BaseModel):
    """Every field has a default. Field names are part of the link format."""

    model_config = ConfigDict(validate_assignment=True, defer_build=True)


class TextState(PageState):
    """A state whose text follows the visitor from page to page."""

    text: str = read_sample("prose")

    @field_validator("text")
    @classmethod
    def _within_limit(cls, text: str) -> str:
        return well_formed(check_text(text))


State = TypeVar("State", bound=PageState)


@dataclass
class Visit:
    """Everything that one visitor has entered."""

    page: str = ""
    states: dict[str, PageState] = field(default_factory=dict)
    latest_text: TextState | None = None
    seconds_to_paint: float = 1.0
    """How long to let the browser paint before slow work starts."""

    def adopt(self, page: str, state: PageState) -> None:
        self.states[page] = state
        if isinstance(state, TextState):
            self.latest_text = state

    def state_of(self, page: str, kind: type[State]) -> State:
        known = self.states.get(page)
        state = known if isinstance(known, kind) else kind()
        if isinstance(state, TextState) and (latest := self.latest_text) and latest is not state:
            state.text = latest.text
        self.adopt(page, state)
        return state


def visitor_objects() -> dict[str, Any]:
    """Everything made by `per_visitor`. It survives a reload; the rest of the session does not."""
    objects: dict[str, Any] = st.session_state.setdefault("tokcore.objects", {})
    return objects


def per_visitor(name: str, make: Callable[[], Value]) -> Value:
    """This visitor's own object of that name."""
    objects = visitor_objects()
    if name not in objects:
        objects[name] = make()
    value: Value = objects[name]
    return value


def visit() -> Visit:
    return per_visitor("visit", Visit)


def shown() -> Shown:
    """What the current page has shown since its run began."""
    return per_visitor("shown", Shown)


def start_run() -> None:
    visitor_objects()["shown"] = Shown()


def page_state(kind: type[State]) -> State:
    """The current page's state: the same object at each run."""
    return visit().state_of(visit().page, kind)


def widget_key(state: PageState, name: str) -> str:
    return f"{type(state).__name__}.{name}"


def bind(state: PageState, name: str, then: Callable[[], object] | None = None) -> dict[str, Any]:
    """Arguments that make a widget show a field and write to it. A link then holds the field."""
    key = widget_key(state, name)
    shown().add(state, name)

    def write() -> None:
        # If the value is invalid, the next run restores the old one.
        with suppress(ValidationError):
            setattr(state, name, st.session_state[key])
        if then:
            then()

    return show_in_widget(key, getattr(state, name)) | {"on_change": write}


def show_in_widget(key: str, value: object) -> dict[str, Any]:
    """Arguments that make a widget show a value."""
    # Setting an unchanged value would wipe whatever has been typed since the run began.
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value
    # Persisted values are sent until the browser reports the widget. Otherwise, one that mounts
    # after two quick runs starts empty, and its next report empties the field.
    return {"key": key, "persist_state": "session"}
