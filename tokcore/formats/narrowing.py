"""Encoding a little text without building a large Unigram model, which takes seconds."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from tokcore.formats.tokenizer_json import SpecContents, new_spec
from tokcore.text import well_formed
from tokcore.tokenizer import Batch, Kind, Loss, Tokenizer
from tokcore.tokenizer.engines.isolated import needs_isolation
from tokcore.tokenizer.stages import prepare

_MAX_CHARACTERS = 20_000
_MAX_SUBSTRINGS = 1_000_000


class Sparing:
    """Gives the tokenizer's own ids and loss, for these texts only.

    Unigram chooses among the pieces that occur in a word, so a model of only those is exact.
    """

    def __init__(self, tokenizer: Tokenizer, texts: Sequence[str]) -> None:
        self._texts = texts
        rows = _needed_rows(tokenizer, texts) if _is_worth_it(tokenizer, texts) else None
        self._used = tokenizer if rows is None else _narrowed(tokenizer, rows)
        self._own = self._used.encode_batch(texts)
        ids = self._own.ids if rows is None else tokenizer.vocabulary.ids[rows][self._own.ids]
        self.batch = Batch(ids.astype(np.uint32, copy=False), self._own.lengths)

    def loss(self) -> Loss:
        return self._used.measure_loss(self._texts, self._own)


def _is_worth_it(tokenizer: Tokenizer, texts: Sequence[str]) -> bool:
    return (
        type(tokenizer.contents) is SpecContents
        and tokenizer.pipeline.model_type == "Unigram"
        and "engine" not in vars(tokenizer.contents)
        and sum(map(len, texts)) <= _MAX_CHARACTERS
        # An added token would cut the text, and the words would no longer be the ones seen here.
        and Kind.ADDED.value not in tokenizer.vocabulary.kinds
        and not needs_isolation(tokenizer.pipeline)
    )


def _needed_rows(tokenizer: Tokenizer, texts: Sequence[str]) -> NDArray[np.intp] | None:
    vocabulary, pipeline = tokenizer.vocabulary, tokenizer.pipeline
    prepared = prepare(pipeline, list(map(well_formed, texts)))
    words = {word for each in prepared for word in each.words}
    longest = max(map(len, vocabulary.spellings))
    if sum(len(word) * min(len(word), longest) for word in words) > _MAX_SUBSTRINGS:
        return None
    occurring = {
        word[start:end]
        for word in words
        for start in range(len(word))
        for end in range(start + 1, min(start + longest, len(word)) + 1)
    }
    occurring.add(pipeline.unk_token or "")
    needed = np.fromiter(map(occurring.__contains__, vocabulary.spellings), np.bool_)
    return np.flatnonzero((needed | (vocabulary.kinds != Kind.NORMAL)) & vocabulary.in_model)


def _narrowed(tokenizer: Tokenizer, rows: NDArray[np.intp]) -> Tokenizer:
    pipeline, scores = tokenizer.pipeline, np.asarray(tokenizer.scores)
    spellings = [tokenizer.vocabulary.spellings[row] for row in rows.tolist()]
    vocab = list(map(list, zip(spellings, scores[rows].tolist(), strict=True)))
    # An unknown character scores a fixed amount below the worst piece. No text matches this one.
    vocab.append(["", float(np.nanmin(scores))])
    unk_id = None if pipeline.unk_token is None else spellings.index(pipeline.unk_token)
    spec = new_spec(
        pipeline.model | {"vocab": vocab, "unk_id": unk_id},
        pipeline.added_tokens,
        normalizer=pipeline.normalizer,
        pre_tokenizer=pipeline.pre_tokenizer,
    )
    return replace(tokenizer, contents=SpecContents(tokenizer.name, spec))
