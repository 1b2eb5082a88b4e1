"""The words of a corpus as the model receives them, with their counts."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable

import regex

from tokcore.edit.version import Version
from tokcore.report import Progress
from tokcore.tokenizer.patterns import PATTERNS, split_patterns
from tokcore.tokenizer.pipeline import Pipeline, steps
from tokcore.tokenizer.spelling import spell_bytes
from tokcore.tokenizer.stages import WordSplitter, word_splitter

_TEXTS_PER_UPDATE = 500


def count_words(version: Version, texts: list[str], progress: Progress | None) -> Counter[str]:
    """By stored spelling, in order of first occurrence."""
    draft = version.draft
    added = re.compile("|".join(map(re.escape, draft.added_tokens)) or "(?!)")

    def count(split: WordSplitter) -> Counter[str]:
        counts: Counter[str] = Counter()
        for index, text in enumerate(texts):
            if progress and not index % _TEXTS_PER_UPDATE:
                progress(index / len(texts), "Counting words")
            for between in added.split(text):
                counts.update(split(between))
        return counts

    if (plain := _plain_splitter(draft.pipeline)) and not _has_new_letters(counts := count(plain)):
        return Counter({spell_bytes(w.encode()) + draft.suffix: n for w, n in counts.items()})
    words: Counter[str] = Counter()
    # Without a pre-tokenizer a whole text is one pre-token, but tokens should not span words.
    mark = re.escape(draft.pipeline.space_mark)
    cut = re.compile(f"{mark}*[^{mark}\n]+|{mark}+").findall if mark else lambda word: [word]
    for pre_token, repeats in count(word_splitter(draft.pipeline)).items():
        for word in cut(pre_token):
            words[word + draft.suffix] += repeats
    return words


def _has_new_letters(words: Iterable[str]) -> bool:
    """`regex` knows a later version of Unicode than `tokenizers` does; Python does not."""
    unassigned = [each for each in set("".join(words)) if unicodedata.category(each) == "Cn"]
    return bool(regex.search(r"[\p{L}\p{M}\p{N}]", "".join(unassigned)))


def _plain_splitter(pipeline: Pipeline) -> WordSplitter | None:
    """For a published byte-level pattern: its words as plain text, found much faster."""
    patterns = split_patterns(pipeline)
    adds_space = any(step.get("add_prefix_space") for step in steps(pipeline.pre_tokenizer))
    if len(patterns) != 1 or adds_space or patterns[0] not in PATTERNS.values():
        return None
    find: WordSplitter = regex.compile(patterns[0]).findall
    if not steps(pipeline.normalizer):
        return find
    normalise = word_splitter(Pipeline({}, pipeline.normalizer))
    return lambda text: find("".join(normalise(text)))
