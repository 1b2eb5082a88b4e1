"""How often each token was used: counted once, saved, and reused for trimming and comparing."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, Self

import numpy as np
from pydantic import Field, ValidationError, model_validator

from tokcore.documents.files import FileSource, Upload, find_one_file
from tokcore.documents.frequency_files import FREQUENCIES_MARK, frequencies_file
from tokcore.documents.table import read_lines
from tokcore.errors import TokcoreError
from tokcore.formats import matches_digest
from tokcore.report import Frozen
from tokcore.util.output import write_file
from tokcore.util.suffixes import JSON_SUFFIXES, output_suffix
from tokcore.util.validation import validating

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from tokcore.documents.reader import Corpus
    from tokcore.tokenizer import Tokenizer

_Count = Annotated[int, Field(ge=0, lt=2**62)]


class FrequencyTable(Frozen):
    tokenizer: str
    digest: str
    """The ids mean something only to the tokenizer with this digest."""
    ids: tuple[_Count, ...]
    """The tokens that were used, in ascending order."""
    counts: tuple[_Count, ...]

    @model_validator(mode="after")
    def _columns_agree(self) -> Self:
        if len(self.ids) != len(self.counts) or len(set(self.ids)) != len(self.ids):
            raise ValueError("each id needs one count")
        return self


class TokenFrequencies(Frozen):
    """The token counts of one corpus, under one or more tokenizers."""

    format: Literal["tokcore-token-frequencies"] = "tokcore-token-frequencies"
    version: Literal[1] = 1
    corpus: str
    documents: _Count
    tables: tuple[FrequencyTable, ...]

    def covers(self, tokenizer: Tokenizer) -> bool:
        return self._table_for(tokenizer) is not None

    def _table_for(self, tokenizer: Tokenizer) -> FrequencyTable | None:
        tables = sorted(self.tables, key=lambda table: table.digest != tokenizer.digest)
        return next((t for t in tables if matches_digest(tokenizer.source, t.digest)), None)

    def counts_for(self, tokenizer: Tokenizer) -> NDArray[np.int64]:
        """How often each token was used, indexed by id."""
        table = self._table_for(tokenizer)
        if table is None:
            names = ", ".join(table.tokenizer for table in self.tables)
            raise TokcoreError(
                f"These frequencies were counted with {names}, whose content differs from "
                f"{tokenizer.name}'s. Count the corpus again with that tokenizer."
            )
        counts = np.zeros(tokenizer.vocabulary.max_id + 1, np.int64)
        if max(table.ids, default=0) >= len(counts):
            raise TokcoreError(f"These frequencies hold ids that {tokenizer.name} does not have.")
        counts[list(table.ids)] = table.counts
        return counts

    def to_bytes(self) -> bytes:
        return self.model_dump_json().encode() + b"\n"

    def save(self, path: str | os.PathLike[str]) -> Path:
        output_suffix(path, JSON_SUFFIXES)
        return write_file(Path(path).expanduser(), self.to_bytes())

    @classmethod
    def load(cls, source: FileSource) -> Self:
        name = find_one_file(source).name
        text = "\n".join(read_lines(source))
        if FREQUENCIES_MARK not in text:
            raise TokcoreError(f"{name} is not a file of token frequencies from `tokcore count`.")
        with validating(f"{name} is damaged"):
            try:
                return cls.model_validate_json(text)
            except ValidationError as error:
                if any(fault["loc"] == ("version",) for fault in error.errors()):
                    raise TokcoreError(f"{name} was saved by a newer tokcore: upgrade.") from None
                raise


def saved_frequencies(corpus: Corpus) -> TokenFrequencies | None:
    """The frequencies, where those were given in place of a corpus."""
    if not (saved := frequencies_file(corpus)):
        return None
    return TokenFrequencies.load(saved if isinstance(saved, Upload) else saved.name)
