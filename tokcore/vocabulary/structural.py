"""Structural tokens: those that a tokenizer needs in order to work, whatever its corpus."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tokcore.tokenizer import Pipeline
from tokcore.tokenizer.spelling import BYTE_ALPHABET, BYTE_FALLBACK, spell_bytes
from tokcore.tokenizer.stages import prepare
from tokcore.util.masks import Mask
from tokcore.vocabulary.references import configured_tokens, id_slots


def structural_mask(
    pipeline: Pipeline, config: Mapping[str, Any], spellings: Sequence[str], ids: NDArray[np.int64]
) -> Mask:
    """The pipeline's own tokens, the token for a space, and every token that the files refer to."""
    needed = pipeline_tokens(pipeline) | ({space_spelling(pipeline)} - {""})
    if pipeline.byte_level:
        prefix, suffix = pipeline.continuing_prefix, pipeline.word_suffix
        marks = {(prefix, ""), ("", suffix), (prefix, suffix)}
        needed |= {before + byte + after for before, after in marks for byte in BYTE_ALPHABET}
    return _among(spellings, needed) | referenced_mask(pipeline, config, spellings, ids)


def pipeline_tokens(pipeline: Pipeline) -> set[str]:
    """The added, unknown, post-processor and byte tokens. The vocabulary may lack some."""
    return {
        *(token["content"] for token in pipeline.added_tokens),
        *filter(None, [pipeline.unk_token]),
        *pipeline.post_processor_tokens,
        *(BYTE_ALPHABET if pipeline.byte_level else ()),
        *(BYTE_FALLBACK if pipeline.byte_fallback else ()),
    }


def referenced_mask(
    pipeline: Pipeline, config: Mapping[str, Any], spellings: Sequence[str], ids: NDArray[np.int64]
) -> Mask:
    """The tokens that the pipeline or the config names: by spelling if it exists, else by id."""
    slots = list(id_slots(pipeline, config))
    names = [pipeline.unk_token, *configured_tokens(config), *(name for _, _, name in slots)]
    named = _among(spellings, set(filter(None, names)))
    found = {spellings[row] for row in np.flatnonzero(named).tolist()}
    return named | np.isin(ids, [holder[key] for holder, key, name in slots if name not in found])


def space_spelling(pipeline: Pipeline) -> str:
    """What the model is given for a space; empty if the pre-tokenizer drops spaces."""
    if pipeline.word_suffix or pipeline.implies_word_starts:
        return ""
    if pipeline.byte_level:
        return spell_bytes(b" ")
    if pipeline.space_mark:
        return pipeline.space_mark
    return " " if " " in "".join(prepare(pipeline, ["a b"])[0].words) else ""


def _among(spellings: Sequence[str], wanted: set[str]) -> Mask:
    return np.fromiter(map(wanted.__contains__, spellings), np.bool_, len(spellings))
