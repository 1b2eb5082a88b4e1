"""A tokenizer as it is after some number of steps."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from tokcore.edit.draft import Draft, Rows
from tokcore.edit.merge_graph import parts_of
from tokcore.edit.reports import quoted
from tokcore.edit.spelling import SpellingConverter
from tokcore.edit.steps import Form
from tokcore.errors import TokcoreError
from tokcore.formats import from_spec
from tokcore.tokenizer import Tokenizer
from tokcore.util.lazy import lazy
from tokcore.util.masks import Mask
from tokcore.vocabulary.merge_table import MergeTable, remember_merges
from tokcore.vocabulary.structural import structural_mask
from tokcore.vocabulary.token_labels import SPACE


@dataclass(frozen=True, eq=False)
class Version:
    name: str
    base: Draft
    """The draft before the first step."""
    draft: Draft
    converter: SpellingConverter
    chat_templates: Mapping[str, str]
    source: Tokenizer | None = None
    """The loaded tokenizer, which is reused until the first step."""

    def changed_to(self, draft: Draft) -> Version:
        same_words = draft.pipeline.input_steps == self.draft.pipeline.input_steps
        converter = self.converter if same_words else SpellingConverter(draft)
        return replace(self, draft=draft, converter=converter, source=None)

    @lazy
    def vocabulary_digest(self) -> str:
        return hashlib.sha256("\0".join(self.draft.spellings).encode()).hexdigest()[:16]

    @lazy
    def tokenizer(self) -> Tokenizer:
        if self.source is not None:
            return self.source
        draft = self.draft
        tokenizer = from_spec(self.name, draft.to_spec(), draft.sized_config, self.chat_templates)
        remember_merges(tokenizer, MergeTable(draft.spellings, draft.merges))
        return tokenizer

    @lazy
    def structural(self) -> Mask:
        """Mask of the tokens that edits must keep."""
        draft = self.draft
        return structural_mask(draft.pipeline, draft.config, draft.spellings, draft.ids)

    @property
    def never_rare(self) -> Mask:
        """Mask of the tokens that a trim keeps: structural ones, and those that a step added."""
        return self.structural | (self.draft.source_ids < 0)

    @lazy
    def single_characters(self) -> Mask:
        draft = self.draft
        lengths = np.fromiter(map(len, draft.spellings), np.int64, len(draft))
        short = np.flatnonzero(lengths <= 1 + len(draft.prefix) + len(draft.suffix)).tolist()
        return draft.mask([row for row in short if len(draft.symbols(draft.spellings[row])) == 1])

    @lazy
    def parts(self) -> Rows:
        return parts_of(self.draft)

    def mask_of(self, spellings: Iterable[str]) -> Mask:
        """Mask of these tokens. Those that the vocabulary lacks are ignored."""
        wanted = set(spellings).__contains__
        return np.fromiter(map(wanted, self.draft.spellings), bool, len(self.draft))

    def aligned(self, mask: Mask) -> Mask:
        """Convert a mask over the built tokenizer's vocabulary to a mask over the draft."""
        return np.isin(self.draft.ids, self.tokenizer.vocabulary.ids[mask])

    def find(self, token: str, form: Form = "auto") -> str | None:
        """The stored spelling of a token as the user wrote it."""
        known = self.draft.row_of
        return next((s for s in self.converter.readings(token, form) if s in known), None)

    def require(self, tokens: Sequence[str], form: Form = "auto") -> list[str]:
        found = [self.find(token, form) for token in tokens]
        if missing := [t for t, spelling in zip(tokens, found, strict=True) if spelling is None]:
            word = missing[0].strip().removeprefix(SPACE)
            close = [t for t in (f" {word}", word, word.lower()) if self.find(t) is not None]
            hint = f" Did you mean {quoted(close[:1])}?" if close else ""
            raise TokcoreError(f"The vocabulary has no token {quoted(missing)}.{hint}")
        return [spelling for spelling in found if spelling is not None]

    def require_merges(self) -> None:
        if self.draft.model_type != "BPE":
            raise TokcoreError(f"Only BPE has merges, and this is {self.draft.model_type}.")
