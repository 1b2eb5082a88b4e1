"""Unigram that cuts at white space first: each distinct word is encoded once."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import regex

from tokcore.tokenizer.engine import Batch
from tokcore.tokenizer.engines.accelerated import Shortcut
from tokcore.tokenizer.engines.cutting import cut_finder
from tokcore.tokenizer.engines.spec import encode_with
from tokcore.tokenizer.pipeline import Json, Pipeline, steps

_CUT = "\uffff"
# SentencePiece's normalizer works on graphemes, and these make one with the space after them.
_REFUSED = regex.compile(rf"[\p{{GCB=Prepend}}{_CUT}]")


def suits(pipeline: Pipeline) -> bool:
    return (
        pipeline.model_type == "Unigram"
        and steps(pipeline.pre_tokenizer)[:1] == [{"type": "WhitespaceSplit"}]
        and all(step.get("type") != "Replace" for step in steps(pipeline.normalizer))
        and cut_finder(pipeline) is not None
    )


def prepare(spec: Json, library: Any) -> Shortcut:
    return _WordsShortcut(library)


class _WordsShortcut(Shortcut):
    def __init__(self, library: Any) -> None:
        self._library = library

    def encode(self, texts: Sequence[str]) -> Batch:
        if not texts:
            return Batch.of_lists([])
        # A word keeps the space before it, for a mark that would make a grapheme with that.
        words = _CUT.join(texts).replace(" ", f"{_CUT} ").split(_CUT)
        numbers = {word: number for number, word in enumerate(dict.fromkeys(words))}
        rows = np.fromiter(map(numbers.__getitem__, words), np.int64, len(words))
        distinct = encode_with(self._library, list(numbers))
        lengths = distinct.lengths[rows]
        shifts = distinct.bounds[rows] - (np.cumsum(lengths) - lengths)
        ids = distinct.ids[np.arange(lengths.sum()) + np.repeat(shifts, lengths)]
        firsts = np.cumsum([0, *(text.count(" ") + 1 for text in texts[:-1])])
        return Batch(ids, np.add.reduceat(lengths, firsts))

    def refuses(self, character: str) -> bool:
        return bool(_REFUSED.match(character))

    def probes(self, character: str) -> list[str]:
        return []
