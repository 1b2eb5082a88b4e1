"""The words of a corpus as the model receives them, with their counts."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator

from tokcore.edit.version import Version
from tokcore.report import Progress
from tokcore.tokenizer.stages import word_counts

_TEXTS_PER_UPDATE = 500


def count_words(version: Version, texts: list[str], progress: Progress | None) -> Counter[str]:
    """By stored spelling, in order of first occurrence."""
    draft = version.draft
    added = re.compile("|".join(map(re.escape, draft.added_tokens)) or "(?!)")

    def between_added_tokens() -> Iterator[str]:
        for index, text in enumerate(texts):
            if progress and not index % _TEXTS_PER_UPDATE:
                progress(index / len(texts), "Counting words")
            yield from added.split(text)

    words: Counter[str] = Counter()
    # Without a pre-tokenizer a whole text is one pre-token, but tokens should not span words.
    mark = re.escape(draft.pipeline.space_mark)
    cut = re.compile(f"{mark}*[^{mark}\n]+|{mark}+").findall if mark else lambda word: [word]
    for pre_token, repeats in word_counts(draft.pipeline, between_added_tokens).items():
        for word in cut(pre_token):
            words[word + draft.suffix] += repeats
    return words
