"""A SentencePiece model in tokenizer.json's terms, and whether that gives the same ids."""

import base64
import copy
from collections import Counter
from typing import Any

import numpy as np

from tokcore.errors import TokcoreError
from tokcore.formats.rank_file import merges_among
from tokcore.formats.tokenizer_json import SpecContents, bpe_model, new_spec
from tokcore.tokenizer.contents import Contents
from tokcore.tokenizer.pipeline import Json

_NORMAL, _USER_DEFINED, _UNUSED = 1, 4, 5
_MODEL_TYPES = {1: "Unigram", 2: "BPE", 3: "WordLevel", 4: "BPE"}
_NO_SUCH_PIECES = "the tokenizers library has no equivalent of its user-defined or unused pieces."
_NO_ORDER = "no order of merges gives the same ids in the tokenizers library."


def _replace(old: str, new: str, kind: str = "String") -> Json:
    return {"type": "Replace", "pattern": {kind: old}, "content": new}


def stages(model: Any, unk_token: str, unk_id: int) -> Json:
    """The model's settings, normalizer, pre-tokenizer and decoder."""
    settings, trainer = model.normalizer_spec, model.trainer_spec
    normalizers: list[Json] = []
    if settings.precompiled_charsmap:
        charsmap = base64.b64encode(settings.precompiled_charsmap).decode()
        normalizers.append({"type": "Precompiled", "precompiled_charsmap": charsmap})
    if settings.remove_extra_whitespaces:
        normalizers.append({"type": "Strip", "strip_left": True, "strip_right": True})
        normalizers.append(_replace(" {2,}", " ", "Regex"))
    decoders = [_replace("▁", " "), *[{"type": "ByteFallback"}] * trainer.byte_fallback]
    decoders.append({"type": "Fuse"})
    if settings.add_dummy_prefix:
        normalizers.append({"type": "Prepend", "prepend": "▁"})
        decoders.append({"type": "Strip", "content": " ", "start": 1, "stop": 0})
    kind = _MODEL_TYPES[trainer.model_type]
    described: Json = {"type": kind, "unk_token": unk_token}
    if kind == "BPE":
        described = bpe_model({}, [], unk_token=unk_token, fuse_unk=True)
        del described["vocab"], described["merges"]
    elif kind == "Unigram":
        described = {"type": kind, "unk_id": unk_id}
    words = {"type": "Metaspace", "replacement": "▁", "prepend_scheme": "never", "split": True}
    by_word = kind != "BPE" and trainer.split_by_whitespace and settings.remove_extra_whitespaces
    return {
        "model": described | {"byte_fallback": trainer.byte_fallback},
        "normalizer": {"type": "Sequence", "normalizers": [*normalizers, _replace(" ", "▁")]},
        "pre_tokenizer": words if by_word else None,
        "decoder": {"type": "Sequence", "decoders": decoders},
    }


def merges(model: Any) -> list[tuple[str, str]]:
    """Ordered by score. On a tie the longer comes first, to match merging from the left."""
    pieces = [piece for piece in model.pieces if piece.type == _NORMAL]
    ordered = sorted(pieces, key=lambda piece: (-piece.score, -len(piece.piece)))
    return merges_among([piece.piece for piece in ordered])


def to_spec(contents: Contents) -> Json:
    pipeline, vocabulary = contents.pipeline, contents.vocabulary
    model = dict(pipeline.model)
    if pipeline.model_type == "Unigram":
        rows = np.flatnonzero(vocabulary.in_model).tolist()
        scores = np.asarray(contents.read_scores()).tolist()
        model["vocab"] = [[vocabulary.spellings[row], scores[row]] for row in rows]
    else:
        model["vocab"] = dict(vocabulary.id_of)
    if pipeline.model_type == "BPE":
        model["merges"] = list(map(list, contents.merges))
    names = ("normalizer", "pre_tokenizer", "post_processor", "decoder")
    described = {name: copy.deepcopy(getattr(pipeline, name)) for name in names}
    return new_spec(model, copy.deepcopy(pipeline.added_tokens), **described)


def why_inexact(model: Any, contents: Contents) -> str | None:
    if reason := why_merging_differs(model):
        return reason
    if any(piece.type == _USER_DEFINED for piece in model.pieces):
        return _NO_SUCH_PIECES
    return None if _agrees_on_probes(contents) else _NO_ORDER


def why_merging_differs(model: Any) -> str | None:
    """Why its merges would give other ids, apart from user-defined pieces and runs of spaces."""
    settings = model.normalizer_spec
    if model.trainer_spec.model_type == model.trainer_spec.UNIGRAM:
        return "sentencepiece and tokenizers break ties between equally likely splits differently."
    if model.trainer_spec.model_type != model.trainer_spec.BPE:
        return "the tokenizers library has no equivalent of its word or character model."
    if settings.precompiled_charsmap or settings.remove_extra_whitespaces:
        return "the tokenizers library applies SentencePiece's normalisation differently."
    if any(piece.type == _UNUSED for piece in model.pieces):
        return _NO_SUCH_PIECES
    merged = [piece for piece in model.pieces if piece.type == _NORMAL and len(piece.piece) > 1]
    counts = Counter(piece.score for piece in merged)
    tied = any(counts[piece.score] > 1 and piece.piece.strip("▁") for piece in merged)
    return _NO_ORDER if tied else None


def _agrees_on_probes(contents: Contents) -> bool:
    """Tries runs of spaces, and every piece."""
    from tokcore.tokenizer.engines.sentencepiece_engine import SPACE_PROBES

    probes = [*SPACE_PROBES, *(each.replace("▁", " ") for each in contents.vocabulary.spellings)]
    try:
        converted = SpecContents("", contents.to_spec()).engine
    except TokcoreError:
        return False
    ours, theirs = (each.encode_batch(probes, False) for each in (contents.engine, converted))
    return np.array_equal(ours.ids, theirs.ids)
