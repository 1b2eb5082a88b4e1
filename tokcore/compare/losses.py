"""What the other tokenizer lacks that encoding needs."""

from contextlib import suppress

import numpy as np

from tokcore.compare.report import Losses
from tokcore.compare.special_tokens import demoted_tokens
from tokcore.compare.token_pairs import Matching
from tokcore.errors import TokcoreError
from tokcore.tokenizer import Tokenizer
from tokcore.tokenizer.stages import prepare
from tokcore.util.masks import Mask
from tokcore.vocabulary import integrity
from tokcore.vocabulary.presets import select_preset, spelt_as
from tokcore.vocabulary.quoting import legible_merge
from tokcore.vocabulary.structural import space_spelling
from tokcore.vocabulary.token_text import bytes_at

_EXAMPLES = 10


def losses_of(matching: Matching) -> Losses:
    base, other = matching.base, matching.other
    characters = _lost_characters(matching)
    if dangling := integrity.dangling_merges(other):
        old = set(integrity.dangling_merges(base))
        dangling = [merge for merge in dangling if merge not in old]
    stale = integrity.stale_post_processor(base)
    return Losses(
        byte_values=sorted(integrity.covered_bytes(base) - integrity.covered_bytes(other)),
        unk_token=base.pipeline.unk_token if _lost_unk(matching) else None,
        characters=len(characters),
        character_examples=sorted(characters, key=lambda each: not each.isalnum())[:_EXAMPLES],
        dangling_merges=len(dangling),
        dangling_examples=[legible_merge(other, merge) for merge in dangling[:_EXAMPLES]],
        stale_ids=[fault for fault in integrity.stale_post_processor(other) if fault not in stale],
        space_token=_lost_space(matching),
        demoted_tokens=demoted_tokens(matching),
    )


def _lost_space(matching: Matching) -> str | None:
    """A byte-level vocabulary's space is reported among the lost bytes."""
    base, other = matching.base, matching.other
    if not matching.lost.any() or other.pipeline.byte_level or not other.can_split:
        return None
    with suppress(TokcoreError):
        ours, theirs = space_spelling(base.pipeline), space_spelling(other.pipeline)
        # A plain space, unlike `▁`, comes back unchanged from a fallback byte.
        if not (ours and theirs) or (theirs == " " and 0x20 in integrity.covered_bytes(other)):
            return None
        if spelt_as(base, [ours]).any() and not spelt_as(other, [theirs]).any():
            return theirs.replace(" ", "␣")
    return None


def _lost_unk(matching: Matching) -> bool:
    base, other = matching.base, matching.other
    if base.pipeline.unk_token is None or integrity.lacks_unk_token(base):
        return False
    if integrity.lacks_unk_token(other):
        return True
    if other.pipeline.unk_token is None:
        return not integrity.encodes_any_text(other)
    # A trim that forgets to renumber a Unigram model's unk_id hands the role to another token.
    return matching.related and other.pipeline.unk_token != base.pipeline.unk_token


def _lost_characters(matching: Matching) -> list[str]:
    base, other = matching.base, matching.other
    if matching.kept.all() or integrity.encodes_any_text(other):
        return []
    lost, remaining = list(_characters(base, ~matching.kept)), _characters(other, True)
    # WordPiece needs a character twice: to start a word, and to continue one.
    if not (base.pipeline.continuing_prefix and other.pipeline.continuing_prefix):
        lost = [character for character in lost if character not in remaining]
    if other.pipeline.normalizer != base.pipeline.normalizer:
        lost = [each for each in lost if not each.isspace()]
        with suppress(TokcoreError):
            lost = _not_normalised_away(other, lost, set(remaining))
    covered = integrity.covered_bytes(other)
    return [character for character in lost if not covered.issuperset(character.encode())]


def _not_normalised_away(other: Tokenizer, lost: list[str], remaining: set[str]) -> list[str]:
    """An uncased vocabulary has no use for `A`."""
    results = (each.normalised[-1] for each in prepare(other.pipeline, lost))
    spelt = remaining | {" ", other.pipeline.space_mark}
    return [
        character
        for character, result in zip(lost, results, strict=True)
        if result == character or not result or not spelt.issuperset(result)
    ]


def _characters(tokenizer: Tokenizer, among: Mask | bool) -> dict[str, None]:
    """Those that have a token of their own, in id order."""
    rows = np.flatnonzero(select_preset(tokenizer, "single_characters") & among).tolist()
    # `▁a` alone does not spell the letter inside a word.
    texts = (data.decode() for data in bytes_at(tokenizer, rows))
    return dict.fromkeys(text for text in texts if len(text) == 1)
