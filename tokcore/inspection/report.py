"""What is in one tokenizer, and whether it is sound."""

from typing import ClassVar

import numpy as np
from pydantic import Field

from tokcore.catalog import Source, load, title
from tokcore.errors import TokcoreError, refusing
from tokcore.inspection.edit_base import base_of, saved_base
from tokcore.inspection.explanation import Explanation, explain_split
from tokcore.inspection.health import CANNOT_SPLIT, HealthCheck, check_files, check_on_text
from tokcore.report import Frozen, Progress, Report
from tokcore.tokenizer import Kind, Tokenizer
from tokcore.tokenizer.settings import settings_of, token_roles
from tokcore.tokenizer.spelling import show_bytes
from tokcore.util.text import check_text
from tokcore.util.wording import counted
from tokcore.vocabulary.categories import Rows, TokenGroup, traits_of
from tokcore.vocabulary.merge_order import stores_merges
from tokcore.vocabulary.search import search_vocabulary
from tokcore.weights.reports import Indicator, UnderTrainedToken
from tokcore.weights.sources import WeightsSource, open_model
from tokcore.weights.under_trained import Candidates, find_under_trained

KIND_NAMES = tuple(kind.name.lower().replace("_", " ") for kind in Kind)
LONGEST_COUNTED = 16


class Stage(Frozen):
    name: str
    steps: list[str]


class TokenEntry(Frozen):
    id: int
    token: str
    """As stored."""
    text: str
    kind: str
    script: str
    roles: list[str]
    """What the config calls it, such as `eos_token`."""


class Search(Frozen):
    query: str
    script: str | None
    found: int
    tokens: list[TokenEntry]
    """The best of those found."""


class InspectionReport(Report):
    layout: ClassVar[str] = "tokcore.render.reports.inspection"
    main_table: ClassVar[str] = "health"

    tokenizer: str
    format: str
    digest: str
    model_type: str
    byte_level: bool
    byte_fallback: bool
    unk_token: str | None
    vocab_size: int
    max_id: int
    merges: int | None
    """Null where the files store none."""
    chat_templates: list[str]
    notes: list[str]
    pipeline: list[Stage]
    added_tokens: list[TokenEntry]
    """Special and ordinary ones."""
    scripts: list[TokenGroup]
    categories: list[TokenGroup]
    lengths: list[TokenGroup]
    """Ordinary tokens by their characters, without the space that starts a word."""
    health: list[HealthCheck]
    base: str | None = None
    """For an edit, the tokenizer that it was made from."""
    search: Search | None = None
    explanation: Explanation | None = None
    under_trained: list[UnderTrainedToken] = Field(default_factory=list)
    """Candidates, the likeliest first."""
    indicator: Indicator | None = None
    """How they were scored; null if no weights were given."""

    @property
    def ok(self) -> bool:
        return all(check.status != "failed" for check in self.health)

    @property
    def has_new_failures(self) -> bool:
        """Whether a check fails on something that the base does not have."""
        return any(c.status == "failed" and not c.failure_is_inherited for c in self.health)

    @property
    def headline(self) -> str:
        kind = f"{'byte-level ' * self.byte_level}{self.model_type}"
        opening = f"{title(self.tokenizer)} is a {kind} tokenizer of {self.vocab_size:,} tokens."
        return " ".join(filter(None, [opening, self._health_sentence, self._base_sentence]))

    @property
    def _health_sentence(self) -> str:
        failed, warned = (
            [check.title.lower() for check in self.health if check.status == status]
            for status in ("failed", "warning")
        )
        if failed:
            return f"It fails {counted(len(failed), 'check')}: {', '.join(failed)}."
        if any(check.summary == CANNOT_SPLIT for check in self.health):
            return "It cannot split text yet, so only its files were checked."
        if warned:
            warnings = counted(len(warned), "warning")
            return f"No check fails, but it has {warnings}: {', '.join(warned)}."
        return "It passes every check."

    @property
    def _base_sentence(self) -> str:
        if self.base is None or not any(check.has_faults for check in self.health):
            return ""
        if new := [check.title.lower() for check in self.health if check.has_new_faults]:
            return f"Faults that {title(self.base)} does not have: {', '.join(new)}."
        return f"Every fault is inherited from {title(self.base)}; the edit added none."


def inspect_tokenizer(
    tokenizer: Source,
    text: str | None = None,
    *,
    weights: WeightsSource | None = None,
    base: Source | None = None,
    search: str | None = None,
    script: str | None = None,
    limit: int = 50,
    explain: str | None = None,
    progress: Progress | None = None,
) -> InspectionReport:
    """Pipeline, vocabulary and health. `search` and `script` find tokens; `explain` traces a word.

    With `weights`, a model's folder or Hub id, it lists candidates for under-trained tokens.
    `base` is what an edit was made from, to tell inherited faults from new ones. It is found by
    itself for an `Editor`'s result, and for a saved edit of a built-in or Hub tokenizer.
    """
    source, tokenizer, text = tokenizer, load(tokenizer), check_text(text or "")
    original = base_of(tokenizer) or saved_base(source) if base is None else load(base)
    found = find_tokens(tokenizer, search or "", script, limit) if search or script else None
    explanation = explain_split(tokenizer, explain) if explain else None
    files = None if weights is None else open_model(weights)
    candidates = find_under_trained(tokenizer, files, progress) if files else None
    report = with_text(describe(tokenizer, progress, original), tokenizer, text, original)
    report = with_candidates(report, candidates)
    return report.model_copy(update={"search": found, "explanation": explanation})


def describe(
    tokenizer: Tokenizer, progress: Progress | None = None, base: Tokenizer | None = None
) -> InspectionReport:
    """The parts of the report that need no text."""
    with refusing(f"{tokenizer.name} has a damaged pipeline"):
        stages = settings_of(tokenizer.pipeline)
        unk_token = str(tokenizer.pipeline.unk_token or "") or None
    pipeline, vocabulary, traits = tokenizer.pipeline, tokenizer.vocabulary, traits_of(tokenizer)
    added = np.flatnonzero(np.isin(vocabulary.kinds, [Kind.SPECIAL, Kind.ADDED]))
    return InspectionReport(
        tokenizer=tokenizer.name,
        format=tokenizer.format,
        digest=tokenizer.digest,
        model_type=pipeline.model_type,
        byte_level=pipeline.byte_level,
        byte_fallback=pipeline.byte_fallback,
        unk_token=unk_token,
        vocab_size=tokenizer.vocab_size,
        max_id=vocabulary.max_id,
        merges=len(tokenizer.merges) if stores_merges(tokenizer) else None,
        chat_templates=list(tokenizer.chat_templates),
        notes=list(tokenizer.notes),
        pipeline=[Stage(name=name, steps=list(map(str, steps))) for name, steps in stages.items()],
        added_tokens=_entries(tokenizer, added),
        scripts=traits.scripts.groups(),
        categories=traits.categories.groups(),
        lengths=_lengths(tokenizer),
        health=check_files(tokenizer, progress, base),
        base=base.name if base else None,
    )


def with_text(
    report: InspectionReport, tokenizer: Tokenizer, text: str, base: Tokenizer | None = None
) -> InspectionReport:
    health = [*report.health, *check_on_text(tokenizer, text, base)]
    return report.model_copy(update={"health": health})


def with_candidates(report: InspectionReport, found: Candidates | None) -> InspectionReport:
    if found is None:
        return report
    return report.model_copy(update={"under_trained": found.tokens, "indicator": found.indicator})


def find_tokens(tokenizer: Tokenizer, query: str, script: str | None, limit: int) -> Search:
    if limit < 0:
        raise TokcoreError(f"The limit must be 0 or more, not {limit}.")
    rows = search_vocabulary(tokenizer, query, script)
    return Search(
        query=query, script=script, found=len(rows), tokens=_entries(tokenizer, rows[:limit])
    )


def _entries(tokenizer: Tokenizer, rows: Rows) -> list[TokenEntry]:
    vocabulary, roles = tokenizer.vocabulary, token_roles(tokenizer.config)
    return [
        TokenEntry(
            id=int(vocabulary.ids[row]),
            token=vocabulary.spellings[row],
            text=show_bytes(vocabulary.token_bytes[row]),
            kind=KIND_NAMES[vocabulary.kinds[row]],
            script=script,
            roles=[role for role, token in roles.items() if token == vocabulary.spellings[row]],
        )
        for row, script in zip(
            rows.tolist(), traits_of(tokenizer).scripts.column(rows), strict=True
        )
    ]


def _lengths(tokenizer: Tokenizer) -> list[TokenGroup]:
    vocabulary, traits = tokenizer.vocabulary, traits_of(tokenizer)
    marked = np.fromiter((data[:1] == b" " for data in vocabulary.token_bytes), np.bool_)
    lengths = (traits.lengths - marked)[traits.is_text & (vocabulary.kinds == Kind.NORMAL)]
    counts = np.bincount(np.clip(lengths, 1, LONGEST_COUNTED)).tolist()
    return [
        TokenGroup(name=f"{length}{'+' * (length == LONGEST_COUNTED)}", tokens=tokens)
        for length, tokens in enumerate(counts[1:], 1)
    ]
