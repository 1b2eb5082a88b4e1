"""Faults that show in a tokenizer's files, without encoding anything."""

import numpy as np

from tokcore.tokenizer import Kind, Tokenizer
from tokcore.vocabulary.merge_order import stores_merges
from tokcore.vocabulary.merge_table import merge_table
from tokcore.vocabulary.presets import select_preset, spelt_as
from tokcore.vocabulary.token_text import bytes_at

NEVER_IN_UTF8 = frozenset({0xC0, 0xC1, *range(0xF5, 0x100)})


def covered_bytes(tokenizer: Tokenizer) -> set[int]:
    """The bytes that have a token of their own, in a byte-level alphabet or as a fallback."""
    vocabulary = tokenizer.vocabulary
    single = select_preset(tokenizer, "byte_alphabet") | (vocabulary.kinds == Kind.BYTE_FALLBACK)
    rows = np.flatnonzero(single & vocabulary.in_model).tolist()
    return {data[0] for data in bytes_at(tokenizer, rows)}


def missing_bytes(tokenizer: Tokenizer) -> list[int]:
    """The bytes without a token. Empty if the tokenizer does not use byte tokens."""
    if not (tokenizer.pipeline.byte_level or tokenizer.pipeline.byte_fallback):
        return []
    return sorted(set(range(256)) - covered_bytes(tokenizer))


def encodes_any_text(tokenizer: Tokenizer) -> bool:
    return len(covered_bytes(tokenizer) | NEVER_IN_UTF8) == 256


def dangling_merges(tokenizer: Tokenizer) -> list[tuple[str, str]]:
    """Merges whose parts or result the model's vocabulary lacks."""
    return list(merge_table(tokenizer).dangling.values()) if stores_merges(tokenizer) else []


def lacks_unk_token(tokenizer: Tokenizer) -> bool:
    """Whether the model names an unknown token that its vocabulary lacks."""
    present = select_preset(tokenizer, "unk") & tokenizer.vocabulary.in_model
    return tokenizer.pipeline.unk_token is not None and not present.any()


def stale_post_processor(tokenizer: Tokenizer) -> list[str]:
    """A phrase for each token that the post-processor or padding adds under a wrong id."""
    pipeline, vocabulary = tokenizer.pipeline, tokenizer.vocabulary
    stated = dict(pipeline.post_processor_tokens)
    padding = pipeline.padding or {}
    # Files often leave the library's default pad token in, and only set its id.
    if spelt_as(tokenizer, [padding["pad_token"]] if "pad_token" in padding else []).any():
        stated.setdefault(padding["pad_token"], padding.get("pad_id", 0))
    rows = np.flatnonzero(spelt_as(tokenizer, stated)).tolist()
    real = {vocabulary.spellings[row]: int(vocabulary.ids[row]) for row in rows}
    return [
        f"{token} is added as {token_id} but "
        + (f"has the id {real[token]}" if token in real else "is not in the vocabulary")
        for token, token_id in stated.items()
        if real.get(token) != token_id
    ]
