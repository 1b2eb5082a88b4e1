"""What happened to a tokenizer, in a sentence, and what follows from it."""

from collections.abc import Sequence
from dataclasses import dataclass

from tokcore.catalog import title
from tokcore.compare.report import IdDiff, Losses, StageDiff, Verdict, VerdictKind
from tokcore.compare.sections import ComponentDiff, VocabularyDiff
from tokcore.compare.token_pairs import Matching
from tokcore.util.wording import counted, listed, percent
from tokcore.vocabulary.quoting import hex_bytes

STAGE_NAMES = {
    "pre_tokenizer": "pre-tokenizer",
    "post_processor": "post-processor",
    "added_tokens": "added-token flags",
    "token_roles": "token roles",
    "chat_template": "chat template",
}


@dataclass(frozen=True)
class Evidence:
    matching: Matching
    vocabulary: VocabularyDiff
    components: ComponentDiff
    ids: IdDiff
    pipeline: Sequence[StageDiff]
    losses: Losses
    splits_differ: bool

    @property
    def changed_stages(self) -> list[str]:
        """Those that differ by more than the vocabulary's change requires."""
        named = [
            STAGE_NAMES.get(diff.stage, diff.stage)
            for diff in self.pipeline
            if diff.status not in ("identical", "absent") and not diff.follows_vocabulary
        ]
        same_tokens = not (self.vocabulary.removed or self.vocabulary.introduced)
        return named or (["way of splitting"] if same_tokens and self.splits_differ else [])


def judge(evidence: Evidence, cautions: Sequence[str] = ()) -> Verdict:
    problems = _problems(evidence)
    kind = "broken" if problems and evidence.matching.related else _kind(evidence)
    return Verdict(
        kind=kind,
        headline=_headline(kind, evidence),
        embeddings=_embeddings(evidence),
        stored_ids=_stored_ids(evidence),
        problems=problems,
        cautions=[*_cautions(kind, evidence), *cautions],
    )


def _kind(evidence: Evidence) -> VerdictKind:
    vocabulary, matching = evidence.vocabulary, evidence.matching
    if not vocabulary.removed and not evidence.ids.moved:
        if vocabulary.introduced:
            return "extended"
        return "same_vocabulary" if evidence.changed_stages else "identical"
    if not vocabulary.removed:
        return "rebuilt"
    if vocabulary.is_subset and matching.ordinary_in_order:
        return "trimmed"
    in_order = matching.related and matching.ordinary_in_order
    return "trimmed_and_extended" if in_order or matching.opens_as_trim else "rebuilt"


def _headline(kind: VerdictKind, evidence: Evidence) -> str:
    vocabulary, related = evidence.vocabulary, evidence.matching.related
    base, other = title(evidence.matching.base.name), title(evidence.matching.other.name)
    part = f"{vocabulary.shared:,} of the" if vocabulary.removed else "all"
    kept = f"{part} {vocabulary.base_size:,} tokens of {base}"
    added = f" and adds {vocabulary.introduced:,}" if vocabulary.introduced else ""
    match kind:
        case "identical":
            return f"Identical: {other} has the tokens, ids and pipeline of {base}."
        case "same_vocabulary":
            stages = ", ".join(evidence.changed_stages)
            return (
                f"Same vocabulary, another pipeline: {other} differs from {base} in its {stages}."
            )
        case "extended":
            return f"Same ids, with additions: {other} keeps every id of {base}{added}."
        case "trimmed":
            return f"A clean trim: {other} keeps {kept}, in order, and loses nothing structural."
        case "trimmed_and_extended":
            return f"A trim with additions: {other} keeps {kept}{added}."
        case "broken":
            return f"Broken: {other} keeps {kept}{added}, but has lost something that it needs."
    if related:
        ids = f"{evidence.ids.moved:,} have new ids" if evidence.ids.moved else "No id has moved"
        return f"Rebuilt: {other} keeps {kept}{added}. {ids}, and nothing structural is lost."
    return f"Rebuilt: {other} is another vocabulary. It shares {kept}{added}."


def _problems(evidence: Evidence) -> list[str]:
    components, losses = evidence.components, evidence.losses
    special = set(components.removed_special_tokens)
    ordinary = [token for token in components.removed_added_tokens if token not in special]
    gone = {
        "special token": components.removed_special_tokens,
        "added token": ordinary,
        "post-processor token": components.removed_post_processor_tokens,
        "byte": hex_bytes(losses.byte_values),
    }
    problems = [
        f"It lacks {counted(len(v), noun)}: {listed(v, 5)}." for noun, v in gone.items() if v
    ]
    if losses.unk_token:
        successor = components.other_unk_token
        role = f"; {successor} has that role" if successor not in (None, losses.unk_token) else ""
        problems.append(f"It lacks the unknown token {losses.unk_token}{role}.")
    if losses.dangling_merges:
        examples = listed(losses.dangling_examples, 3, losses.dangling_merges)
        problems.append(f"It has merges whose tokens are gone: {examples}.")
    problems += [f"A stored id is stale: {fault}." for fault in losses.stale_ids]
    if losses.refusal:
        problems.append(losses.refusal)
    if losses.loses_more_text and losses.base_on_texts and losses.other_on_texts:
        before, after = losses.base_on_texts, losses.other_on_texts
        problems.append(
            f"It loses {percent(after.share)} of the sample text, where the base loses "
            f"{percent(before.share)}: {counted(after.unknown_tokens, 'unknown token')}, "
            f"{counted(after.dropped_characters, 'dropped character')}."
        )
    return problems


def _cautions(kind: VerdictKind, evidence: Evidence) -> list[str]:
    losses, cautions = evidence.losses, []
    if evidence.matching.related and kind != "same_vocabulary" and evidence.changed_stages:
        cautions.append(f"It also differs in its {', '.join(evidence.changed_stages)}.")
    if losses.characters:
        examples = listed(losses.character_examples, 8, losses.characters)
        cautions.append(
            f"It has no token for {counted(losses.characters, 'character')} that the base has "
            f"({examples}); text with them may be lost."
        )
    return cautions


def _embeddings(evidence: Evidence) -> str:
    vocabulary, ids = evidence.vocabulary, evidence.ids
    new = f"{counted(vocabulary.introduced, 'new row')}"
    if not evidence.matching.related:
        return (
            f"Existing embeddings do not fit. The id map carries over {vocabulary.shared:,} rows; "
            f"with {new} and other splits, the model needs retraining."
        )
    if ids.moved:
        action = "must be rearranged with the id map"
    elif ids.other_embedding_rows < ids.base_embedding_rows:
        action = f"keep their places, and can be cut to {ids.other_embedding_rows:,} rows"
    else:
        action = "keep their places" if vocabulary.introduced else "fit as they are"
    training = f"; {new} must be trained" if vocabulary.introduced else ""
    return f"Existing embeddings {action}{training}."


def _stored_ids(evidence: Evidence) -> str:
    vocabulary, ids = evidence.vocabulary, evidence.ids
    if not ids.moved and not vocabulary.removed:
        same = not vocabulary.introduced and not evidence.changed_stages
        return "Stored ids stay valid" + ("." if same else ", but new text may get other ids.")
    if not vocabulary.removed:
        return f"Stored ids must be converted with the id map: {ids.moved:,} have moved."
    removed = counted(vocabulary.removed, "removed token")
    if not ids.moved:
        reuse = (
            f" ({ids.reassigned:,} of their ids now mean other tokens)" if ids.reassigned else ""
        )
        return f"Stored ids stay valid, except those of {removed}{reuse}."
    return (
        f"Stored ids are not valid: {ids.reassigned:,} now mean other tokens. Encode the text "
        f"again, since the id map has nothing for {removed}."
    )
