"""Samples of a corpus that fit in memory."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import chain
from random import Random
from typing import TYPE_CHECKING

from tokcore.documents.frequency_files import frequencies_file
from tokcore.documents.holdout import passages
from tokcore.documents.opener import CorpusSource, open_corpus
from tokcore.documents.reader import Corpus
from tokcore.errors import TokcoreError

if TYPE_CHECKING:
    from tokcore.report import Progress

MOST_CHARACTERS = 20_000_000
_PASSAGE = 10_000
_FIRST_CHARACTERS = 200_000


def sample(texts: Iterable[str], characters: int) -> list[str]:
    """All the texts if they fit in `characters`, else a uniform sample, in their order.

    Each copy of a repeated text is drawn by itself. The seed is fixed, so runs agree.
    """
    draw = Random(0).random
    kept: list[tuple[float, str]] = []
    size, threshold = 0, 1.0
    for text in texts:
        if (key := draw()) < threshold:
            kept.append((key, text))
            size += len(text)
            if size > 1.25 * characters:
                threshold, size = _threshold(kept, characters)
                kept = [each for each in kept if each[0] < threshold]
    if size > characters:
        threshold, _ = _threshold(kept, characters)
    return [text for key, text in kept if key < threshold]


def sample_unordered(texts: list[str], characters: int) -> list[str]:
    """Like `sample`, but the order of the texts has no effect on which are drawn."""
    return texts if sum(map(len, texts)) <= characters else sample(sorted(texts), characters)


def sample_texts(source: CorpusSource, progress: Progress | None = None) -> list[str]:
    """A corpus in passages: all of it, or a sample from end to end if it is large."""
    corpus = open_corpus(source)
    if frequencies_file(corpus):
        raise TokcoreError(f"{corpus.name} holds token frequencies, and this needs the texts.")
    texts = chain.from_iterable(corpus.text_batches(progress))
    return sample(passages(texts, _PASSAGE), MOST_CHARACTERS)


def first_texts(corpus: Corpus) -> list[str]:
    """The start of a corpus, for a check that must not wait for all of it to be read."""
    shard = next(corpus.shards(characters=_FIRST_CHARACTERS))
    return [text[:_FIRST_CHARACTERS] for text in shard.texts()]


def _threshold(kept: list[tuple[float, str]], characters: int) -> tuple[float, int]:
    """The key below which the texts fit in `characters`, and their length."""
    size = 0
    for key, text in sorted(kept):
        if size + len(text) > characters:
            return key, size
        size += len(text)
    return 1.0, size
