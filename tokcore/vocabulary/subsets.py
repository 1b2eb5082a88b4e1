"""Encoding a little text without building a whole model, which can take seconds."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tokcore.errors import refusing
from tokcore.formats.tokenizer_json import SpecContents, new_spec
from tokcore.tokenizer import Batch, Kind, Loss, Tokenizer
from tokcore.tokenizer.engine import Engine
from tokcore.tokenizer.engines.isolated import needs_isolation
from tokcore.tokenizer.occurrence import OccurrenceFilter
from tokcore.tokenizer.pipeline import Json
from tokcore.tokenizer.stages import prepare
from tokcore.util.masks import Mask
from tokcore.util.text import well_formed
from tokcore.vocabulary.merge_table import merge_table
from tokcore.vocabulary.presets import spelt_as
from tokcore.vocabulary.structural import pipeline_tokens

_MAX_CHARACTERS = 20_000


class SubsetEncoding:
    """The ids and loss of some texts, from a model of only the tokens that they can use."""

    def __init__(self, tokenizer: Tokenizer, texts: Sequence[str]) -> None:
        self._texts = texts
        with refusing(f"{tokenizer.name} is not a working tokenizer"):
            needed = _needed(tokenizer, texts) if _may_narrow(tokenizer, texts) else None
            self._used = tokenizer if needed is None else _narrowed(tokenizer, needed)
        self._own = self._used.encode_batch(texts)
        ids = self._own.ids if needed is None else tokenizer.vocabulary.ids[needed][self._own.ids]
        self.batch = Batch(ids.astype(np.uint32, copy=False), self._own.lengths)

    def loss(self) -> Loss:
        return self._used.measure_loss(self._texts, self._own)


def release_parsed_file(tokenizer: Tokenizer) -> Tokenizer:
    """Free the parsed file, keeping what `SubsetEncoding` needs. Not thread-safe."""
    if type(tokenizer.contents) is SpecContents:
        merge_table(tokenizer)
        with refusing(f"{tokenizer.name} has damaged scores"):
            tokenizer.contents.release()
    return tokenizer


def _may_narrow(tokenizer: Tokenizer, texts: Sequence[str]) -> bool:
    if type(tokenizer.contents) is not SpecContents or "engine" in vars(tokenizer.contents):
        return False
    vocabulary, merges = tokenizer.vocabulary, merge_table(tokenizer)
    return (
        tokenizer.can_split
        and sum(map(len, texts)) <= _MAX_CHARACTERS
        and not needs_isolation(tokenizer.pipeline)
        # An added token would cut the text, and the words would no longer be the ones seen here.
        and Kind.ADDED.value not in vocabulary.kinds
        # A subset would hide the faults of a damaged model.
        and bool(np.diff(vocabulary.ids).all())
        and not merges.dangling
        and not vocabulary.kinds[merges.rows[:, :2]].any()
    )


def _needed(tokenizer: Tokenizer, texts: Sequence[str]) -> Mask | None:
    vocabulary, pipeline = tokenizer.vocabulary, tokenizer.pipeline
    prepared = prepare(pipeline, list(map(well_formed, texts)))
    words = (word for each in prepared for word in each.words)
    needed = OccurrenceFilter(pipeline, words).may_occur(vocabulary.spellings)
    needed |= spelt_as(tokenizer, pipeline_tokens(pipeline))
    needed &= vocabulary.in_model
    return needed if needed.any() else None


class _SmallContents(SpecContents):
    def build_engine(self) -> Engine:
        """The plain engine: for short texts, importing a faster one costs more than it saves."""
        from tokcore.tokenizer.engines.spec import SpecEngine

        return SpecEngine(self._spec, self.vocabulary)


def _narrowed(tokenizer: Tokenizer, needed: Mask) -> Tokenizer:
    pipeline = tokenizer.pipeline
    spec = new_spec(
        pipeline.model | _model_of(tokenizer, needed),
        pipeline.added_tokens,
        normalizer=pipeline.normalizer,
        pre_tokenizer=pipeline.pre_tokenizer,
        decoder=pipeline.decoder,
    )
    return replace(tokenizer, contents=_SmallContents(tokenizer.name, spec))


def _model_of(tokenizer: Tokenizer, needed: Mask) -> Json:
    pipeline, scores = tokenizer.pipeline, tokenizer.scores
    spellings = [tokenizer.vocabulary.spellings[row] for row in np.flatnonzero(needed).tolist()]
    if scores is not None:
        vocab = list(map(list, zip(spellings, scores[needed].tolist(), strict=True)))
        # An unknown character's score depends on the lowest score, so an empty token keeps it.
        vocab.append(["", float(np.nanmin(scores))])
        unk_id = None if pipeline.unk_token is None else spellings.index(pipeline.unk_token)
        return {"vocab": vocab, "unk_id": unk_id}
    model: Json = {"vocab": {spelling: number for number, spelling in enumerate(spellings)}}
    if pipeline.model_type == "BPE":
        merges = merge_table(tokenizer)
        places = np.flatnonzero(needed[merges.rows].all(axis=1)).tolist()
        model["merges"] = [list(merges.pair(place)) for place in places]
    return model
