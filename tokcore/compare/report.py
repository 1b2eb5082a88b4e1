"""The comparison of two tokenizers: trimbed's six sections, then the verdict and its evidence."""

from collections.abc import Collection
from typing import Any, ClassVar, Literal

from pydantic import Field

from tokcore.compare.sections import (
    ComponentDiff,
    EncodingDiff,
    GroupDiff,
    Presence,
    ProfileDiff,
    VocabularyDiff,
)
from tokcore.report import Frozen, Report
from tokcore.tokenizer import Loss
from tokcore.vocabulary.categories import TokenGroup
from tokcore.vocabulary.token_text import ShownTokens

VerdictKind = Literal[
    "identical",
    "same_vocabulary",
    "extended",
    "trimmed",
    "trimmed_and_extended",
    "broken",
    "rebuilt",
]


class Verdict(Frozen):
    kind: VerdictKind
    headline: str
    embeddings: str
    """What follows for a model that was trained with the base."""
    stored_ids: str
    """What follows for ids that the base made."""
    problems: list[str]
    """What broke; for another vocabulary, what it lacks."""
    cautions: list[str]
    """What did not break anything, but should be known."""
    changes: list[str] = Field(default_factory=list)
    """For an edit or a conversion, the stages that changed, the most harmful first."""


class IdDiff(Frozen):
    unchanged: int
    """Shared tokens with the same id in both."""
    moved: int
    reassigned: int
    """Ids of the base that mean another token in the other."""
    base_embedding_rows: int
    """The highest id, plus one."""
    other_embedding_rows: int


class SettingChange(Frozen):
    name: str
    base: str
    other: str


class StageDiff(Frozen):
    stage: str
    status: Presence
    summary: str
    changes: list[SettingChange] = Field(default_factory=list)
    """Every setting that differs; of merges, scores and added tokens, some examples."""
    follows_vocabulary: bool = False
    """It differs only as removing and adding tokens requires."""

    @property
    def differs(self) -> bool:
        return self.status not in ("identical", "absent")


class Losses(Frozen):
    """What the other lacks, beyond the added tokens that `components` lists."""

    byte_values: list[int]
    """Bytes that had a token of their own and have none now."""
    unk_token: str | None
    """The base's unknown token, if it is gone or no longer serves as that."""
    characters: int
    """Characters that had a token, and that the other has neither a token nor bytes for."""
    character_examples: list[str]
    dangling_merges: int
    """New faults: merges whose parts or result are gone."""
    dangling_examples: list[str]
    stale_ids: list[str]
    """New faults: tokens that the post-processor or padding adds under a wrong id."""
    space_token: str | None = None
    """The base's token for a space, such as `▁`, if the other needs one and has none."""
    demoted_tokens: list[str] = Field(default_factory=list)
    """Special tokens that keep their id, and are no longer special."""
    refusal: str | None = None
    """Why the other cannot encode, where the base can."""
    base_on_texts: Loss | None = None
    other_on_texts: Loss | None = None

    @property
    def loses_more_text(self) -> bool:
        base, other = self.base_on_texts, self.other_on_texts
        return base is not None and other is not None and other.share > base.share


class Proof(Frozen):
    """A short text that the two split differently."""

    text: str
    base: ShownTokens
    other: ShownTokens


class WeightedSurvival(Frozen):
    """Survival where each of the base's tokens counts as often as it is used."""

    source: str
    overall: GroupDiff
    scripts: list[GroupDiff]


class ComparisonReport(Report):
    """Counts and percentages refer to the base vocabulary."""

    layout: ClassVar[str] = "tokcore.render.reports.comparison"
    main_table: ClassVar[str] = "profile.scripts"

    base: str
    other: str
    vocabulary: VocabularyDiff
    components: ComponentDiff
    profile: ProfileDiff
    encoding: EncodingDiff | None
    """Null without texts, or where one of the two cannot split."""
    verdict: Verdict
    ids: IdDiff
    pipeline: list[StageDiff]
    losses: Losses
    introduced_by_script: list[TokenGroup]
    proof: Proof | None
    """Null where none was found, or where one of the two cannot split."""
    usage: WeightedSurvival | None

    def differs_beyond(self, stages: Collection[str] = ()) -> bool:
        """Whether the two differ in anything but these stages of the pipeline."""
        if self.verdict.kind != "same_vocabulary":
            return self.verdict.kind != "identical"
        changed = {diff.stage for diff in self.pipeline if diff.differs}
        return not (changed and changed <= set(stages))

    def model_post_init(self, context: Any, /) -> None:
        losses = self.losses
        gone = any([losses.byte_values, losses.unk_token, losses.dangling_merges])
        gone = gone or any([losses.space_token, losses.demoted_tokens])
        needed_by_texts = losses.loses_more_text and self.vocabulary.removed
        self.components._further_break = bool(gone or needed_by_texts)
