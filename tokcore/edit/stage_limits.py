"""Which stage before the model limits what new tokens can do for a corpus."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping

import regex

from tokcore.edit.marks import dropped_characters, marks_that_cut
from tokcore.edit.reports import LimitCause, StageLimit
from tokcore.tokenizer.loss import LOSSY_SHARE
from tokcore.tokenizer.pipeline import Pipeline
from tokcore.util.text import code_points
from tokcore.util.unicode import SCRIPTS, scripts_of, without_accents

_SAMPLE_CHARACTERS = 200_000
_NEAR_THE_FLOOR = 0.02


def character_limits(pipeline: Pipeline, texts: list[str]) -> list[StageLimit]:
    """The stages that drop, or cut words at, more than 1% of the corpus's characters."""
    stride = sum(map(len, texts)) // _SAMPLE_CHARACTERS + 1
    counts = Counter(regex.sub(r"\s+", "", "".join(texts[::stride])))
    # Stripping accents is normalisation, not loss.
    dropped = dropped_characters(pipeline, "".join(filter(without_accents, counts)))
    cutting = marks_that_cut(pipeline, "".join(regex.findall(r"\p{M}", "".join(counts))))
    causes: dict[LimitCause, str] = {"dropped": dropped, "cut_at_marks": cutting}
    limits = []
    for cause, affected in causes.items():
        share = sum(map(counts.__getitem__, affected)) / max(counts.total(), 1)
        if share > LOSSY_SHARE:
            limits.append(StageLimit(cause=cause, share=share, scripts=_scripts(affected)))
    return limits


def word_limits(splits: Mapping[tuple[str, ...], int], words: int) -> list[StageLimit]:
    """The pre-tokenizer, if hardly any word takes several tokens once every pair is learned.

    Only a word that occurs once can still be in pieces by then.
    """
    surplus = sum(len(split) - 1 for split, repeats in splits.items() if repeats == 1)
    if not words or surplus > _NEAR_THE_FLOOR * words:
        return []
    return [StageLimit(cause="one_token_a_word", share=surplus / (words + surplus))]


def _scripts(affected: str) -> tuple[str, ...]:
    """The scripts of the marks among these characters."""
    codes = scripts_of(code_points("".join(regex.findall(r"\p{M}", affected))))
    names = {SCRIPTS[code] for code in codes.tolist()} - {"COMMON", "INHERITED"}
    return tuple(sorted(name.title() for name in names))
