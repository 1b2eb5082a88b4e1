"""Tokenizer classes that transformers implements in Python, such as Marian's."""

import re
import threading
from collections.abc import Sequence
from functools import cache
from itertools import chain
from typing import Any

from tokcore.tokenizer.alignment import align
from tokcore.tokenizer.engine import Batch, Engine, Spans
from tokcore.tokenizer.offsets.lengths import corrected_spans
from tokcore.tokenizer.pipeline import Pipeline
from tokcore.tokenizer.spelling import BYTE_FALLBACK

_WORD_MARKS = re.compile(r"^##(?=.)|(?<=.)@@$|</w>$|▁")
_WORD = re.compile(r"\s*\S+|\s+")


class ClassEngine(Engine):
    """These classes give no offsets, so each token's text is looked up in the input."""

    def __init__(self, library: Any, pipeline: Pipeline) -> None:
        self._library = library
        # Some wrap a word segmenter that is not thread-safe.
        self._lock = threading.Lock()
        self._unk_token = pipeline.unk_token
        self._space = library.special_tokens_map.get("word_delimiter_token")
        specials = (token["content"] for token in pipeline.special_tokens)
        self._specials = {token for token in specials if len(token) > 1}

    def _tokens(self, text: str, special: bool) -> list[str]:
        typed = set() if special else {token for token in self._specials if token in text}
        with self._lock:
            tokens = self._library.tokenize(text, split_special_tokens=bool(typed))
        # A class that only splits at spaces would still look a typed special token up.
        return [(self._unk_token or token) if token in typed else token for token in tokens]

    def _ids(self, tokens: list[str]) -> list[int]:
        return list(self._library.convert_tokens_to_ids(tokens))

    def _text_of(self, token: str) -> str | None:
        """None where the token does not show its text."""
        if token == self._unk_token or token in BYTE_FALLBACK:
            return None
        return " " if token == self._space else _WORD_MARKS.sub(" ", token)

    def encode_batch(self, texts: Sequence[str], special: bool) -> Batch:
        return Batch.of_lists([self._ids(self._tokens(text, special)) for text in texts])

    def spans(self, text: str, special: bool) -> Spans:
        tokens = self._tokens(text, special)
        # Word by word, an unknown token cannot be taken to cover its neighbours.
        words = _WORD.findall(text)
        by_word = list(map(cache(lambda word: self._tokens(word, special)), words))
        if list(chain.from_iterable(by_word)) != tokens:
            words, by_word = [text], [tokens]
        offsets: list[tuple[int, int]] = []
        done = 0
        for word, own in zip(words, by_word, strict=True):
            found = align(word, list(map(self._text_of, own)))
            offsets += [(done + start, done + end) for start, end in found]
            done += len(word)
        return corrected_spans(text, Spans.of_pairs(self._ids(tokens), offsets))

    def decode(self, ids: list[int]) -> str:
        # Speech classes would otherwise collapse repeated letters, as for a model's output.
        plain = {"clean_up_tokenization_spaces": False, "group_tokens": False}
        return str(self._library.decode(ids, **plain))

    def normalise(self, characters: str) -> list[str]:
        return list(map(self._normalised, characters))

    def _normalised(self, character: str) -> str:
        texts = list(map(self._text_of, self._tokens(character, False)))
        return character if None in texts else "".join(filter(None, texts)).replace(" ", "")
