"""Unigram that cuts at white space first: each distinct word is encoded once."""

from collections.abc import Sequence
from itertools import compress
from typing import Any

import numpy as np
import regex
from numpy.typing import NDArray

from tokcore.tokenizer.engine import PROBE_EDGE, Batch
from tokcore.tokenizer.engines.accelerated import Shortcut
from tokcore.tokenizer.engines.cutting import cut_finder
from tokcore.tokenizer.engines.spec import encode_with
from tokcore.tokenizer.pipeline import Json, Pipeline, steps
from tokcore.util.text import code_points
from tokcore.util.unicode import CharacterTable

_CUT = "\uffff"
# SentencePiece's normalizer works on graphemes, and these make one with the space after them.
_REFUSED = regex.compile(rf"[\p{{GCB=Prepend}}{_CUT}]")
_BREAKING = regex.compile(r"[\s▁]")
_WORDS_A_LINE = 256


def suits(pipeline: Pipeline) -> bool:
    return (
        pipeline.model_type == "Unigram"
        and steps(pipeline.pre_tokenizer)[:1] == [{"type": "WhitespaceSplit"}]
        and all(step.get("type") != "Replace" for step in steps(pipeline.normalizer))
        and all(token.get("special") for token in pipeline.added_tokens)
        and cut_finder(pipeline) is not None
    )


def prepare(spec: Json, library: Any) -> Shortcut | None:
    """Needs a mark at the start of each word, and nowhere else."""
    pieces = [piece for piece, _ in spec["model"]["vocab"]]
    marks = [word for word, _ in library.pre_tokenizer.pre_tokenize_str("a1. b")] == ["▁a1.", "▁b"]
    if not marks or len(steps(spec["pre_tokenizer"])) != 2 or "▁" not in pieces:
        return None
    return _WordsShortcut(library, np.array([piece[:1] == "▁" for piece in pieces]))


class _WordsShortcut(Shortcut):
    def __init__(self, library: Any, starts_word: NDArray[np.bool_]) -> None:
        self._library = library
        self._starts_word = starts_word
        self._breaks_word = CharacterTable(lambda text: list(map(self._breaks, text)))

    def _breaks(self, character: str) -> bool:
        """Whether it could make its word into none, or several."""
        probe = PROBE_EDGE + character + PROBE_EDGE
        result = (
            self._library.normalizer.normalize_str(probe) if self._library.normalizer else probe
        )
        return len(result) < len(probe) or bool(_BREAKING.search(result))

    def encode(self, texts: Sequence[str]) -> Batch:
        if not texts:
            return Batch.of_lists([])
        # A word keeps the space before it, for a mark that would make a grapheme with that.
        words = _CUT.join(texts).replace(" ", f"{_CUT} ").split(_CUT)
        numbers = {word: number for number, word in enumerate(dict.fromkeys(words))}
        rows = np.fromiter(map(numbers.__getitem__, words), np.int64, len(words))
        distinct = self._encode_words(list(numbers))
        lengths = distinct.lengths[rows]
        shifts = distinct.bounds[rows] - (np.cumsum(lengths) - lengths)
        ids = distinct.ids[np.arange(lengths.sum()) + np.repeat(shifts, lengths)]
        firsts = np.cumsum([0, *(text.count(" ") + 1 for text in texts[:-1])])
        return Batch(ids, np.add.reduceat(lengths, firsts))

    def _encode_words(self, words: list[str]) -> Batch:
        """Plain words go many to a line, since each line costs the GIL, and part at their marks."""
        points = code_points(_CUT.join([*words, ""]))
        ends = np.flatnonzero(points == ord(_CUT))
        starts = np.append(0, ends[:-1] + 1)
        breaks = np.add.reduceat(
            self._breaks_word(points) & (points != ord(_CUT)), starts, dtype=int
        )
        plain = (points[starts] == ord(" ")) & (breaks == 1) & (ends - starts > 1)
        chosen = list(compress(words, plain.tolist()))
        lines = [chosen[n : n + _WORDS_A_LINE] for n in range(0, len(chosen), _WORDS_A_LINE)]
        ids = encode_with(self._library, list(map("".join, lines))).ids
        firsts = np.flatnonzero(self._starts_word.take(ids))
        if len(firsts) != len(chosen):
            return encode_with(self._library, words)
        others = encode_with(self._library, list(compress(words, (~plain).tolist())))
        return Batch.interleaved(plain, Batch(ids, np.diff(firsts, append=len(ids))), others)

    def refuses(self, character: str) -> bool:
        return bool(_REFUSED.match(character))

    def probes(self, character: str) -> list[str]:
        return []
