"""SentencePiece's .model files."""

import copy
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sentencepiece.sentencepiece_model_pb2 import ModelProto

from tokcore.errors import TokcoreError, refusing
from tokcore.formats import limits, sentencepiece_spec
from tokcore.formats.configs import Companions, added_token
from tokcore.formats.file_selection import Selection
from tokcore.formats.tokenizer_json import framing
from tokcore.tokenizer import LoadOptions, Pipeline, Vocabulary
from tokcore.tokenizer.contents import Contents
from tokcore.tokenizer.engine import Engine
from tokcore.tokenizer.pipeline import Json
from tokcore.util.lazy import lazy

_Piece = ModelProto.SentencePiece
_MAX_BYTES = 64 * 2**20
"""Two million pieces fit, and parsing stays quick."""


def read(selection: Selection, companions: Companions, options: LoadOptions) -> Contents:
    name = selection.main.name
    limits.check_size(name, len(selection.main.data), _MAX_BYTES)
    with refusing(f"{name} is a cut-off or damaged SentencePiece model"):
        model = ModelProto.FromString(selection.main.data)
    # The settings follow the pieces, so a file that is cut between two pieces lacks them.
    if not model.HasField("normalizer_spec"):
        raise TokcoreError(f"{name} is cut off; get the file again.")
    return PieceContents(name, model, companions)


class PieceContents(Contents):
    format = "SentencePiece model"

    def __init__(self, name: str, model: Any, companions: Companions) -> None:
        limits.check(name, len(model.pieces), limits.MAX_TOKENS, "tokens")
        self._model = model
        self._spellings = [piece.piece for piece in model.pieces]
        limits.check_tokens(name, self._spellings)
        kinds = [piece.type for piece in model.pieces]
        added = {
            spelling: added_token(spelling, token_id, special=kind != _Piece.USER_DEFINED)
            for token_id, (spelling, kind) in enumerate(zip(self._spellings, kinds, strict=True))
            if kind in (_Piece.UNKNOWN, _Piece.CONTROL, _Piece.USER_DEFINED)
        }
        if _Piece.UNKNOWN not in kinds:
            raise TokcoreError(f"{name} is damaged: it has no unknown piece.")
        unk_token = self._spellings[kinds.index(_Piece.UNKNOWN)]
        roles = {
            "bos_token": model.trainer_spec.bos_piece,
            "eos_token": model.trainer_spec.eos_piece,
        }
        roles = {role: token for role, token in roles.items() if token in added}
        self.config = roles | {"unk_token": unk_token}
        bos, eos = (
            [added[roles[role]]] if role in roles and companions.config.get(f"add_{role}") else []
            for role in ("bos_token", "eos_token")
        )
        for token in self._declared(companions):
            if token["id"] >= len(kinds):
                added[token["content"]] = token
            elif token["content"] in added:
                added[token["content"]] |= {flag: token[flag] for flag in ("lstrip", "rstrip")}
        self.pipeline = Pipeline(
            added_tokens=tuple(added.values()),
            unk_token=unk_token,
            post_processor=framing(bos, eos),
            **sentencepiece_spec.stages(model, unk_token, kinds.index(_Piece.UNKNOWN)),
        )

    def _declared(self, companions: Companions) -> list[Json]:
        """The config's added tokens, unless its ids for the model's tokens are different."""
        id_of = {spelling: token_id for token_id, spelling in enumerate(self._spellings)}
        if any(id_of.get(t["content"], t["id"]) != t["id"] for t in companions.declared):
            self.notes = [
                "The config gives the tokens different ids; those of the .model file are used."
            ]
            return []
        return companions.added_tokens(id_of, ())

    def read_vocabulary(self) -> Vocabulary:
        return Vocabulary(self._spellings, np.arange(len(self._spellings)), self.pipeline)

    def read_scores(self) -> NDArray[np.float64]:
        scores = np.full(len(self.vocabulary), np.nan)
        scores[self.vocabulary.in_model] = [piece.score for piece in self._model.pieces]
        return scores

    def read_merges(self) -> list[tuple[str, str]]:
        return sentencepiece_spec.merges(self._model) if self.pipeline.model_type == "BPE" else []

    def build_engine(self) -> Engine:
        from tokcore.tokenizer.engines.sentencepiece_engine import PieceEngine

        # Of a copy, so that the engine and these contents do not form a cycle.
        merging_spec = copy.copy(self)._merging_spec
        model = self._model.SerializeToString()
        return PieceEngine(model, self.pipeline, self.vocabulary, merging_spec)

    def _merging_spec(self) -> Json | None:
        return None if sentencepiece_spec.why_merging_differs(self._model) else self.to_spec()

    def to_spec(self) -> Json:
        return sentencepiece_spec.to_spec(self)

    def why_spec_is_inexact(self) -> str | None:
        return self._inexactness

    @lazy
    def _inexactness(self) -> str | None:
        return sentencepiece_spec.why_inexact(self._model, self)
