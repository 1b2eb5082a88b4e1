"""A tokenizer.json held in columns, so that it can be edited and written again."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from itertools import compress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tokcore.algorithms.bpe import Pair
from tokcore.tokenizer.pipeline import Json, Pipeline
from tokcore.tokenizer.spelling import BYTE_FALLBACK
from tokcore.util.lazy import lazy
from tokcore.util.masks import Mask
from tokcore.vocabulary.references import renumber
from tokcore.vocabulary.structural import referenced_mask

Rows = NDArray[np.int64]


@dataclass(frozen=True, eq=False)
class Draft:
    """One row for each token, added tokens included, in id order. Never changed in place."""

    spellings: list[str]
    ids: Rows
    source_ids: Rows
    """Each token's id before any edit, or -1 for a new token."""
    in_model: Mask
    scores: NDArray[np.float64]
    merges: Rows
    """The rows of each merge's left part, right part and result, in order of rank."""
    frame: Json
    """The rest of the tokenizer.json."""
    config: Json
    pipeline: Pipeline
    """The stages in `frame`."""

    def __len__(self) -> int:
        return len(self.spellings)

    @lazy
    def row_of(self) -> dict[str, int]:
        return dict(zip(self.spellings, range(len(self)), strict=True))

    @lazy
    def score_of(self) -> dict[str, float]:
        """The score of each token in the model's own vocabulary."""
        scores = self.scores[self.in_model].tolist()
        return dict(zip(self.select(self.in_model), scores, strict=True))

    @lazy
    def rank_of(self) -> dict[Pair, int]:
        return dict(zip(self.pairs(), range(len(self.merges)), strict=True))

    @lazy
    def model_type(self) -> str:
        return self.pipeline.model_type

    @lazy
    def prefix(self) -> str:
        return self.pipeline.continuing_prefix

    @lazy
    def suffix(self) -> str:
        return self.pipeline.word_suffix

    @property
    def takes_whole_words(self) -> bool:
        """Whether a word that is in the vocabulary skips the merges."""
        return bool(self.frame["model"].get("ignore_merges"))

    @lazy
    def falls_back_to_bytes(self) -> bool:
        return self.pipeline.byte_fallback and BYTE_FALLBACK.keys() <= self.row_of.keys()

    @property
    def longest_word(self) -> int | None:
        """The length past which WordPiece treats a word as unknown."""
        return self.frame["model"].get("max_input_chars_per_word") or None

    @property
    def unknown_row(self) -> int | None:
        return self.row_of.get(self.pipeline.unk_token or "")

    @property
    def added_tokens(self) -> list[str]:
        return [token["content"] for token in self.frame.get("added_tokens") or ()]

    def mask(self, rows: Sequence[int] | Rows) -> Mask:
        mask = np.zeros(len(self), bool)
        mask[np.asarray(rows, np.int64)] = True
        return mask

    def select(self, mask: Mask) -> list[str]:
        return list(compress(self.spellings, mask.tolist()))

    def pairs(self) -> Iterator[Pair]:
        spelling = self.spellings.__getitem__
        left, right = self.merges[:, :2].T.tolist()
        return zip(map(spelling, left), map(spelling, right), strict=True)

    def unmarked(self, spelling: str) -> tuple[bool, str, bool]:
        """Whether a spelling has the prefix, its bare text, and whether it has the suffix."""
        rest = spelling.removeprefix(self.prefix) or spelling
        core = rest.removesuffix(self.suffix) or rest
        return rest != spelling, core, core != rest

    def symbols(self, spelling: str) -> Sequence[str]:
        """The one-character tokens that spell this one."""
        if not (self.prefix or self.suffix) or not spelling:
            return spelling
        continues, core, ends = self.unmarked(spelling)
        symbols = [self.prefix + character for character in core]
        if not continues:
            symbols[0] = core[0]
        if ends:
            symbols[-1] += self.suffix
        return symbols

    def join(self, left: str, right: str) -> str:
        return left + right[len(self.prefix) :]

    def keeping(self, tokens: Mask, merges: Mask | None = None) -> Draft:
        """Only these tokens, and these merges among them, renumbered in order."""
        whole = tokens[self.merges].all(axis=1)
        kept_merges = self.merges[whole if merges is None else whole & merges]
        if tokens.all():
            return replace(self, merges=kept_merges)
        new_rows = np.cumsum(tokens) - 1
        # One copy, so that the new pipeline shares its stages with the new frame.
        frame, config, pipeline = deepcopy((self.frame, self.config, self.pipeline))
        named = referenced_mask(pipeline, config, self.spellings, self.ids) & tokens
        new_ids = new_rows[named].tolist()
        renumber(
            pipeline,
            config,
            by_name=dict(zip(self.select(named), new_ids, strict=True)),
            by_id=dict(zip(self.ids[named].tolist(), new_ids, strict=True)),
        )
        return Draft(
            spellings=self.select(tokens),
            ids=np.arange(int(tokens.sum())),
            source_ids=self.source_ids[tokens],
            in_model=self.in_model[tokens],
            scores=self.scores[tokens],
            merges=new_rows[kept_merges],
            frame=frame,
            config=config,
            pipeline=replace(pipeline),  # Without the ids that it has cached.
        )

    def adding(self, scored: dict[str, float], merges: Sequence[Pair] = ()) -> Draft:
        """With these tokens after the highest id, and these merges after the last."""
        fresh = {spelling: len(self) + index for index, spelling in enumerate(scored)}
        row_of = self.row_of | fresh
        rows = [(row_of[a], row_of[b], row_of[self.join(a, b)]) for a, b in merges]
        return replace(
            self,
            spellings=[*self.spellings, *fresh],
            ids=np.append(self.ids, self.ids[-1] + 1 + np.arange(len(fresh))),
            source_ids=np.append(self.source_ids, np.full(len(fresh), -1)),
            in_model=np.append(self.in_model, np.ones(len(fresh), bool)),
            scores=np.append(self.scores, list(scored.values())),
            merges=np.vstack([self.merges, np.array(rows, np.int64).reshape(-1, 3)]),
        )

    def with_stages(self, stages: Json) -> Draft:
        """With another `normalizer` or `pre_tokenizer`."""
        return replace(self, frame=self.frame | stages, pipeline=replace(self.pipeline, **stages))

    @property
    def sized_config(self) -> Json:
        """The config, with its `vocab_size` up to date if it has one."""
        size = {"vocab_size": int(self.ids[-1]) + 1} if "vocab_size" in self.config else {}
        return self.config | size

    def to_spec(self) -> Json:
        # `tokenizers` numbers an added token that the model lacks from the model's size up,
        # whatever the file says. Where that would be wrong, the model has to hold it too.
        size = int(self.in_model.sum())
        follow_on = self.in_model[:size].all() and self.ids[-1] == len(self) - 1
        size = size if follow_on else len(self)
        model: dict[str, Any] = dict(self.frame["model"])
        if self.model_type == "Unigram":
            model["vocab"] = list(zip(self.spellings, self.scores[:size].tolist(), strict=False))
        else:
            model["vocab"] = dict(zip(self.spellings, self.ids[:size].tolist(), strict=False))
        if self.model_type == "BPE":
            # Strings are much quicker to write and read than pairs, but cannot hold a space.
            spaced = " " in "".join(self.select(self.mask(self.merges[:, 2])))
            model["merges"] = list(self.pairs() if spaced else map(" ".join, self.pairs()))
        return deepcopy(self.frame) | {"model": model}
