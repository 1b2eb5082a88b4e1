"""New tokens from a corpus, by going on with BPE training where the vocabulary stopped."""

from __future__ import annotations

import re
from collections import Counter
from itertools import chain

from tokcore.edit.draft import Draft
from tokcore.edit.mutable_model import MutableModel
from tokcore.edit.pair_training import learn_merges
from tokcore.edit.reports import Change
from tokcore.edit.steps import Extend, checked
from tokcore.edit.token_builder import LONGEST_TOKEN, TokenBuilder
from tokcore.edit.version import Version
from tokcore.errors import TokcoreError
from tokcore.report import Progress
from tokcore.util.wording import counted

_TEXTS_A_REPORT = 500
_LONGEST_WORD = 1000
"""Splitting a word takes time by the square of its length; longer ones are not words."""


def learn(version: Version, texts: list[str], count: int, progress: Progress | None) -> Extend:
    """The step that adds up to `count` tokens for these texts."""
    with checked():
        step = Extend(count=count, merges=())
    draft = version.draft
    if draft.model_type == "WordLevel":
        raise TokcoreError("A word-level vocabulary has no pieces to merge; add words to it.")
    model = MutableModel(draft)
    pieces: Counter[tuple[str, ...]] = Counter()
    missing: Counter[str] = Counter()
    for word, repeats in _count_words(version, texts, progress).items():
        if word not in model and len(word) <= (draft.longest_word or _LONGEST_WORD):
            split = tuple(model.split(word))
            pieces[split] += repeats
            missing.update({p: repeats * split.count(p) for p in split if p not in model})
    characters = tuple(piece for piece, seen in missing.most_common(count) if seen > 1)
    merges = learn_merges(pieces, step.merges_wanted, draft.join)
    if not (merges or characters):
        raise TokcoreError(
            "The corpus has no pair of tokens that occurs twice inside words, so there is nothing "
            "to learn. Give more text."
        )
    return step.model_copy(update={"characters": characters, "merges": tuple(merges)})


def _count_words(version: Version, texts: list[str], progress: Progress | None) -> Counter[str]:
    draft, converter = version.draft, version.converter
    counts: Counter[str] = Counter()
    added = re.compile("|".join(map(re.escape, draft.added_tokens)) or "(?!)")
    for index, text in enumerate(texts):
        if progress and not index % _TEXTS_A_REPORT:
            progress(index / len(texts), "Counting words")
        for between in added.split(text):
            counts.update(converter.words(between))
    words: Counter[str] = Counter()
    # Without a pre-tokenizer a whole text is one stretch, but tokens should not span words.
    mark = re.escape(draft.pipeline.space_mark)
    cut = re.compile(f"{mark}*[^{mark}\n]+|{mark}+").findall if mark else lambda word: [word]
    for stretch, repeats in counts.items():
        for word in cut(stretch):
            words[word + draft.suffix] += repeats
    return words


def extend(version: Version, step: Extend) -> tuple[Draft, Change]:
    builder, draft = TokenBuilder(version), version.draft
    model = builder.model
    learnt = chain(step.characters, (draft.join(*merge) for merge in step.merges))
    for spelling in learnt:
        if len(model.new_tokens) >= step.count:
            break
        if not 0 < len(spelling) <= LONGEST_TOKEN:
            continue
        needs = 1
        if draft.model_type == "BPE":
            pieces = model.split(spelling)
            needs = len(pieces) - 1 + len({piece for piece in pieces if piece not in model})
        if len(model.new_tokens) + needs <= step.count and _can_occur(version, spelling):
            builder.build(spelling, alone=False)
    notes = []
    if len(model.new_tokens) < step.count:
        notes.append(
            f"The corpus gave {counted(len(model.new_tokens), 'token')}: no other pair occurs "
            "twice in it."
        )
    action = f"Extend by {counted(step.count, 'token')} from a corpus"
    return builder.finish(action, model.new_tokens, notes)


def _can_occur(version: Version, spelling: str) -> bool:
    """A recipe may have been learnt with another pre-tokenizer, or written by hand."""
    converter = version.converter
    return converter.text(spelling) is None or converter.passes(spelling)
