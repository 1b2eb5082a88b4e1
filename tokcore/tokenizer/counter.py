"""What can count tokens. A Tokenizer also has ids and offsets; Claude's counter has neither."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from importlib import import_module
from typing import TYPE_CHECKING, Any, ClassVar, Literal, Self

from tokcore.errors import TokcoreError
from tokcore.tokenizer.engine import Offsets
from tokcore.tokenizer.loss import Loss
from tokcore.tokenizer.source import SourceFiles
from tokcore.util.text import well_formed

if TYPE_CHECKING:
    from tokcore.report import Progress

Markers = Literal["text", "special"]
"""What a typed marker such as `<|endoftext|>` is: plain text, or its special token."""


class CountedText(ABC):
    """A text, with its number of tokens as `len`. A `Split` also has the tokens."""

    text: str

    if TYPE_CHECKING:

        @property
        def loss(self) -> Loss: ...
        @property
        def normalisation(self) -> tuple[str, ...]: ...
        @property
        def round_trips(self) -> bool: ...

    @abstractmethod
    def __len__(self) -> int: ...


@dataclass(frozen=True, eq=False, repr=False)
class TokenCounter(ABC):
    """Immutable, and known by its digest. Get one from `tokcore.load_counter`."""

    # pytest explains a failed `==` by printing the compared fields, which hold whole files.
    source: SourceFiles = field(compare=False)
    config: Mapping[str, Any] = field(compare=False)
    """Its tokenizer_config.json, without the chat templates."""
    notes: tuple[str, ...]
    """What the user should know about how the files were read."""

    caveat: ClassVar[str | None] = None
    """What to label its counts with, where they are not the maker's own."""

    @property
    def name(self) -> str:
        return self.source.name

    @property
    def digest(self) -> str:
        return self.source.digest

    def _repr_html_(self) -> str:
        return str(import_module("tokcore.render.media.notebook").tokenizer_html(self))

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        """Without it, hypothesis prints every field of a dataclass."""
        printer.text(repr(self))

    def renamed(self, name: str) -> Self:
        source = replace(self.source, name=name)
        source.__dict__["digest"] = self.digest
        return replace(self, source=source)

    @property
    @abstractmethod
    def framing_length(self) -> int:
        """How many tokens the model adds around a text, such as BOS, or [CLS] and [SEP].

        They are not part of the text's count, but they take room in the window.
        """

    def count(self, text: str, markers: Markers = "text") -> int:
        return int(self.count_batch([text], markers)[0])

    @abstractmethod
    def count_batch(self, texts: Iterable[str], markers: Markers = "text") -> Offsets:
        """The number of tokens in each text."""

    @abstractmethod
    def count_with_loss(self, texts: Iterable[str], markers: Markers = "text") -> tuple[int, Loss]:
        """The tokens of many texts together, and what is lost of the texts."""

    @abstractmethod
    def examine(
        self, text: str, markers: Markers = "text", progress: Progress | None = None
    ) -> CountedText:
        """The most that this kind can say of one text. Only a slow kind reports progress."""

    def markers_in(self, text: str) -> list[str]:
        """The special tokens that are typed in a text."""
        return []


def checked_texts(texts: Iterable[str]) -> list[str]:
    # Iterating any of these gives strings or numbers that are not its texts.
    if isinstance(texts, str | bytes | Mapping) or getattr(texts, "ndim", 1) != 1:
        raise TokcoreError(f"Expected a list of texts, not one {type(texts).__name__}.")
    listed = list(texts)
    for kind in set(map(type, listed)):
        if not issubclass(kind, str):
            raise TokcoreError(f"A text must be a str, not {kind.__name__}.")
    return list(map(well_formed, listed))
