"""The search for a short text that two tokenizers split differently."""

from collections.abc import Iterator, Sequence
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
from tokcore.vocabulary.probe_texts import EVERYDAY, completed, texts_of

_FEW = 12
_MANY = 2_000
_PLAIN_WORD_CHARACTERS = 6
_NEIGHBOURS = ("", "a", "x", "!", " ", "0")
_SHORT_CHARACTERS = 40
_LONGEST_RUN = 70


def find_proof(matching: Matching, pipeline: Sequence[StageDiff]) -> Proof | None:
    """Tries the likeliest texts first. The search is not exhaustive."""
    base, other = matching.base, matching.other
    changed = [diff for diff in pipeline if diff.stage in SPLITTING_STAGES and diff.differs]
    # A typed special token is text, so losing or gaining one changes no split.
    removed = matching.lost & (base.vocabulary.kinds != Kind.SPECIAL)
    introduced = matching.gained & (other.vocabulary.kinds != Kind.SPECIAL)
    if changed or removed.any() or introduced.any():
        candidates = _candidates(matching, removed, introduced, changed)
    elif base.digest == other.digest:
        return None
    else:
        # Two formats' libraries can treat the same stages differently.
        candidates = iter([[*EVERYDAY, *_runs(matching)]])
    for texts in candidates:
        if proof := _clearest(split_both(matching, list(dict.fromkeys(texts)))):
            return proof
    return None


def _runs(matching: Matching) -> list[str]:
    """Added tokens and runs of white space, where SentencePiece and `tokenizers` disagree most."""
    if (matching.base.scores is None) == (matching.other.scores is None):
        return []
    added = [t["content"] for t in matching.base.pipeline.ordinary_added_tokens]
    runs = [space * length for space in " \n\t" for length in range(1, _LONGEST_RUN)]
    # SentencePiece cannot tell a typed `▁` from a space, so that is no evidence.
    return [f"a{text}the" for text in (*runs, *added[:_MANY]) if "▁" not in text]


def _differing(splits: BothSplits) -> Iterator[int]:
    """Without texts that hold a special token: each library has its own way to read those."""
    sides = splits.matching.base, splits.matching.other
    for number in np.flatnonzero(splits.differs).tolist():
        if not any(side.markers_in(splits.texts[number]) for side in sides):
            yield number


def shortened(splits: BothSplits) -> Proof | None:
    """A proof cut down from the shortest of these texts that splits differently."""
    differing = list(_differing(splits))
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
    """Prefers a text that is cut differently to one where only the word marks differ."""
    first = None
    for proof in map(splits.proof, islice(_differing(splits), 100)):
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
        *texts_of(base, np.flatnonzero(removed)[:_MANY]),
        *texts_of(other, np.flatnonzero(introduced)[:_MANY]),
        *texts_of(base, score_shifts(matching)[:_MANY]),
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
        yield texts_of(base, np.arange(base.vocab_size))
    if stages & {"normalizer", "pre_tokenizer"}:
        yield [f"a{chr(point)}b" for point in (*range(0x3400), *range(0xF900, 0x10000))]


def _plain_words(tokenizer: Tokenizer, among: Mask) -> list[str]:
    if not among.any():
        return []
    traits = traits_of(tokenizer)
    words = among & traits.categories.mask("letter") & (traits.lengths >= _PLAIN_WORD_CHARACTERS)
    # The longest of the common ones are whole words rather than steps on the way to one.
    texts = sorted(texts_of(tokenizer, np.flatnonzero(words)[: _FEW * 10]), key=len, reverse=True)
    texts = sorted(texts, key=lambda text: not text.startswith(" "))[:_FEW]
    return [form for text in texts for form in (text.strip(), text)]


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
    return completed(b"".join(read_spellings(run, tokenizer.pipeline)[0]) for run in runs)
