"""WordPiece and Unigram on splintr, for the pipelines in which it gives the reference's ids."""

import os
import re
import string
from collections.abc import Sequence
from typing import Any

import numpy as np
import orjson
import splintr

from tokcore.tokenizer.engine import Batch
from tokcore.tokenizer.engines.tokenizers_library import (
    build_library,
    normalised_alone,
    with_hidden,
)
from tokcore.tokenizer.fast import unicode_versions
from tokcore.tokenizer.fast.route import FastEncoder
from tokcore.tokenizer.pipeline import Json, Pipeline, steps

_FIRST_PROCESS = os.getpid()
_SQUEEZE_SPACES = {"type": "Replace", "pattern": {"Regex": " {2,}"}, "content": " "}
# splintr finds the unknown piece by this name, so it cannot be hidden from texts as other special
# tokens are. A character outside printable ASCII may be normalised into a part of it.
_UNKNOWN = "<unk>"
_MAY_SPELL_UNKNOWN = re.compile(r"<(?:unk>|(?:u|un|unk)?[^\n -~])")


class SplintrEncoder(FastEncoder):
    """Its word cache has a fixed size."""

    def __init__(self, model: Json, normalizer: Json | None, pre_tokenizer: Json | None) -> None:
        spec = {"normalizer": normalizer, "pre_tokenizer": pre_tokenizer, "model": model}
        self._library: Any = splintr.from_json_bytes(orjson.dumps(spec))

    def encode(self, texts: Sequence[str]) -> Batch:
        # Its thread pool does not survive a fork, and a batch would wait for it forever.
        if os.getpid() != _FIRST_PROCESS:
            encoded = map(self._library.encode_flat, texts)
            return Batch.of_arrays([np.frombuffer(ids, "<u4") for ids in encoded])
        ids, bounds = self._library.encode_batch_flat(texts)
        return Batch(np.frombuffer(ids, "<u4").copy(), np.diff(np.frombuffer(bounds, "<i8")))


def for_spec(spec: Json) -> SplintrEncoder | None:
    pipeline = Pipeline.of_spec(spec)
    if pipeline.ordinary_added_tokens:
        return None
    prepare = _wordpiece if pipeline.model_type == "WordPiece" else _unigram
    try:
        return prepare(spec, pipeline)
    except ValueError:
        return None


def _wordpiece(spec: Json, pipeline: Pipeline) -> SplintrEncoder | None:
    vocab, markers = spec["model"]["vocab"], [token["content"] for token in pipeline.added_tokens]
    if (
        not pipeline.is_bert
        or pipeline.continuing_prefix != "##"
        or "max_input_chars_per_word" not in pipeline.model
        or pipeline.unk_token not in vocab
        or len(set(vocab.values())) < len(vocab)
        # Punctuation is a word of its own, so no text reaches such a token.
        or not all(marker[0] in string.punctuation.replace("#", "") for marker in markers)
    ):
        return None
    encoder = SplintrEncoder(spec["model"], pipeline.normalizer, pipeline.pre_tokenizer)
    encoder.doubtful_characters = unicode_versions.doubtful_table(unicode_versions.BERT)
    return encoder


def _unigram(spec: Json, pipeline: Pipeline) -> SplintrEncoder | None:
    scores, normalizers = dict(spec["model"]["vocab"]), steps(pipeline.normalizer)
    *cuts, mark = steps(pipeline.pre_tokenizer) or [{}]
    if (
        not pipeline.marks_each_word
        or cuts not in ([], [{"type": "WhitespaceSplit"}])
        or not all(s.get("type") == "Precompiled" or s == _SQUEEZE_SPACES for s in normalizers)
        or pipeline.unk_token != _UNKNOWN
        or len(scores) < len(spec["model"]["vocab"])
        # splintr turns byte fallback on by this piece, and caps the lowest score at zero.
        or "<0x00>" in scores
        or pipeline.byte_fallback
        or min(scores.values()) > 0
    ):
        return None
    specials = {token["content"] for token in pipeline.added_tokens if len(token["content"]) > 1}
    model = with_hidden(spec["model"], specials - {_UNKNOWN})
    cutting = {"type": "Sequence", "pretokenizers": [*cuts, mark]}
    encoder = SplintrEncoder(model, pipeline.normalizer, cutting)
    normalizer = build_library(spec, None).normalizer

    def is_doubtful(character: str) -> bool:
        result = normalised_alone(normalizer, character)
        return "▁" in result or ("<" in result and character != "<")

    encoder.doubtful_characters = unicode_versions.doubtful_table("", is_doubtful)
    encoder.doubtful_substrings = _MAY_SPELL_UNKNOWN
    return encoder
