"""Reads a tokenizer.json as a `Draft`."""

from __future__ import annotations

import numpy as np

from tokcore.edit.draft import Draft, Rows
from tokcore.errors import TokcoreError
from tokcore.formats.library_objects import SpecParts
from tokcore.formats.tokenizer_json import new_spec
from tokcore.tokenizer import Tokenizer
from tokcore.tokenizer.chinese_splitting import SEGMENTER_STEP
from tokcore.tokenizer.pipeline import Json, Pipeline, merge_pairs
from tokcore.tokenizer.vocabulary import Vocabulary
from tokcore.vocabulary.merge_order import merges_follow_ids
from tokcore.vocabulary.merge_table import MergeTable, look_up_merges, merge_table

_STAGES_OF_RANKS = ("pre_tokenizer", "post_processor", "decoder")


def parts_to_edit(source: Tokenizer) -> tuple[SpecParts, MergeTable | None]:
    """The nearest tokenizer.json. A rank file's merges are returned as a table, for speed."""
    pipeline, merges = source.pipeline, None
    if merges_follow_ids(source) and source.can_split:
        merges = merge_table(source)
        stages = {name: getattr(pipeline, name) for name in _STAGES_OF_RANKS}
        model = pipeline.model | {"vocab": source.vocabulary.id_of}
        spec = new_spec(model, pipeline.added_tokens, **stages)
    else:
        # Without its segmenter, a word vocabulary is useless.
        segmented = any(step.get("type") == SEGMENTER_STEP for step in pipeline.input_steps)
        spec = source.to_spec(exact=segmented)
    return SpecParts(source.name, spec, dict(source.config), source.chat_templates), merges


def read_draft(name: str, spec: Json, config: Json, merges: MergeTable | None = None) -> Draft:
    """Leaves out merges that refer to a missing token, or that are listed again later."""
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
            "made. Fix that first; `tokcore inspect` lists them."
        )
    if merges is None:
        merges = look_up_merges(vocabulary, merge_pairs(spec["model"]), pipeline.continuing_prefix)
    return Draft(
        spellings=vocabulary.spellings,
        ids=ids,
        source_ids=ids,
        in_model=vocabulary.in_model,
        scores=scores,
        merges=_usable(merges),
        frame=spec | {"model": pipeline.model},
        config=config,
        pipeline=pipeline,
    )


def _usable(merges: MergeTable) -> Rows:
    rows = merges.rows[(merges.rows >= 0).all(axis=1)].astype(np.int64)
    # Of a pair that is listed twice, `tokenizers` takes the later rank.
    pairs = rows[:, 0] * len(merges.spellings) + rows[:, 1]
    _, from_end = np.unique(pairs[::-1], return_index=True)
    last: Rows = rows[np.sort(len(rows) - 1 - from_end)]
    return last
