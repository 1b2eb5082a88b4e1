"""The result of a format's reader. Each part is computed on first use."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from tokcore.tokenizer.engine import Engine
from tokcore.tokenizer.loss import LossMeter
from tokcore.tokenizer.pipeline import Json, Pipeline
from tokcore.tokenizer.source import Choice
from tokcore.tokenizer.vocabulary import Vocabulary
from tokcore.util.lazy import lazy


class Contents(ABC):
    format: str
    """The format's display name."""
    pipeline: Pipeline
    notes: Sequence[str] = ()
    choices: Sequence[Choice] = ()
    refusal: str | None = None
    """Why text cannot be split, if the files lack the information to do so."""
    config: Mapping[str, object] = {}
    """Settings found in the file that belong in tokenizer_config.json."""
    chat_templates: Mapping[str, str] = {}
    merges_follow_ids = False
    """True where BPE stores no merges: any two tokens join, the lowest resulting id first."""
    made_special: Sequence[str] = ()
    """Tokens that the file stores as ordinary, and that its library makes special by name."""
    published_as: str | None = None
    """The built-in name of a rank file that is exactly its maker's."""

    @abstractmethod
    def read_vocabulary(self) -> Vocabulary: ...

    @abstractmethod
    def build_engine(self) -> Engine: ...

    @abstractmethod
    def to_spec(self) -> Json:
        """The nearest tokenizer.json, as a copy that the caller may change."""

    def quick_bytes(self, ids: Sequence[int]) -> list[bytes] | None:
        """These tokens' bytes, if the format has them all without building the vocabulary."""
        return None

    def why_spec_is_inexact(self) -> str | None:
        return None

    def read_merges(self) -> list[tuple[str, str]]:
        return []

    def iter_merges(self) -> Iterator[Sequence[str]]:
        """The merges as an iterator. A format may override this to avoid building a list."""
        return iter(self.merges)

    def release(self) -> None:  # noqa: B027
        """Free the data that can be read again. Not thread-safe."""

    def read_scores(self) -> NDArray[np.float64] | None:
        return None

    @lazy
    def vocabulary(self) -> Vocabulary:
        return self.read_vocabulary()

    @lazy
    def merges(self) -> list[tuple[str, str]]:
        return self.read_merges()

    @lazy
    def engine(self) -> Engine:
        return self.build_engine()

    @lazy
    def meter(self) -> LossMeter:
        unk_token = self.pipeline.unk_token
        unk_id = None if unk_token is None else self.vocabulary.find(unk_token)
        return LossMeter(self.engine, unk_id)
