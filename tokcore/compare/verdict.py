"""The verdict of a comparison, and what it means for embeddings and stored ids."""

from collections.abc import Sequence
from dataclasses import dataclass

from tokcore.catalog import title
from tokcore.compare.lineage import opens_as_trim
from tokcore.compare.reasons import changes_of, problems_of
from tokcore.compare.report import IdDiff, Losses, StageDiff, Verdict, VerdictKind
from tokcore.compare.sections import ComponentDiff, VocabularyDiff
from tokcore.compare.token_pairs import Matching
from tokcore.util.lazy import lazy
from tokcore.util.wording import counted, listed
from tokcore.vocabulary.quoting import lone_character


@dataclass(frozen=True)
class Evidence:
    matching: Matching
    vocabulary: VocabularyDiff
    components: ComponentDiff
    ids: IdDiff
    pipeline: Sequence[StageDiff]
    losses: Losses
    splits_differ: bool

    @lazy
    def removed(self) -> int:
        return int(self.matching.lost.sum())

    @lazy
    def introduced(self) -> int:
        return int(self.matching.gained.sum())

    @lazy
    def changes(self) -> list[str]:
        if not self.matching.related:
            return []
        changes = changes_of(self.matching, self.pipeline)
        if not (changes or self.removed or self.introduced) and self.splits_differ:
            return ["The settings are equal, but the two libraries split some text differently."]
        return changes


def judge(evidence: Evidence, cautions: Sequence[str] = ()) -> Verdict:
    problems = problems_of(evidence.components, evidence.losses)
    kind = "broken" if problems and evidence.matching.related else _kind(evidence)
    return Verdict(
        kind=kind,
        headline=_headline(kind, evidence, problems),
        embeddings=_embeddings(evidence),
        stored_ids=_stored_ids(evidence),
        problems=problems,
        cautions=[*_cautions(kind, evidence), *cautions],
        changes=evidence.changes,
    )


def _kind(evidence: Evidence) -> VerdictKind:
    matching = evidence.matching
    if not evidence.removed and not evidence.ids.moved:
        if evidence.introduced:
            return "extended"
        return "same_vocabulary" if evidence.changes else "identical"
    if not (evidence.removed and matching.related):
        return "rebuilt"
    if matching.ordinary_in_order:
        return "trimmed_and_extended" if evidence.introduced else "trimmed"
    return "trimmed_and_extended" if opens_as_trim(matching) else "rebuilt"


def _headline(kind: VerdictKind, evidence: Evidence, problems: Sequence[str]) -> str:
    vocabulary, related = evidence.vocabulary, evidence.matching.related
    base, other = title(evidence.matching.base.name), title(evidence.matching.other.name)
    part = f"{vocabulary.shared:,} of the" if evidence.removed else "all"
    kept = f"{part} {vocabulary.base_size:,} tokens of {base}"
    added = f" and adds {evidence.introduced:,}" if evidence.introduced else ""
    match kind:
        case "identical":
            return f"Identical: {other} has the same tokens, ids and pipeline as {base}."
        case "same_vocabulary":
            return f"{other} has the same tokens as {base}, but differs. {evidence.changes[0]}"
        case "extended":
            return f"Extended: {other} keeps every id of {base}{added}."
        case "trimmed":
            return f"A clean trim: {other} keeps {kept}, in the same order."
        case "trimmed_and_extended":
            return f"A trim with additions: {other} keeps {kept}{added}."
        case "broken":
            return f"Broken: {other} cannot replace {base}. {_worst(evidence, problems)}"
    if related:
        ids = f"{evidence.ids.moved:,} have new ids" if evidence.ids.moved else "No id has moved"
        return f"Rebuilt: {other} keeps {kept}{added}. {ids}."
    return f"Rebuilt: {other} is a different vocabulary. It has {kept}{added}."


def _worst(evidence: Evidence, problems: Sequence[str]) -> str:
    """With no token removed, lost text and errors are the result of a changed stage."""
    losses = evidence.losses
    symptoms = bool(losses.refusal) + losses.loses_more_text
    only_symptoms = len(problems) == symptoms and not evidence.removed
    return evidence.changes[0] if only_symptoms and evidence.changes else problems[0]


def _cautions(kind: VerdictKind, evidence: Evidence) -> list[str]:
    losses = evidence.losses
    cautions = [] if kind == "same_vocabulary" else [*evidence.changes]
    if fillers := evidence.vocabulary.introduced - evidence.introduced:
        cautions.append(f"It pads the vocabulary with {counted(fillers, 'unused token')}.")
    if losses.characters:
        examples = listed(map(lone_character, losses.character_examples), 8, losses.characters)
        cautions.append(
            f"It has no token for {counted(losses.characters, 'character')} that the base has "
            f"({examples}). In a text, they become unknown or are dropped."
        )
    return cautions


def _embeddings(evidence: Evidence) -> str:
    vocabulary, ids = evidence.vocabulary, evidence.ids
    new = f"{counted(evidence.introduced, 'new row')}"
    if not evidence.matching.related:
        return (
            f"Existing embeddings do not fit. The id map carries over {vocabulary.shared:,} rows, "
            "but text is split differently, so the model needs retraining."
        )
    if ids.moved:
        action = "must be rearranged with the id map"
    elif ids.other_embedding_rows < ids.base_embedding_rows:
        action = f"stay in place, and can be cut to {ids.other_embedding_rows:,} rows"
    else:
        action = "stay in place" if evidence.introduced else "fit as they are"
    training = f"; {new} must be trained" if evidence.introduced else ""
    return f"Existing embeddings {action}{training}."


def _stored_ids(evidence: Evidence) -> str:
    ids = evidence.ids
    if not ids.moved and not evidence.removed:
        same = not evidence.introduced and not evidence.changes
        return "Stored ids stay valid" + ("." if same else ", but new text may get different ids.")
    if not evidence.removed:
        return f"Stored ids must be converted with the id map: {ids.moved:,} have moved."
    removed = counted(evidence.removed, "removed token")
    if not ids.moved:
        reuse = f" Reused for different tokens: {counted(ids.reassigned, 'id')}."
        return f"Stored ids stay valid, except those of {removed}." + reuse * bool(ids.reassigned)
    return (
        f"Stored ids are not valid: {ids.reassigned:,} now mean different tokens. Encode the text "
        f"again, because the id map cannot convert the {removed}."
    )
