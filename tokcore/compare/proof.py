"""The search for a short text that two tokenizers split differently."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, pairwise, permutations

import numpy as np

from tokcore.compare.merges_diff import merge_places
from tokcore.compare.pipeline_diff import SPLITTING_STAGES, score_shifts
from tokcore.compare.report import Proof, StageDiff
from tokcore.compare.splits import BothSplits, split_both
from tokcore.compare.token_pairs import Matching
from tokcore.tokenizer import Kind, Tokenizer
from tokcore.tokenizer.spelling import read_spellings
from tokcore.util.masks import Mask
from tokcore.vocabulary.categories import Rows, traits_of
from tokcore.vocabulary.merge_order import stores_merges
from tokcore.vocabulary.probe_texts import EVERYDAY, completions
from tokcore.vocabulary.token_text import bytes_at

_FEW = 12
_MANY = 2_000
_PLAIN_WORD_CHARACTERS = 6
_NEIGHBOURS = ("", "a", "x", "!", " ", "0")
_SHORT_CHARACTERS = 40


def find_proof(matching: Matching, pipeline: Sequence[StageDiff]) -> Proof | None:
    """Tries what is likely first. Finding none does not show that there is none."""
    changed = [
        diff
        for diff in pipeline
        if diff.stage in SPLITTING_STAGES and diff.status not in ("identical", "absent")
    ]
    # A typed special token is text, so losing or gaining one changes no split.
    removed = ~matching.kept & (matching.base.vocabulary.kinds != Kind.SPECIAL)
    introduced = matching.introduced & (matching.other.vocabulary.kinds != Kind.SPECIAL)
    if not (changed or removed.any() or introduced.any()):
        # A format may hold more than its stages describe.
        same_files = matching.base.digest == matching.other.digest
        return None if same_files else _clearest(split_both(matching, EVERYDAY))
    for texts in _candidates(matching, removed, introduced, changed):
        if proof := _clearest(split_both(matching, list(dict.fromkeys(texts)))):
            return proof
    return None


def shortened(splits: BothSplits) -> Proof | None:
    """A proof cut down from the shortest of these texts that splits differently."""
    differing = np.flatnonzero(splits.differs).tolist()
    if not differing:
        return None
    proof = splits.proof(min(differing, key=lambda number: len(splits.texts[number])))
    while len(text := proof.text) > _SHORT_CHARACTERS:
        quarter = len(text) // 4
        halves = [text[: 2 * quarter], text[quarter:-quarter], text[2 * quarter :]]
        if not (shorter := _clearest(split_both(splits.matching, halves))):
            break
        proof = shorter
    return proof


def _clearest(splits: BothSplits) -> Proof | None:
    """The first that anyone can see: not merely one whose word marks differ."""
    first = None
    for proof in map(splits.proof, np.flatnonzero(splits.differs)[:100].tolist()):
        ours, theirs = ([t.strip(" #") for t in side.tokens] for side in (proof.base, proof.other))
        if ours != theirs:
            return proof
        first = first or proof
    return first


def _candidates(
    matching: Matching, removed: Mask, introduced: Mask, changed: Sequence[StageDiff]
) -> Iterator[list[str]]:
    base, other, stages = matching.base, matching.other, {diff.stage for diff in changed}
    yield [*_plain_words(base, removed), *_plain_words(other, introduced), *EVERYDAY]
    suspects = [
        *_texts(base, np.flatnonzero(removed)[:_MANY]),
        *_texts(other, np.flatnonzero(introduced)[:_MANY]),
        *_texts(base, score_shifts(matching)[:_MANY]),
        *(
            token["content"]
            for token in other.pipeline.added_tokens[:_MANY]
            if not token.get("special")
        ),
        *(
            s["pattern"].get("String", "")
            for t in (base, other)
            for s in t.pipeline.input_steps
            if "pattern" in s
        ),
    ]
    if "merges" in stages and stores_merges(base) and stores_merges(other):
        for tokenizer, places in zip((base, other), merge_places(matching), strict=True):
            suspects += _disturbed_merges(tokenizer, places)
    yield suspects
    few = suspects[:_MANY]
    yield [before + text + after for before in _NEIGHBOURS for after in _NEIGHBOURS for text in few]
    if any(not diff.follows_vocabulary for diff in changed):
        yield _texts(base, np.arange(base.vocab_size))
    if stages & {"normalizer", "pre_tokenizer"}:
        yield [f"a{chr(point)}b" for point in (*range(0x3400), *range(0xF900, 0x10000))]


def _plain_words(tokenizer: Tokenizer, among: Mask) -> list[str]:
    if not among.any():
        return []
    traits = traits_of(tokenizer)
    words = among & traits.categories.mask("letter") & (traits.lengths >= _PLAIN_WORD_CHARACTERS)
    # The longest of the common ones are whole words rather than steps on the way to one.
    texts = sorted(_texts(tokenizer, np.flatnonzero(words)[: _FEW * 10]), key=len, reverse=True)
    texts = sorted(texts, key=lambda text: not text.startswith(" "))[:_FEW]
    return [form for text in texts for form in (text.strip(), text)]


def _texts(tokenizer: Tokenizer, rows: Rows) -> list[str]:
    return _completed(bytes_at(tokenizer, rows.tolist()))


def _completed(tokens: Iterable[bytes]) -> list[str]:
    return [text for data in tokens for text in islice(completions(data), 1)]


def _disturbed_merges(tokenizer: Tokenizer, places: Rows) -> list[str]:
    """What a lost merge made, and where a merge that moved competes with another for a token."""
    merges = tokenizer.merges
    runs: list[Sequence[str]] = [merges[n] for n in np.flatnonzero(places < 0)[:_MANY].tolist()]
    shared = np.flatnonzero(places >= 0).tolist()
    swaps = (pair for pair in pairwise(shared) if places[pair[0]] > places[pair[1]])
    moved = [merges[n] for pair in islice(swaps, _FEW) for n in pair]
    runs += moved
    runs += [(*one, two[1]) for one, two in permutations(moved, 2) if one[1] == two[0]]
    for left, right in moved:
        runs += islice(((left, right, b) for a, b in merges if a == right), 100)
        runs += islice(((a, left, right) for a, b in merges if b == left), 100)
    return _completed(b"".join(read_spellings(run, tokenizer.pipeline)[0]) for run in runs)
