"""Converts the arguments of the Editor's methods to the fields of a step."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeGuard

import numpy as np

from tokcore.catalog import Source, load
from tokcore.edit.reports import quoted
from tokcore.edit.steps import Merge
from tokcore.edit.version import Version
from tokcore.errors import TokcoreError
from tokcore.formats.library_objects import is_library_object
from tokcore.tokenizer import Tokenizer

Tokens = str | Iterable[str]
"""One token, or several."""

Vocab = Mapping[str, int] | Iterable[str] | Tokenizer | os.PathLike[str] | Any
"""Tokens, or a tokenizer: ours, its source, or an object of `tokenizers` or `transformers`."""

Merges = Iterable[str | Sequence[str]] | Tokenizer | os.PathLike[str] | Any
"""Each as `"a b"` or as a pair, or a tokenizer that has them."""


def is_tokenizer(value: object) -> TypeGuard[Source]:
    return isinstance(value, Tokenizer | str | os.PathLike) or is_library_object(value)


def as_tokens(tokens: Tokens) -> tuple[str, ...]:
    if isinstance(tokens, str):
        return (tokens,)
    if not isinstance(tokens, Iterable):
        raise TokcoreError(f"Tokens are given as a list of strings, not as {tokens!r}.")
    listed = tuple(tokens)
    if others := [token for token in listed if not isinstance(token, str)]:
        raise TokcoreError(f"A token is a string, not {others[0]!r}.")
    return listed


def tokens_in(lines: Iterable[str]) -> list[str]:
    """One token a line. A space before it counts; one after it cannot be seen, so it does not."""
    return [line.rstrip(" \t") for line in lines if line.strip()]


def as_merges(merges: Merges) -> tuple[Merge, ...]:
    if isinstance(merges, str) and " " in merges and not os.path.exists(merges):  # noqa: PTH110
        merges = [merges]
    if is_tokenizer(merges):
        return tuple(load(merges).merges)
    if not isinstance(merges, Iterable):
        raise TokcoreError(f"Merges are given as a list, not as {merges!r}.")
    return tuple(map(_as_pair, merges))


def _as_pair(merge: Any) -> Merge:
    if isinstance(merge, str):
        # A part in plain text may start with a space: " th e" is " th" and "e".
        body = merge.lstrip(" ")
        left, _, right = body.partition(" ")
        pair = (merge[: len(merge) - len(body)] + left, right)
        if not (left and right) or " " in right.lstrip(" "):
            raise TokcoreError(
                f"A merge is two tokens with a space between, not {quoted([merge])}."
            )
        return pair
    if len(parts := as_tokens(merge)) != 2:
        raise TokcoreError(f"A merge has two parts, not {len(parts)}: {quoted(parts)}.")
    return parts[0], parts[1]


def shared_tokens(version: Version, vocab: Vocab) -> list[str]:
    """Our spellings of the tokens that `vocab` also has, in id order."""
    if is_tokenizer(vocab):
        other = load(vocab)
        # By text and word start, so that `Ġthe` is `▁the` and WordPiece's `the`.
        theirs, ours = set(other.vocabulary.keys), version.tokenizer.vocabulary.keys
        shared = np.fromiter(map(theirs.__contains__, ours), bool, len(ours))
        return version.draft.select(version.aligned(shared))
    tokens: Sequence[str] = as_tokens(vocab)  # type: ignore[arg-type]
    if not version.converter.all_stored(tokens):
        tokens = [found for token in tokens if (found := version.find(token)) is not None]
    return version.draft.select(version.mask_of(tokens))


def shared_merges(version: Version, merges: Merges) -> list[Merge]:
    version.require_merges()
    given = as_merges(merges)
    if is_tokenizer(merges) or version.converter.all_stored([a + b for a, b in given]):
        wanted: set[tuple[str | None, str | None]] = set(given)
    else:
        wanted = {(version.find(left), version.find(right)) for left, right in given}
    return [pair for pair in version.draft.pairs() if pair in wanted]
