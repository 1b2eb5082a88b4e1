"""A build, with what it made and how that does on held-out text."""

from collections.abc import Sequence
from itertools import islice
from typing import ClassVar

import numpy as np

from tokcore.documents import Corpus
from tokcore.report import Progress, Report, part_of
from tokcore.tokenizer import Kind, Tokenizer
from tokcore.tokenizer.spelling import show_bytes
from tokcore.train.build import train_corpus
from tokcore.train.fit import HeldOut, NothingToHoldOut, measure_sizes
from tokcore.train.recipe import Recipe

_SHOWN_TOKENS = 20


class BuildReport(Report):
    layout: ClassVar[str] = "tokcore.render.reports.build"
    main_table: ClassVar[str] = "summary"

    tokenizer: str
    mode: str
    corpus: str | None
    """None for an encoder and merges that were opened."""
    size: int | None
    """What was asked for."""
    vocab_size: int
    embedding_rows: int
    """The least `vocab_size` for a model's config: the largest id, plus one."""
    special_tokens: tuple[str, ...]
    first_tokens: tuple[str, ...]
    """The first after the special ones; in subword modes, of two or more characters."""
    files: tuple[str, ...]
    folder: str | None = None
    notes: tuple[str, ...]
    held_out: HeldOut | None = None
    """The first curve is of the mode that was built."""


def build_and_measure(
    corpus: Corpus,
    recipe: Recipe,
    size: int,
    *,
    measure: bool = True,
    compare: bool = False,
    progress: Progress | None = None,
) -> tuple[Tokenizer, BuildReport]:
    """The vocabulary comes from the whole corpus; the figures, from one built without a tenth."""
    recipes = [recipe, *_rivals(recipe, size)] if compare else [recipe] if measure else []
    built = 1 / (len(recipes) + 1)
    # Standard input can be read only once, so the texts are kept for measuring.
    texts: list[str] = []
    keep = texts.extend if recipes else None
    tokenizer = train_corpus(corpus, recipe, size, part_of(progress, 0, built, "building"), keep)
    report = describe(tokenizer, recipe.label, corpus.name, size)
    if recipes:
        try:
            held_out = measure_sizes(texts, recipes, size, part_of(progress, built, 1, "measuring"))
        except NothingToHoldOut as error:
            notes = (*report.notes, f"Nothing was measured. {error}")
            return tokenizer, report.model_copy(update={"notes": notes})
        report = report.model_copy(update={"held_out": held_out})
    return tokenizer, report


def describe(
    tokenizer: Tokenizer, mode: str, corpus: str | None = None, size: int | None = None
) -> BuildReport:
    vocabulary = tokenizer.vocabulary
    special = np.flatnonzero(vocabulary.kinds == Kind.SPECIAL).tolist()
    normal = np.flatnonzero(vocabulary.kinds == Kind.NORMAL).tolist()
    shown = (vocabulary.spellings[row] for row in normal)
    if tokenizer.pipeline.byte_level:
        shown = (show_bytes(vocabulary.token_bytes[row]) for row in normal)
    if mode.startswith(("bpe", "wordpiece")):
        shown = (text for text in shown if len(text.removeprefix("##")) > 1 and "\\x" not in text)
    return BuildReport(
        tokenizer=tokenizer.name,
        mode=mode,
        corpus=corpus,
        size=size,
        vocab_size=tokenizer.vocab_size,
        embedding_rows=vocabulary.max_id + 1,
        special_tokens=tuple(vocabulary.spellings[row] for row in special[:_SHOWN_TOKENS]),
        first_tokens=tuple(islice(shown, _SHOWN_TOKENS)),
        files=tuple(tokenizer.export()),
        notes=tokenizer.notes,
    )


def _rivals(recipe: Recipe, size: int) -> Sequence[Recipe]:
    """Every other mode with its defaults, where the size allows it."""
    everything = [
        Recipe(mode="char"),
        Recipe(mode="word"),
        Recipe(mode="bpe"),
        Recipe(mode="bpe", byte_level=False),
        Recipe(mode="wordpiece"),
        Recipe(mode="unigram"),
    ]
    return [
        each for each in everything if each.label != recipe.label and each.smallest_size <= size
    ]
