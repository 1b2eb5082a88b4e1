"""The Editor: one method for each kind of step."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from pydantic import BaseModel

from tokcore.corpus import TokenFrequencies
from tokcore.documents import CorpusSource
from tokcore.documents.sampling import sample_texts
from tokcore.edit import curves, extension, steps, under_trained
from tokcore.edit.arguments import (
    Merges,
    Tokens,
    Vocab,
    as_merges,
    as_tokens,
    shared_merges,
    shared_tokens,
)
from tokcore.edit.history import History
from tokcore.edit.overlap import overlap_fields
from tokcore.edit.reports import Change, SizeCurve
from tokcore.edit.steps import Characters, Form, Merge
from tokcore.edit.token_usage import count_uses
from tokcore.report import Progress
from tokcore.weights.sources import WeightsSource
from tokcore.weights.under_trained import find_under_trained


class Editor(History):
    """Edits a tokenizer: ours, its source, or an object of `tokenizers` or `transformers`.

    Tokens may be written as plain text (` the`) or as stored (`Ġthe`). Each edit gives a `Change`.
    Structural tokens are always kept, and a deletion also removes the tokens that it strands.
    """

    revision: steps.Revision = steps.LATEST_REVISION
    """The rules for new steps. Only a preview that came with an old link needs earlier ones."""

    def delete_k_least_frequent_tokens(
        self,
        k: int,
        exclude: Tokens = (),
        corpus: CorpusSource | TokenFrequencies | None = None,
        *,
        characters: Characters = "none",
        progress: Progress | None = None,
    ) -> Change:
        """Delete exactly k, the rarest first among those that no kept token is merged from."""
        counts = None if corpus is None else count_uses(self.version, corpus, progress)
        return self._do(
            steps.DeleteRarest,
            k=k,
            exclude=as_tokens(exclude),
            characters=characters,
            counts=counts,
        )

    def delete_tokens(self, tokens: Tokens, *, form: Form = "auto") -> Change:
        """Delete these, with no matching of substrings."""
        return self._do(steps.DeleteTokens, tokens=as_tokens(tokens), form=form)

    def delete_unwanted_tokens(self, tokens: Tokens, *, form: Form = "auto") -> Change:
        """Delete these and every token that contains one."""
        return self._do(steps.DeleteContaining, tokens=as_tokens(tokens), form=form)

    def delete_scripts(self, scripts: Tokens) -> Change:
        """Delete the tokens that are written in these Unicode scripts, such as `Cyrillic`."""
        return self._do(steps.DeleteScripts, scripts=as_tokens(scripts))

    def delete_pattern(self, pattern: str, *, stored: bool = False) -> Change:
        """Delete the tokens whose text, or stored spelling, holds a match of this expression."""
        return self._do(steps.DeletePattern, pattern=pattern, stored=stored)

    def delete_overlaps(self, vocab: Vocab) -> Change:
        """Delete what another vocabulary also has."""
        return self._do(steps.DeleteOverlap, **overlap_fields(self.version, vocab))

    def delete_under_trained(
        self,
        weights: WeightsSource | None = None,
        limit: int | None = None,
        *,
        progress: Progress | None = None,
    ) -> Change:
        """Delete the candidates that Inspect lists, or the `limit` likeliest of them.

        Those that common words are merged from stay, and so do single characters.
        """
        candidates = find_under_trained(self.source, self.open_weights(weights), progress)
        return self.apply(under_trained.step_for(self.version, candidates, limit))

    def delete_inappropriate_merges(self, vocab: Vocab) -> Change:
        """Delete the merges whose parts or result are not in that vocabulary."""
        return self._do(steps.DeleteMerges, **overlap_fields(self.version, vocab))

    def add_tokens(
        self,
        tokens: Tokens,
        *,
        as_words: bool = False,
        skip_refused: bool = False,
        form: Form = "auto",
    ) -> Change:
        """Add these to the model, with their merges; `as_words` adds each one after a space."""
        return self._do(
            steps.AddTokens,
            tokens=as_tokens(tokens),
            as_words=as_words,
            skip_refused=skip_refused,
            form=form,
        )

    def add_merges(self, merges: Merges) -> Change:
        """Add these after the existing merges, and their results as tokens."""
        return self._do(steps.AddMerges, merges=as_merges(merges))

    def keep_marks(self, scripts: Tokens) -> Change:
        """Make the normalizer and pre-tokenizer keep these scripts' marks in their words."""
        return self._do(steps.KeepMarks, scripts=as_tokens(scripts))

    def get_overlapping_tokens(self, vocab: Vocab) -> list[str]:
        """The tokens that another vocabulary also has, as stored here and in id order."""
        return shared_tokens(self.version, vocab)

    def get_overlapping_merges(self, merges: Merges) -> list[Merge]:
        """The merges that are also among these, as pairs and in order of rank."""
        return shared_merges(self.version, merges)

    def trim_to_corpus(
        self,
        corpus: CorpusSource | TokenFrequencies,
        size: int | None = None,
        coverage: float | None = None,
        *,
        keep: Tokens = (),
        characters: Characters = "all",
        progress: Progress | None = None,
    ) -> Change:
        """Keep `size` tokens, or those that cover a share of the corpus: by default all of it."""
        return self._do(
            steps.Trim,
            size=size,
            coverage=coverage,
            keep=as_tokens(keep),
            characters=characters,
            counts=count_uses(self.version, corpus, progress),
        )

    def extend_from_corpus(
        self, corpus: CorpusSource, count: int, *, progress: Progress | None = None
    ) -> Change:
        """Add the `count` tokens that more BPE training on the corpus gives."""
        texts = sample_texts(corpus, progress)
        return self.apply(extension.learn(self.version, texts, count, progress, self.revision))

    def trim_curve(
        self,
        corpus: CorpusSource,
        sizes: Sequence[int] = (),
        *,
        keep: Tokens = (),
        characters: Characters = "all",
        progress: Progress | None = None,
    ) -> SizeCurve:
        """Tokens on a held-out part of the corpus, after a trim on the rest to each size."""
        texts = sample_texts(corpus, progress)
        with steps.checked():
            step = steps.Trim(keep=as_tokens(keep), characters=characters, counts={})
        return curves.trim_curve(self.version, texts, step, sizes, progress)

    def extend_curve(
        self, corpus: CorpusSource, counts: Sequence[int] = (), *, progress: Progress | None = None
    ) -> SizeCurve:
        """Tokens on a held-out part of the corpus, after learning each count from the rest."""
        texts = sample_texts(corpus, progress)
        return curves.extend_curve(self.version, texts, counts, progress, self.revision)

    def _do(self, kind: type[BaseModel], **fields: object) -> Change:
        if issubclass(kind, steps.TypedStep):
            fields["revision"] = self.revision
        with steps.checked():
            step: Any = kind(**fields)
        return self.apply(step)
