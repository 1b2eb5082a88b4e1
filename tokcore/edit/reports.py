"""Reports on steps, whole edits and size curves."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Annotated, ClassVar, Literal, Self

from pydantic import Field

from tokcore.edit.tables import step_columns, token_columns
from tokcore.report import Frozen, Report
from tokcore.tokenizer.loss import Loss
from tokcore.util.tables import Tables
from tokcore.util.wording import counted, listed, rough_percent
from tokcore.vocabulary.group_titles import script_title
from tokcore.weights.reports import SavedModel

REMOVED = "Removed"

WordForm = Literal["after a space", "without a space", "capitalised"]
LimitCause = Literal["dropped", "cut_at_marks", "one_token_a_word"]


class WordForms(Frozen):
    """The forms in which an added word is one token, and those in which it is not."""

    word: str
    covered: tuple[WordForm, ...]
    not_covered: tuple[WordForm, ...]


class LeftOut(Frozen):
    token: str
    """As it was given."""
    reason: str


class StageLimit(Frozen):
    """A stage before the model that limits what new tokens can do for a corpus."""

    cause: LimitCause
    share: Annotated[float, Field(ge=0, le=1)]
    """The share of characters affected; for `one_token_a_word`, of tokens still to be saved."""
    scripts: tuple[str, ...] = ()
    """The scripts whose marks are affected."""

    @property
    def applies_at_any_size(self) -> bool:
        return self.cause != "one_token_a_word"

    @property
    def explanation(self) -> str:
        share = rough_percent(self.share)
        names = listed(map(script_title, self.scripts))
        fix = f" First apply “Keep a script's marks” (--keep-marks) to {names}." if names else ""
        if self.cause == "dropped":
            return (
                f"The normalizer drops {share} of the corpus's characters. New tokens cannot "
                f"bring them back, and token counts leave them out.{fix}"
            )
        if self.cause == "cut_at_marks":
            return (
                f"The pre-tokenizer cuts words at combining marks, which are {share} of the "
                f"corpus's characters. No token crosses a cut, so more text will not help.{fix}"
            )
        saving = f"at most {share}" if self.share else "nothing"
        return (
            "Nearly every word is already one token, and the pre-tokenizer and the vocabulary's "
            "rules "
            f"allow no longer ones. More tokens would save {saving}."
        )


class Change(Report):
    """What one step did. Tokens are spelt as stored."""

    layout: ClassVar[str] = "tokcore.render.reports.edit"
    main_table: ClassVar[str] = "tokens"

    action: str
    """What was asked for."""
    size_before: int
    size_after: int
    byte_level: bool = False
    """Whether tokens are stored in the byte alphabet, as `Ġthe` is."""
    removed: tuple[str, ...] = ()
    """Every token that is gone, the stranded ones included."""
    stranded: tuple[str, ...] = ()
    """Not asked for, but removed because no merge builds them any more."""
    kept_structural: tuple[str, ...] = ()
    """Asked for, but kept because encoding needs them."""
    added: tuple[str, ...] = ()
    """Every new token in id order, the intermediate ones included."""
    intermediate: tuple[str, ...] = ()
    """Not asked for, but needed to build a new token. Text that holds one may split differently."""
    affected_words: tuple[str, ...] = ()
    """Common words that were not asked for, and that the intermediate pieces split differently."""
    word_forms: tuple[WordForms, ...] = ()
    """For each token that was given as a word."""
    left_out: tuple[LeftOut, ...] = ()
    """Asked for, but not added."""
    stages_changed: tuple[str, ...] = ()
    merges_removed: int = 0
    merges_added: int = 0
    ranked_by: str | None = None
    """What decided which tokens are rare."""
    coverage: float | None = None
    """The share of the corpus's token occurrences whose token is kept."""
    notes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()

    @property
    def changes_anything(self) -> bool:
        merges = self.merges_removed or self.merges_added
        return bool(self.removed or self.added or merges or self.stages_changed)

    def _tables(self) -> Tables:
        return super()._tables() | {"tokens": lambda: token_columns([self])}

    def groups(self) -> list[tuple[str, Sequence[str]]]:
        """Each token once, under what happens to it."""
        stranded, on_the_way = set(self.stranded), set(self.intermediate)
        return [
            ("Always kept", self.kept_structural),
            (REMOVED, [token for token in self.removed if token not in stranded]),
            ("Stranded, so removed", self.stranded),
            ("Added", [token for token in self.added if token not in on_the_way]),
            ("Intermediate piece", self.intermediate),
        ]

    @property
    def summary(self) -> str:
        """The effect, as a clause."""
        effects = [
            f"{verb} {counted(count, noun)}"
            for verb, count, noun in (
                ("removes", len(self.removed), "token"),
                ("adds", len(self.added), "token"),
                ("removes", 0 if self.removed else self.merges_removed, "merge"),
                ("adds", 0 if self.added else self.merges_added, "merge"),
            )
            if count
        ]
        if self.stranded:
            part = "all" if len(self.stranded) == len(self.removed) else f"{len(self.stranded):,}"
            effects[0] += f" ({part} of them because BPE can no longer build them)"
        if on_the_way := set(self.intermediate).intersection(self.added):
            effects[0] += f" ({len(on_the_way):,} of them only to build the others)"
        effects += [f"changes the {stage}" for stage in self.stages_changed]
        return listed(effects) or "changes nothing"


class TextEffect(Frozen):
    """One text's tokens before and after."""

    tokens_before: int
    tokens_after: int
    lost_before: int
    """Characters that are unknown or dropped."""
    lost_after: int
    characters: int
    """Without white space."""

    @classmethod
    def of(cls, before_and_after: Sequence[tuple[int, Loss]]) -> Self:
        tokens = [count for count, _ in before_and_after]
        lost = [loss.unknown_characters + loss.dropped_characters for _, loss in before_and_after]
        return cls(
            tokens_before=tokens[0],
            tokens_after=tokens[1],
            lost_before=lost[0],
            lost_after=lost[1],
            characters=before_and_after[0][1].characters,
        )


class CurvePoint(Frozen):
    size: int
    tokens: int
    """Tokens on the held-out text."""
    unknown_tokens: int
    lossy: bool
    lost_share: float | None = None
    """Of the characters: unknown or dropped."""


class SizeCurve(Report):
    """Tokens on held-out text against vocabulary size."""

    layout: ClassVar[str] = "tokcore.render.reports.size_curve"
    main_table: ClassVar[str] = "points"

    tokenizer: str
    kind: Literal["trim", "extend"]
    held_out_characters: int
    current: CurvePoint
    points: tuple[CurvePoint, ...]
    """By size, the current one among them."""
    limits: tuple[StageLimit, ...] = ()

    def amount(self, size: int) -> int:
        """What to ask for to get this size: a trim takes the size, an extension the difference."""
        return size if self.kind == "trim" else size - self.current.size


class EditReport(Report):
    """All the steps so far."""

    layout: ClassVar[str] = "tokcore.render.reports.edit"
    main_table: ClassVar[str] = "changes"

    tokenizer: str
    size_before: int
    size_after: int
    moved_ids: int
    """How many kept tokens have a new id."""
    changes: tuple[Change, ...]
    notes: tuple[str, ...] = ()
    effect: TextEffect | None = None
    saved_to: str | None = None
    model: SavedModel | None = None
    """The model that `save_model` wrote for these steps."""

    def _tables(self) -> Tables:
        return super()._tables() | {
            "changes": lambda: step_columns(self.changes),
            "tokens": lambda: token_columns(self.changes),
        }


def quoted(tokens: Sequence[str], limit: int = 3) -> str:
    """The first few tokens in quotes, for a message."""
    short = (token if len(token) <= 40 else token[:39] + "…" for token in tokens[:limit])
    # Backslashes are not doubled, so that a token reads as it was typed.
    shown = [repr(token).replace("\\\\", "\\") for token in short]
    return listed(shown, total=len(tokens), last=", ")
