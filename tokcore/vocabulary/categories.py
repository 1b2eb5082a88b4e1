"""Each token's script, category and shape, worked out for a whole vocabulary at once."""

import string
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntFlag
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from tokcore.report import Frozen
from tokcore.tokenizer import Kind, Tokenizer, Vocabulary
from tokcore.util.masks import Mask
from tokcore.util.text import code_points
from tokcore.util.unicode import CATEGORIES, SCRIPTS, categories_of, scripts_of
from tokcore.vocabulary.token_text import bytes_at

Rows = NDArray[np.intp]

MIXED, NON_LETTER, PARTIAL_BYTES = "mixed", "non-letter", "partial-bytes"
SCRIPT_GROUPS = (*SCRIPTS, MIXED, NON_LETTER, PARTIAL_BYTES)
CATEGORY_GROUPS = (*CATEGORIES, PARTIAL_BYTES)

_LETTER, _MARK, _SPACE, _OTHER = map(CATEGORIES.index, ("letter", "mark", "whitespace", "other"))
_COMMON, _INHERITED = map(SCRIPTS.index, ("COMMON", "INHERITED"))
_NO_SCRIPT = 255
_TOKENS_AT_ONCE = 2**13
_ESCAPED_BYTES = range(0xDC80, 0xDD00)


class Ascii(IntFlag):
    """The character classes that define the presets."""

    LETTER = 1
    DIGIT = 2
    PUNCTUATION = 4
    SPACE = 8
    FURTHER_SPACE = 16
    """White space that `string.printable` lacks."""
    OTHER = 32


def _ascii_table() -> NDArray[np.uint8]:
    table = np.full(129, Ascii.OTHER, dtype=np.uint8)
    # Python also strips the four separators from 0x1C on, which Unicode does not call white space.
    table[0x1C:0x20] = Ascii.FURTHER_SPACE
    table[code_points(string.ascii_letters)] = Ascii.LETTER
    table[code_points(string.digits)] = Ascii.DIGIT
    table[code_points(string.punctuation)] = Ascii.PUNCTUATION
    table[code_points(string.whitespace)] = Ascii.SPACE
    return table


class TokenGroup(Frozen):
    name: str
    tokens: int


@dataclass(frozen=True, eq=False)
class Labels:
    """One of `names` for each row."""

    names: Sequence[str]
    codes: NDArray[np.uint8]

    def mask(self, name: str) -> Mask:
        return np.equal(self.codes, self.names.index(name) if name in self.names else -1)

    def column(self, rows: Rows | slice = slice(None)) -> list[str]:
        return [self.names[code] for code in self.codes[rows].tolist()]

    def totals(self, weights: NDArray[np.integer] | Mask | None = None) -> dict[str, int]:
        """The groups that are not empty, by size and then name."""
        sums = np.bincount(self.codes, weights, minlength=len(self.names)).tolist()
        ordered = sorted(zip(self.names, sums, strict=True), key=lambda pair: (-pair[1], pair[0]))
        return {name: int(total) for name, total in ordered if total}

    def groups(self, among: Mask | None = None) -> list[TokenGroup]:
        """`totals`, as a report lists them."""
        return [TokenGroup(name=name, tokens=count) for name, count in self.totals(among).items()]


class Traits:
    """Properties of a vocabulary's tokens, one row for each. Get them from `traits_of`."""

    is_text: Mask
    """False for a byte-fallback token, and for bytes that are not valid UTF-8 on their own."""
    lengths: NDArray[np.int32]
    """In characters; a stray byte counts as one."""
    solid_lengths: NDArray[np.int32]
    """In characters, without white space."""
    has_inner_space: Mask
    ascii_classes: NDArray[np.uint8]
    """The `Ascii` flags of all its characters."""
    scripts: Labels
    categories: Labels

    def __init__(self, tokenizer: Tokenizer) -> None:
        vocabulary, rows = tokenizer.vocabulary, range(tokenizer.vocab_size)
        parts = [
            _TraitsBatch(bytes_at(tokenizer, rows[start : start + _TOKENS_AT_ONCE]))
            for start in rows[::_TOKENS_AT_ONCE]
        ]

        def column(name: str) -> Any:
            return np.concatenate([getattr(part, name) for part in parts])

        self.is_text = column("decodes") & (vocabulary.kinds != Kind.BYTE_FALLBACK)
        self.lengths, self.solid_lengths = column("lengths"), column("solid_lengths")
        self.has_inner_space, self.ascii_classes = (
            column("has_inner_space"),
            column("ascii_classes"),
        )
        self.scripts = self._labels(SCRIPT_GROUPS, column("scripts"))
        self.categories = self._labels(CATEGORY_GROUPS, column("categories"))

    def _labels(self, names: Sequence[str], codes: NDArray[np.uint8]) -> Labels:
        codes[~self.is_text] = names.index(PARTIAL_BYTES)
        return Labels(names, codes)


class _TraitsBatch:
    """The traits of one batch of tokens. Batches limit the size of the character arrays."""

    def __init__(self, token_bytes: Sequence[bytes]) -> None:
        points, self._starts = _end_to_end(token_bytes)
        self.lengths = np.diff(self._starts, append=len(points)).astype(np.int32) - 1
        real = np.ones(len(points), dtype=np.bool_)
        real[self._starts + self.lengths] = False
        self.decodes = ~self._any((points >= _ESCAPED_BYTES.start) & (points < _ESCAPED_BYTES.stop))
        categories = categories_of(points)
        self._measure_shapes(points, categories, real)
        self.scripts = self._script_codes(points, categories)
        self.categories = self._majority(points, categories, real)

    def _any(self, mask: Mask) -> Mask:
        return np.logical_or.reduceat(mask, self._starts)

    def _count(self, mask: Mask) -> NDArray[np.int32]:
        counts: NDArray[np.int32] = np.add.reduceat(mask, self._starts, dtype=np.int32)
        return counts

    def _measure_shapes(
        self, points: NDArray[np.uint32], categories: NDArray[np.uint8], real: Mask
    ) -> None:
        classes = _ascii_table().take(np.minimum(points, 128))
        classes[(categories == _SPACE) & (points > 127)] = Ascii.FURTHER_SPACE
        solid = (classes & int(Ascii.SPACE | Ascii.FURTHER_SPACE)) == 0
        self.solid_lengths = self._count(solid)
        self.has_inner_space = self._count(solid & ~np.roll(solid, 1)) > 1
        self.ascii_classes = np.bitwise_or.reduceat(classes * real, self._starts)

    def _script_codes(
        self, points: NDArray[np.uint32], categories: NDArray[np.uint8]
    ) -> NDArray[np.uint8]:
        """A letter that scripts share, such as ー, takes the script of the letters around it."""
        scripts, letters = scripts_of(points), categories == _LETTER
        telling = (letters | (categories == _MARK)) & (scripts != _COMMON) & (scripts != _INHERITED)
        lowest = np.minimum.reduceat(np.where(telling, scripts, _NO_SCRIPT), self._starts)
        highest = np.maximum.reduceat(scripts * telling, self._starts)
        codes: NDArray[np.uint8] = lowest.astype(np.uint8)
        codes[lowest != highest] = SCRIPT_GROUPS.index(MIXED)
        codes[lowest == _NO_SCRIPT] = SCRIPT_GROUPS.index(NON_LETTER)
        codes[(lowest == _NO_SCRIPT) & self._any(letters)] = _COMMON
        return codes

    def _majority(
        self, points: NDArray[np.uint32], categories: NDArray[np.uint8], real: Mask
    ) -> NDArray[np.uint8]:
        """Each token's commonest category, ignoring a leading space. Ties follow CATEGORIES."""
        voting = real.copy()
        voting[self._starts[(points[self._starts] == ord(" ")) & (self.lengths > 1)]] = False
        codes = np.full(len(self._starts), _OTHER, dtype=np.uint8)
        most = np.zeros(len(self._starts), dtype=np.int32)
        for code in range(len(CATEGORIES)):
            votes = self._count(voting & (categories == code))
            codes[votes > most] = code
            np.maximum(most, votes, out=most)
        return codes


def _end_to_end(tokens: Sequence[bytes]) -> tuple[NDArray[np.uint32], Rows]:
    """The tokens' characters, each token ending in a line break, and the tokens' offsets."""
    joined = b"\n".join([*tokens, b""])
    points = code_points(joined.decode(errors="surrogateescape"))
    # Tokens may hold line breaks too. The nth among the bytes is the nth among the characters.
    ends = np.cumsum(np.fromiter(map(len, tokens), np.int64, len(tokens)) + 1) - 1
    ordinals = np.searchsorted(np.flatnonzero(np.frombuffer(joined, np.uint8) == 10), ends)
    return points, np.append(0, np.flatnonzero(points == 10)[ordinals[:-1]] + 1)


_known: WeakKeyDictionary[Vocabulary, Traits] = WeakKeyDictionary()


def traits_of(tokenizer: Tokenizer) -> Traits:
    vocabulary = tokenizer.vocabulary
    if vocabulary not in _known:
        _known[vocabulary] = Traits(tokenizer)
    return _known[vocabulary]
