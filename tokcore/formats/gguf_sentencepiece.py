"""GGUF vocabularies that came from SentencePiece: BPE by score, and Unigram."""

from dataclasses import replace
from typing import Any

from sentencepiece.sentencepiece_model_pb2 import ModelProto

from tokcore.formats.configs import Companions
from tokcore.formats.gguf_tokens import BYTE, CONTROL, NORMAL, UNKNOWN, GgufTokens
from tokcore.formats.sentencepiece_model import PieceContents
from tokcore.tokenizer.engine import Engine
from tokcore.tokenizer.spelling import BYTE_FALLBACK


class GgufPieceContents(PieceContents):
    def __init__(self, tokens: GgufTokens) -> None:
        is_bpe = tokens.model == "llama"
        super().__init__(tokens.name, _as_sentencepiece(tokens, is_bpe), Companions())
        self.pipeline = replace(
            self.pipeline,
            added_tokens=tuple(tokens.added),
            post_processor=tokens.framing(bos=is_bpe, eos=not is_bpe),
        )
        if tokens.stored.get("normalizer.nfc") and not is_bpe:
            self.refusal = "It asks for NFC before its own normalizer, which is not supported."

    def build_engine(self) -> Engine:
        from tokcore.tokenizer.engines.llama_cpp import LlamaCppPieceEngine, LlamaCppUnigramEngine

        engine = LlamaCppPieceEngine if self.pipeline.model_type == "BPE" else LlamaCppUnigramEngine
        return engine(self._model.SerializeToString(), self.pipeline, self.vocabulary)

    def why_spec_is_inexact(self) -> str | None:
        if self.pipeline.ordinary_added_tokens:
            return "the tokenizers library has no equivalent of its user-defined pieces."
        return super().why_spec_is_inexact()


def _as_sentencepiece(tokens: GgufTokens, is_bpe: bool) -> Any:
    model, stored = ModelProto(), tokens.stored
    # llama.cpp finds bytes by their spelling, and has no byte fallback for Unigram.
    has_bytes = is_bpe and BYTE_FALLBACK.keys() <= tokens.id_of.keys()
    unknown = tokens.role("unknown") or tokens.spellings[0]
    scores = stored.get("scores") or [0.0] * len(tokens.spellings)
    for token, score, kind in zip(tokens.spellings, scores, tokens.types, strict=False):
        if token == unknown:
            kind = UNKNOWN
        elif has_bytes and token in BYTE_FALLBACK:
            kind = BYTE
        else:
            # sentencepiece allows one unknown piece. User-defined ones are found before it runs.
            kind = CONTROL if kind in (UNKNOWN, CONTROL, BYTE) else NORMAL
        model.pieces.add(piece=token, score=score, type=kind)
    model.trainer_spec.model_type = model.trainer_spec.BPE if is_bpe else model.trainer_spec.UNIGRAM
    model.trainer_spec.byte_fallback = has_bytes
    model.trainer_spec.unk_piece = unknown
    normalizer = model.normalizer_spec
    merges_spaces = not is_bpe and stored.get("remove_extra_whitespaces", False)
    normalizer.add_dummy_prefix = merges_spaces or stored.get("add_space_prefix", is_bpe)
    normalizer.remove_extra_whitespaces = merges_spaces
    charsmap = () if is_bpe else stored.get("precompiled_charsmap", ())
    normalizer.precompiled_charsmap = bytes(n & 0xFF for n in charsmap)
    return model
