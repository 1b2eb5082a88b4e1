"""Byte-level BPE by rank, on tiktoken."""

import re
import secrets
from collections.abc import Sequence
from functools import partial
from itertools import combinations

import numpy as np
import tiktoken

from tokcore.tokenizer.cut_points import PUBLISHED_CUTS, encode_in_parts
from tokcore.tokenizer.engine import Batch, Spans, text_groups
from tokcore.tokenizer.engines.special_tokens import MarkedEngine
from tokcore.tokenizer.fast.route import FastEncoder, FastRoute
from tokcore.tokenizer.offsets.lengths import characters_begun, spans_from_lengths
from tokcore.tokenizer.patterns import is_published
from tokcore.tokenizer.pipeline import Json
from tokcore.util.cancellation import CancellableThreads
from tokcore.util.cores import usable_cores
from tokcore.util.lazy import lazy

# Between texts, so that a batch is one call. It is random, so input cannot contain it.
_SEPARATOR = f"\x1e{secrets.token_hex(8)}"

# tiktoken's regex engine panics past a million places to backtrack to, one for each space. This
# matches the same runs, but takes all of them except the end in blocks.
_SPACES = r"|\s+(?!"
_LONG_SPACES = r"|(?:\s{64}(?=\s\s))*+\s+(?!"
_SAMPLE_STEP = 4096
_SAMPLES_OF_LONG_RUN = 100

_CHARACTERS_A_CALL = 100_000
_SCANNERS = {
    "r50k_base": "gpt2",
    "cl100k_base": "gpt4",
    "o200k_base": "o200k",
    "llama4": "o200k",
    "qwen": "qwen2",
    "kimi-k2": "kimi",
}
"""The published files that gigatoken reads itself, with its names for their patterns."""
# Characters for each token, after which gigatoken repays its set-up.
_SET_UP_FROM_FILE, _SET_UP_FROM_MERGES = 3, 50

_MOST_SUBSTRINGS = 50_000
# No published pattern joins a letter to the space after it.
_AFTER_WORD = re.compile(rb"(?<=[A-Za-z])(?= )")


class RankEngine(MarkedEngine):
    fast_route: FastRoute

    def __init__(
        self,
        ranks: dict[bytes, int],
        pattern: str,
        added_tokens: Sequence[Json],
        published: tuple[str, bytes] | None = None,
    ) -> None:
        """`published` is the name and content of a maker's own file, used with its own pattern."""
        super().__init__(added_tokens)
        self._ranks = ranks
        self._pattern = pattern
        ids = np.fromiter(ranks.values(), np.int64, len(ranks))
        self._separator_id = int(ids.max()) + 1
        self._lengths = np.zeros(self._separator_id, dtype=np.int64)
        self._lengths[ids] = np.fromiter(map(len, ranks), np.int64, len(ranks))
        # A pattern of the user's may leave characters out.
        self.lossless = self.keeps_characters = self._awaits_first_text = is_published(pattern)
        file = published if published and published[0] in _SCANNERS else None
        set_up = len(ranks) * (_SET_UP_FROM_FILE if file else _SET_UP_FROM_MERGES)
        self.fast_route = FastRoute(partial(_fast_encoder, ranks, pattern, file), set_up)

    def _build(self, ranks: dict[bytes, int], spaces: str = _SPACES) -> tiktoken.Encoding:
        pattern = self._pattern.replace(_SPACES, spaces)
        if is_published(self._pattern):
            # As one group, all that needs no look-ahead is a single step for the regex engine.
            pattern = "(?:" + pattern.replace(spaces, f"){spaces}")
        separator = {_SEPARATOR: self._separator_id}
        return tiktoken.Encoding(
            "", pat_str=pattern, mergeable_ranks=ranks, special_tokens=separator
        )

    @lazy
    def _encoding(self) -> tiktoken.Encoding:
        return self._build(self._ranks)

    @lazy
    def _encoding_for_long_spaces(self) -> tiktoken.Encoding:
        return self._build(self._ranks, _LONG_SPACES)

    def _encoding_for(self, text: str) -> tiktoken.Encoding:
        """A short first text gets a small encoding, which builds ten times faster."""
        is_first, self._awaits_first_text = self._awaits_first_text, False
        if is_first and len(text) <= _MOST_SUBSTRINGS and (ranks := self._ranks_within(text)):
            return self._build(ranks)
        return self._encoding_for_long_spaces if _has_long_spaces(text) else self._encoding

    def _ranks_within(self, text: str) -> dict[bytes, int]:
        """Merging only looks up substrings of the text. Empty where there are too many to try."""
        words = set(_AFTER_WORD.split(text.encode()))
        if sum(len(word) ** 2 for word in words) > 2 * _MOST_SUBSTRINGS:
            return {}
        substrings = {word[a:b] for word in words for a, b in combinations(range(len(word) + 1), 2)}
        return {token: self._ranks[token] for token in self._ranks.keys() & substrings}

    def _encode_plain(self, texts: Sequence[str]) -> Batch:
        encode = partial(self.fast_route.encode, reference=self._encode_on_all_cores)
        return encode_in_parts(texts, lambda: PUBLISHED_CUTS if self.lossless else None, encode)

    def _encode_on_all_cores(self, texts: Sequence[str]) -> Batch:
        groups = list(text_groups(texts, _CHARACTERS_A_CALL))
        if len(groups) == 1:
            return self._encode_joined(texts)
        with CancellableThreads(min(len(groups), usable_cores())) as pool:
            return Batch.joined(list(pool.map(self._encode_joined, groups)))

    def _encode_joined(self, texts: Sequence[str]) -> Batch:
        joined = _SEPARATOR.join(texts)
        if not joined and self.lossless:
            return Batch.of_lists([[]] * len(texts))
        encoding = self._encoding_for(joined)
        allowed = {_SEPARATOR} if len(texts) > 1 else set()
        ids = encoding.encode_to_numpy(joined, allowed_special=allowed, disallowed_special=())
        return Batch.separated(ids, self._separator_id, len(texts))

    def _spans_plain(self, text: str) -> Spans:
        ids = self._encode_plain([text]).ids
        return spans_from_lengths(text, ids, self._lengths) or self._search(text, ids.tolist())

    def _search(self, text: str, ids: list[int]) -> Spans:
        """Where the pattern left characters out, find each token after the one before it."""
        data, done, places = text.encode(), 0, []
        for token in ids:
            start = data.index(self._encoding.decode_single_token_bytes(token), done)
            done = start + int(self._lengths[token])
            places.append((start, done - 1))
        _, first, last = spans = Spans.of_pairs(ids, places)
        begun = characters_begun(data)
        return Spans(spans.ids, begun[first].astype(np.int64) - 1, begun[last].astype(np.int64))

    def _decode_plain(self, ids: list[int]) -> str:
        return self._encoding.decode(ids)

    def normalise(self, characters: str) -> list[str]:
        lengths = self._encode_plain(list(characters)).lengths.tolist()
        return [each if length else "" for each, length in zip(characters, lengths, strict=True)]


def _fast_encoder(
    ranks: dict[bytes, int], pattern: str, file: tuple[str, bytes] | None
) -> FastEncoder | None:
    from tokcore.tokenizer.fast import bpe

    if file:
        return bpe.for_rank_file(file[1], _SCANNERS[file[0]])
    return bpe.for_ranks(ranks, pattern)


def _has_long_spaces(text: str) -> bool:
    samples = bytes(map(str.isspace, text[::_SAMPLE_STEP]))
    return b"\1" * _SAMPLES_OF_LONG_RUN in samples
