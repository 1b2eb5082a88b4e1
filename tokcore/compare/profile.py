"""How the vocabulary changed: as a set, by group, and by id."""

import heapq
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from tokcore.compare.report import IdDiff, WeightedSurvival
from tokcore.compare.sections import (
    ComponentDiff,
    GroupDiff,
    PresetDiff,
    ProfileDiff,
    RemovedToken,
    VocabularyDiff,
    presence,
)
from tokcore.compare.token_pairs import Matching
from tokcore.tokenizer import Tokenizer
from tokcore.util.masks import Mask
from tokcore.vocabulary.categories import Labels, TokenGroup, traits_of
from tokcore.vocabulary.presets import ALWAYS_KEPT, PRESETS, select_preset, spelt_as
from tokcore.vocabulary.token_text import bytes_at, spellings_at

DECILES = 10


def deciles_of(tokenizer: Tokenizer) -> NDArray[np.int64]:
    return tokenizer.vocabulary.ids * DECILES // (tokenizer.vocabulary.max_id + 1)


def vocabulary_diff(matching: Matching, examples: int) -> VocabularyDiff:
    base, other, shared = matching.base, matching.other, int(matching.kept.sum())
    return VocabularyDiff(
        base_size=base.vocab_size,
        other_size=other.vocab_size,
        shared=shared,
        removed=base.vocab_size - shared,
        introduced=other.vocab_size - shared,
        is_subset=other.vocab_size == shared,
        ids_contiguous=np.array_equal(other.vocabulary.ids, np.arange(other.vocab_size)),
        order_preserved=matching.in_order(),
        introduced_examples=heapq.nsmallest(examples, spellings_at(other, matching.introduced)),
    )


def component_diff(matching: Matching) -> ComponentDiff:
    base, other, removed = matching.base, matching.other, ~matching.kept
    added, special = select_preset(base, "added_tokens"), select_preset(base, "special_tokens")
    framing = spelt_as(base, base.pipeline.post_processor_tokens)
    return ComponentDiff(
        base_model_type=base.pipeline.model_type,
        other_model_type=other.pipeline.model_type,
        base_uses_byte_level=base.pipeline.byte_level,
        other_uses_byte_level=other.pipeline.byte_level,
        base_unk_token=base.pipeline.unk_token,
        other_unk_token=other.pipeline.unk_token,
        base_added_tokens=int(added.sum()),
        other_added_tokens=int(select_preset(other, "added_tokens").sum()),
        base_special_tokens=int(special.sum()),
        other_special_tokens=int(select_preset(other, "special_tokens").sum()),
        removed_added_tokens=spellings_at(base, added & removed),
        removed_special_tokens=spellings_at(base, special & removed),
        removed_post_processor_tokens=spellings_at(base, framing & removed),
        chat_template=presence(dict(base.chat_templates), dict(other.chat_templates)),
    )


def profile_diff(matching: Matching, presets: Sequence[str], examples: int) -> ProfileDiff:
    base, kept = matching.base, matching.kept
    traits, vocabulary = traits_of(base), base.vocabulary
    asked = {name for name in presets if name.strip().lower() not in PRESETS}
    members = {name: select_preset(base, name) for name in sorted({*PRESETS, *asked})}
    lowest = np.flatnonzero(~kept)[:examples].tolist()
    return ProfileDiff(
        presets=[
            PresetDiff(
                name=name,
                base_tokens=int(mask.sum()),
                kept=int((mask & kept).sum()),
                always_kept=name in ALWAYS_KEPT,
            )
            for name, mask in members.items()
            if mask.any()
        ],
        scripts=_survival(traits.scripts, kept),
        categories=_survival(traits.categories, kept),
        removed_by_decile=np.bincount(deciles_of(base)[~kept], minlength=DECILES).tolist(),
        removed_examples=[
            RemovedToken(
                token=vocabulary.spellings[row],
                token_id=int(vocabulary.ids[row]),
                surface=data.decode() if traits.is_text[row] else None,
            )
            for row, data in zip(lowest, bytes_at(base, lowest), strict=True)
        ],
    )


def id_diff(matching: Matching) -> IdDiff:
    base, other = matching.base.vocabulary, matching.other.vocabulary
    unchanged = matching.kept & ~matching.moved
    return IdDiff(
        unchanged=int(unchanged.sum()),
        moved=int(matching.moved.sum()),
        reassigned=int((other.rows_of(base.ids[~unchanged]) >= 0).sum()),
        base_embedding_rows=base.max_id + 1,
        other_embedding_rows=other.max_id + 1,
    )


def introduced_by_script(matching: Matching) -> list[TokenGroup]:
    if not matching.introduced.any():
        return []
    return traits_of(matching.other).scripts.groups(matching.introduced)


def usage_diff(
    matching: Matching, uses_by_id: NDArray[np.integer], source: str
) -> WeightedSurvival:
    uses = uses_by_id[matching.base.vocabulary.ids]
    overall = GroupDiff(
        name="all", base_tokens=int(uses.sum()), kept=int(uses[matching.kept].sum())
    )
    scripts = _survival(traits_of(matching.base).scripts, matching.kept, uses)
    return WeightedSurvival(source=source, overall=overall, scripts=scripts)


def _survival(
    labels: Labels, kept: Mask, weights: NDArray[np.integer] | None = None
) -> list[GroupDiff]:
    surviving = labels.totals(kept if weights is None else weights * kept)
    return [
        GroupDiff(name=name, base_tokens=total, kept=surviving.get(name, 0))
        for name, total in labels.totals(weights).items()
    ]
