"""A record of what a page showed in its last run. Its link and its HTML file are made from it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, TypeVar

from pydantic import BaseModel

if TYPE_CHECKING:
    from tokcore.render.document import Block

Model = TypeVar("Model", bound=BaseModel)
LazyBlocks = Callable[[], Iterable["Block"]]
"""Called when the file is downloaded, so it must not use Streamlit."""


@dataclass
class Shown:
    _fields: dict[int, tuple[BaseModel, dict[str, Any]]] = field(default_factory=dict)
    """By the state's id. The state is kept too, so that its id is not reused."""
    _blocks: list[Block | LazyBlocks] = field(default_factory=list)
    _recording: bool = True
    _refusal: str = ""
    _corpus_without_result: str = ""
    left_out: list[str] = field(default_factory=list)
    """Tokenizers that were chosen, but that the page could not use."""
    tables: int = 0
    file_name: str = ""
    subject: str = ""
    """What the HTML download's title names, where its file name would not read well."""
    typing_fragment: str = ""
    """The key of the fragment that is all that a keystroke needs to run, if there is one."""

    def copy(self) -> Shown:
        fields = {key: (state, dict(values)) for key, (state, values) in self._fields.items()}
        return replace(self, _fields=fields, _blocks=[*self._blocks], left_out=[*self.left_out])

    def add(self, state: BaseModel, name: str) -> None:
        """The page shows this field, so a link may hold it."""
        self.add_part(state, name, getattr(state, name))

    def add_part(self, state: BaseModel, name: str, value: object) -> None:
        """The page shows only `value` of this field. Replaces what was added for it before."""
        self._fields.setdefault(id(state), (state, {}))[1][name] = value

    def add_corpus(self, name: str) -> None:
        """A link never holds a corpus, so sharing fails until `add_result` records its result."""
        self._corpus_without_result = name

    def add_result(self, state: BaseModel, name: str, value: object) -> None:
        """The page shows this result of a corpus, which the receiver cannot compute."""
        self.add_part(state, name, value)
        self._corpus_without_result = ""

    def refuse_link(self, reason: str) -> None:
        """Record why no link can reproduce this page."""
        self._refusal = self._refusal or reason

    @property
    def refusal(self) -> str:
        if self._refusal or not self._corpus_without_result:
            return self._refusal
        return (
            f"The page has no result for {self._corpus_without_result} yet, and a link never holds "
            "a corpus. Wait for the result, or remove the corpus."
        )

    def part_of(self, state: Model) -> tuple[Model, dict[str, Any]]:
        """A copy with the values that were shown, and their names as pydantic's `include`."""
        values = dict(self._fields.get(id(state), (state, {}))[1])
        include: dict[str, Any] = dict.fromkeys(values, True)
        for name, value in state:
            if isinstance(value, BaseModel) and name not in values:
                part, inner = self.part_of(value)
                if inner:
                    values[name], include[name] = part, inner
        return state.model_copy(update=values), include

    def values(self) -> Iterator[tuple[str, Any]]:
        """Each field that was shown, including those of other states, such as an uploader's."""
        for _, values in self._fields.values():
            yield from values.items()

    def add_blocks(self, *blocks: Block | LazyBlocks) -> None:
        """For the HTML file. `show` and `notice` call this; other ways of drawing have to."""
        if self._recording:
            self._blocks.extend(blocks)

    @contextmanager
    def unrecorded(self) -> Iterator[None]:
        """Keep what is drawn here out of the HTML file."""
        before, self._recording = self._recording, False
        try:
            yield
        finally:
            self._recording = before

    def blocks(self) -> Iterator[Block]:
        for entry in self._blocks:
            yield from entry() if callable(entry) else [entry]
