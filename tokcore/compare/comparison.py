"""The diff of two tokenizers."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache, partial
from typing import TYPE_CHECKING

from tokcore.catalog import Source, load
from tokcore.compare import profile
from tokcore.compare.losses import losses_of
from tokcore.compare.pipeline_diff import pipeline_diff
from tokcore.compare.proof import find_proof, shortened
from tokcore.compare.report import ComparisonReport, Proof, WeightedSurvival
from tokcore.compare.sections import ProfileDiff, VocabularyDiff
from tokcore.compare.splits import BothSplits, OtherCannotEncode, split_both
from tokcore.compare.token_pairs import Matching, match
from tokcore.compare.verdict import Evidence, judge
from tokcore.errors import TokcoreError, refusing
from tokcore.tokenizer import Tokenizer
from tokcore.util.lazy import lazy
from tokcore.util.text import well_formed

if TYPE_CHECKING:
    from tokcore.corpus import TokenFrequencies
    from tokcore.documents import CorpusSource
    from tokcore.report import Progress


def compare_tokenizers(
    base: Source,
    other: Source,
    texts: Iterable[str] = (),
    presets: Iterable[str] = (),
    examples: int = 10,
    *,
    frequencies: TokenFrequencies | CorpusSource | None = None,
) -> ComparisonReport:
    """How `other` differs from `base`, and whether it can replace it.

    `texts` are split by both. `presets` adds to the usual ones, as in `script:Han`. Kept tokens
    are weighted by use in `frequencies` (saved ones, or a corpus to count), or else in the texts.
    """
    return Comparison(load(base), load(other)).report(texts, presets, examples, frequencies)


class Comparison:
    """Caches what does not depend on the sample text, so that further reports are quick."""

    def __init__(self, base: Tokenizer, other: Tokenizer) -> None:
        self.base, self.other = base, other
        self.matching = match(base, other)
        with refusing(f"{base.name} or {other.name} has a damaged pipeline"):
            self._pipeline = pipeline_diff(self.matching)
            self._losses = losses_of(self.matching)
            self._components = profile.component_diff(self.matching)
        self._ids = profile.id_diff(self.matching)
        self._groups = lru_cache(maxsize=1)(partial(_groups, self.matching))

    def report(
        self,
        texts: Iterable[str] = (),
        presets: Iterable[str] = (),
        examples: int = 10,
        frequencies: TokenFrequencies | CorpusSource | None = None,
    ) -> ComparisonReport:
        if examples < 0:
            raise TokcoreError(f"The number of examples must be 0 or more, not {examples}.")
        groups, vocabulary = self._groups(tuple(_listed(presets, "presets")), examples)
        samples = list(map(well_formed, _listed(texts, "texts")))
        proof, refusal = self._searched
        splits, losses = None, self._losses
        if samples:
            try:
                splits = split_both(self.matching, samples)
            except TokcoreError as error:
                refusal = error
        if splits:
            on_texts = {"base_on_texts": splits.base.loss(), "other_on_texts": splits.other.loss()}
            losses = losses.model_copy(update=on_texts)
            proof = proof or shortened(splits)
        cautions = []
        if isinstance(refusal, OtherCannotEncode) and self.other.can_split:
            losses = losses.model_copy(update={"refusal": str(refusal)})
        elif refusal and not splits:
            cautions.append(f"Splits were not compared. {refusal}")
        components = self._components.model_copy()
        evidence = Evidence(
            self.matching, vocabulary, components, self._ids, self._pipeline, losses, bool(proof)
        )
        return ComparisonReport(
            base=self.base.name,
            other=self.other.name,
            vocabulary=vocabulary,
            components=components,
            profile=groups,
            encoding=splits.encoding_diff() if splits else None,
            verdict=judge(evidence, cautions),
            ids=self._ids,
            pipeline=self._pipeline,
            losses=losses,
            introduced_by_script=profile.introduced_by_script(self.matching),
            proof=proof,
            usage=self._usage(splits) if frequencies is None else self.usage_in(frequencies),
        )

    @lazy
    def _searched(self) -> tuple[Proof | None, TokcoreError | None]:
        """The proof, or why none could be looked for."""
        try:
            for side in (self.base, self.other):
                if not side.can_split:
                    side.encode("")  # raises, with the reason
            return find_proof(self.matching, self._pipeline), None
        except TokcoreError as error:
            return None, error

    def usage_in(
        self, corpus: TokenFrequencies | CorpusSource, progress: Progress | None = None
    ) -> WeightedSurvival:
        """The share kept, weighted by saved frequencies, or by a corpus that is counted now."""
        from tokcore.corpus import token_frequencies

        counted = token_frequencies(corpus, [self.base], progress=progress)
        return profile.usage_diff(self.matching, counted.counts_for(self.base), counted.corpus)

    def _usage(self, splits: BothSplits | None) -> WeightedSurvival | None:
        if splits is None:
            return None
        return profile.usage_diff(self.matching, splits.uses_by_id(), "the sample text")


def _groups(
    matching: Matching, presets: tuple[str, ...], examples: int
) -> tuple[ProfileDiff, VocabularyDiff]:
    groups = profile.profile_diff(matching, presets, examples)
    return groups, profile.vocabulary_diff(matching, examples)


def _listed(strings: Iterable[str], name: str) -> list[str]:
    listed = [strings] if isinstance(strings, str) else list(strings)
    if not all(isinstance(each, str) for each in listed):
        raise TokcoreError(f"{name} must be a list of strings.")
    return listed
