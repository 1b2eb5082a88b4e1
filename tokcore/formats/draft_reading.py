"""From a tokenizer.json to a `Draft`."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import repeat
from typing import NamedTuple

import numpy as np

from tokcore.errors import TokcoreError
from tokcore.formats.draft import Draft, Rows
from tokcore.tokenizer import Tokenizer
from tokcore.tokenizer.pipeline import Json, Pipeline
from tokcore.tokenizer.vocabulary import Vocabulary


class Parts(NamedTuple):
    """The arguments of `from_spec`."""

    name: str
    spec: Json
    config: Json
    chat_templates: Mapping[str, str]


def parts_to_edit(source: Tokenizer) -> Parts:
    """The nearest tokenizer.json; but without its segmenter, a word vocabulary is useless."""
    segmented = any(step.get("type") == "Segmenter" for step in source.pipeline.input_steps)
    spec = source.to_spec(exact=segmented)
    return Parts(source.name, spec, dict(source.config), source.chat_templates)


def read_draft(name: str, spec: Json, config: Json) -> Draft:
    """Take `spec` apart, leaving out merges that dangle or are listed again later."""
    pipeline, vocab = Pipeline.of_spec(spec), spec["model"]["vocab"]
    if isinstance(vocab, dict):
        vocabulary = Vocabulary(list(vocab), list(vocab.values()), pipeline)
        scores = np.zeros(len(vocabulary))
    else:
        vocabulary = Vocabulary([entry[0] for entry in vocab], np.arange(len(vocab)), pipeline)
        given = np.array([entry[1] for entry in vocab], float)
        # The lowest score sets that of an unknown character, so an added token must not move it.
        scores = np.full(len(vocabulary), given.min())
        scores[vocabulary.in_model] = given
    ids = vocabulary.ids
    if (twice := ids[1:][np.diff(ids) == 0]).size:
        raise TokcoreError(
            f"{name} gives the id {twice[0]} to two tokens, so no map from old ids to new can be "
            "made. Mend that first; `tokcore inspect` lists them."
        )
    draft = Draft(
        spellings=vocabulary.spellings,
        ids=ids,
        source_ids=ids,
        in_model=vocabulary.in_model,
        scores=scores,
        merges=np.empty((0, 3), np.int64),
        frame=spec | {"model": pipeline.model},
        config=config,
        pipeline=pipeline,
    )
    # Set in place, so that the index of spellings that it took is built only once.
    object.__setattr__(draft, "merges", _merge_rows(draft, spec["model"].get("merges", [])))
    return draft


def _merge_rows(draft: Draft, merges: list[str] | list[list[str]]) -> Rows:
    pairs = [merge.split(" ") if isinstance(merge, str) else merge for merge in merges]
    left, right = [pair[0] for pair in pairs], [pair[-1] for pair in pairs]
    joined = map(draft.join if draft.prefix else str.__add__, left, right)
    rows = np.column_stack(
        [
            np.fromiter(map(draft.row_of.get, column, repeat(-1)), np.int64, len(pairs))
            for column in (left, right, joined)
        ]
    )
    rows = rows[(rows >= 0).all(axis=1)]
    # Of a pair that is listed twice, `tokenizers` takes the later rank.
    _, from_end = np.unique((rows[:, 0] * len(draft) + rows[:, 1])[::-1], return_index=True)
    last: Rows = rows[np.sort(len(rows) - 1 - from_end)]
    return last
