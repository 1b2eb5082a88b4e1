"""The interface for counting tokens. A Tokenizer adds ids and offsets; Claude has neither."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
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
"""Whether `<|endoftext|>` and the like in the input are plain text or special tokens."""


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
    """A label for its counts, if they do not come from the maker's own tokenizer."""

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
        """The total token count and loss of many texts."""

    @abstractmethod
    def examine(
        self, text: str, markers: Markers = "text", progress: Progress | None = None
    ) -> CountedText:
        """A text's count, as a full `Split` if there are tokens. Slow counters report progress."""

    def markers_in(self, text: str) -> list[str]:
        """The special tokens that are typed in a text."""
        return self.markers_among([text])

    def markers_among(self, texts: Sequence[str]) -> list[str]:
        """The special tokens that are typed in any of these texts."""
        return []


def checked_texts(texts: Iterable[str]) -> list[str]:
    # These are iterable too, but their items are not texts.
    if isinstance(texts, str | bytes | Mapping) or getattr(texts, "ndim", 1) != 1:
        raise TokcoreError(f"Expected a list of texts, not one {type(texts).__name__}.")
    listed = list(texts)
    for kind in set(map(type, listed)):
        if not issubclass(kind, str):
            raise TokcoreError(f"A text must be a str, not {kind.__name__}.")
    return list(map(well_formed, listed))
