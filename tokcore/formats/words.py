"""What a draft's normalizer and pre-tokenizer hand to its model."""

from __future__ import annotations

import json
from collections.abc import Callable

from tokcore.errors import refusing
from tokcore.formats.draft import Draft

Words = Callable[[str], list[str]]
"""Cuts a text into the stretches, spelt as stored, that no token can cross."""


def word_splitter(draft: Draft) -> Words:
    import tokenizers

    stages = {stage: draft.frame.get(stage) for stage in ("normalizer", "pre_tokenizer")}
    empty = {"type": "WordLevel", "vocab": {}, "unk_token": ""}
    with refusing("The normalizer or pre-tokenizer cannot be built"):
        engine = tokenizers.Tokenizer.from_str(json.dumps(stages | {"model": empty}))
    normalizer, pre_tokenizer = engine.normalizer, engine.pre_tokenizer

    def words(text: str) -> list[str]:
        if normalizer is not None:
            text = normalizer.normalize_str(text)
        if pre_tokenizer is None:
            return [text] if text else []
        return [word for word, _ in pre_tokenizer.pre_tokenize_str(text)]

    return words
