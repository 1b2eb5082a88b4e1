"""Offsets of a tokenizer.json's tokens from their ids, which is quicker than asking for them."""

import unicodedata
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import partial
from itertools import accumulate, pairwise

import numpy as np

from tokcore.tokenizer.engine import Batch, Ids, Offsets, Spans, text_groups
from tokcore.tokenizer.offsets.lengths import spans_from_lengths
from tokcore.tokenizer.pipeline import Pipeline, steps
from tokcore.tokenizer.vocabulary import Kind, Vocabulary

Derive = Callable[[str, Ids], Spans | None]
"""The spans of a text's ids, or None where they cannot be told from the ids."""

_CHARACTERS_AT_ONCE = 200_000
_LEAST_CHARACTERS = 1000
_BRANCHES = 8


def byte_deriver(
    pipeline: Pipeline, vocabulary: Vocabulary, missing_bytes: Collection[int]
) -> Derive | None:
    """For BPE whose tokens spell the text byte for byte."""
    kinds = [step.get("type") for step in pipeline.input_steps]
    # Where an added token absorbs white space, the lengths do not add up, which is checked.
    spells_text = replace(pipeline, added_tokens=()).spells_text
    if not (spells_text or (pipeline.only_marks_spaces and kinds[0] == "Replace")):
        return None
    return partial(_from_lengths, pipeline, _byte_lengths(pipeline, vocabulary), missing_bytes)


def _byte_lengths(pipeline: Pipeline, vocabulary: Vocabulary) -> Offsets:
    """By id. A space mark counts as the one byte of a space."""
    spellings, kinds = vocabulary.spellings, vocabulary.kinds
    if pipeline.byte_level:
        sizes = np.fromiter(map(len, spellings), np.int64, len(spellings))
        rows = np.flatnonzero(kinds).tolist()
        sizes[rows] = [len(spellings[row].encode()) for row in rows]
    else:
        sizes = np.array([len(spelling.replace("▁", " ").encode()) for spelling in spellings])
        sizes[kinds == Kind.BYTE_FALLBACK] = 1
    lengths = np.zeros(vocabulary.max_id + 1, dtype=np.int64)
    lengths[vocabulary.ids] = sizes
    return lengths


def _from_lengths(
    pipeline: Pipeline, lengths: Offsets, missing_bytes: Collection[int], text: str, ids: Ids
) -> Spans | None:
    if not pipeline.byte_level:
        return spans_from_lengths(text.replace("▁", " "), ids, lengths)
    if steps(pipeline.normalizer) and not unicodedata.is_normalized("NFC", text):
        return None
    return spans_from_lengths(text, ids, lengths, missing_bytes)


def spans_of_parts(
    parts: Sequence[str],
    batch: Batch,
    derive: Derive,
    otherwise: Callable[[Sequence[str]], list[Spans]],
    gap: str = "",
) -> Spans:
    """The spans in `gap.join(parts)`. A range of parts that fails is divided and tried again."""
    bounds = batch.bounds.tolist()
    ranges = list(
        pairwise(accumulate(map(len, text_groups(parts, _CHARACTERS_AT_ONCE)), initial=0))
    )
    found: dict[int, Spans] = {}
    failed: list[int] = []
    while ranges:
        first, end = ranges.pop()
        text = gap.join(parts[first:end])
        if spans := derive(text, batch.ids[bounds[first] : bounds[end]]):
            found[first] = spans
        elif end - first < 2 or len(text) < _LEAST_CHARACTERS:
            failed += range(first, end)
        else:
            ranges += pairwise([*range(first, end, -(-(end - first) // _BRANCHES)), end])
    if failed:
        found.update(zip(failed, otherwise([parts[row] for row in failed]), strict=True))
    starts = [0, *accumulate(len(part) + len(gap) for part in parts)]
    return Spans.joined([(starts[row], found[row]) for row in sorted(found)])
